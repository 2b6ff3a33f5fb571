"""Whatever the product writes, it reads back."""

import csv
import json
import random
from pathlib import Path

import pytest
from helpers import grades, ranked, source
from people import make_campaign

import campaign
from campaign.formats.delimited import sniff
from campaign.formats.tables import format_csv

ODD_IDS = ["=1+1", "-x", "@é", "a,b", '"q', "a;b", "'=x", "007", "NA", "a#b"]


def read_qrels(path):
    qrels = campaign.load_qrels(path)
    return {p: g for p, g in zip(qrels.pairs, qrels.grade.tolist(), strict=True) if g >= 0}


@pytest.mark.parametrize("seed", range(10))
def test_any_text_in_any_table(seed):
    draw = random.Random(seed)
    pieces = [*"=+-@'\",;|#é1", "a b", "x\ny", "x\r\ny", "x\ty"]
    rows = [["".join(draw.choices(pieces, k=3)) for _ in range(3)] for _ in range(60)]
    # The one table that is written with tabs is a run table, whose cells hold no line break.
    for delimiter, kept in ((",", rows), ("\t", [row for row in rows if "\n" not in "".join(row)])):
        text = format_csv(["one", "two", "three"], kept, delimiter)
        table = sniff(source(text), lambda cells: "two" in cells)
        assert [cells for _, cells, _ in table.records()] == kept


@pytest.mark.filterwarnings("ignore::campaign.InputNotice")
def test_every_file_of_a_ledger_and_its_campaign(cli, tmp_path):
    config = make_campaign(tmp_path, topics=1, runs=1, corpus=None)
    (tmp_path / "runs" / "system0").write_text(ranked(" ".join(ODD_IDS)), encoding="utf-8")
    cli("judgments", "export", config, "--sheet", "-o", "sheet.csv")
    assert sorted(doc for _, doc in campaign.load_qrels("sheet.csv").pairs) == sorted(ODD_IDS)
    cli("judge", config, "--assessor", "Assessor 1", stdin=b'0\n0\nnote a, "b\n2\n0\n?\n1\n')
    cli("run", config, "--out", "out")
    expected = grades(campaign.run(config).tracks[0])
    assert sorted(expected.values()) == [0, 0, 0, 1, 2]
    for at, options in enumerate([[], ["--current"], ["--full"]]):
        cli("judgments", "export", config, *options, "-o", f"{at}.csv")
    for file in ("0.csv", "1.csv", "2.csv", "out/main/qrels.txt", "out/main/judgments.csv"):
        assert read_qrels(file) == expected, file


def test_generated_files_give_the_same_campaign(cli, write):
    names = ["=a", "#1 b", 'c, "d"', "-e"]
    with write("runs.csv", "").open("w", newline="") as file:
        rows = ([name, name, f"r{at}"] for at, name in enumerate(names))
        csv.writer(file).writerows([["run", "group", "file"], *rows])
    for at in range(len(names)):
        write(f"r{at}", ranked(" ".join(ODD_IDS[at:]), tag=f"t{at}"))
    write("truth", "".join(f"1 0 {doc} {at % 2}\n" for at, doc in enumerate(ODD_IDS)))
    track = {"runs": {"table": "runs.csv"}, "judging": {"truth": "truth"}, "studies": {}}
    cli("generate", write("c.yaml", json.dumps({"tracks": [track]})), "--out", "made")
    first, again = (campaign.run(file).tracks[0] for file in ("c.yaml", "made/campaign.yaml"))
    assert [(run.name, run.group) for run in again.run_metadata] == [(name, name) for name in names]
    assert again.scores["map"] == first.scores["map"]


def test_printed_topics(cli, tiny):
    Path("topics.json").write_text(cli("topics", tiny / "topics.txt").out, encoding="utf-8")
    assert campaign.load_topics("topics.json") == campaign.load_topics(tiny / "topics.txt")
