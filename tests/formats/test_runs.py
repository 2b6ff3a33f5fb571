"""Run files and run tables, as people have them."""

import gzip
import json
import lzma

import pytest
from helpers import graded, ranked
from xopen import xopen

from campaign.formats import fields

QRELS = graded("é=1 c=1 b=0")
RUN = "1 Q0 é 1 3.5 t\n1 Q0 b 2 2 t\n1 Q0 c 3 -1e-2 t\n"
AP = pytest.approx(5 / 6)


@pytest.mark.parametrize(
    "content",
    [
        RUN.encode("utf-8-sig"),
        RUN.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + RUN.encode("utf-16-be"),
        RUN.encode("latin-1"),
        RUN.replace("\n", "\r"),
        RUN.replace(" ", " \t ").rstrip(),
        RUN.replace(" ", "\N{NO-BREAK SPACE}"),
        "\n# made today\n" + RUN.replace("\n", "\n\n  # note\n") + "\x1a",
        "qid Q0 docid rank score tag\n" + RUN,
        RUN.replace(" ", ","),
        RUN.replace("3.5", "inf").replace(" 2 t", " +2 t"),
        "qid,docid,docno,rank,score,query\n1,9,c,2,0,a b\n1,8,b,1,1,a b\n1,7,é,0,2,a b\n",
        "1\tb\t2\n1\té\t1\n1\tc\t3\n",
        "1 b 0.2\n1 é 0.9\n1 c 0.1\n",
        "qid docid score\n1 é 30\n1 b 20\n1 c 10\n",
        json.dumps({"1": {"c": 1, "é": 3.5, "b": 2}}, indent=2),
        gzip.compress(RUN.encode("utf-16")),
    ],
    ids=range(17),
)
def test_saved_forms_score_alike(score, content):
    assert score(QRELS, content, "AP") == AP


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compression_is_known_by_content(score, tmp_path, suffix):
    with xopen(tmp_path / f"packed.{suffix}", "wt", threads=0) as file:
        file.write(RUN)
    assert score(QRELS, (tmp_path / f"packed.{suffix}").read_bytes(), "AP") == AP


def test_a_run_on_standard_input(cli, write):
    outcome = cli(
        "eval", write("q", QRELS), "-", "-m", "map", "--format", "trec", stdin=RUN.encode()
    )
    assert outcome.out == "map                   \tall\t0.8333\n"


def test_line_numbers_survive_splitting_into_blocks(cli, write, monkeypatch):
    monkeypatch.setattr(fields, "_BLOCK_BYTES", 64)
    text = "# note\n" + ranked(" ".join(f"d{n}" for n in range(200))) + "\n1 Q0 x 1 bad t\n"
    assert "run:203: the score `bad`" in cli("check", write("run", text), code=1).out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RUN + "1 Q0 my doc 4 0.5 t\n", "run:4: the fields have shifted"),
        (RUN + "1 Q0 doc 12 4 0.5 t\n", "run:4: the fields have shifted"),
        (RUN.rstrip() + RUN.replace("1 Q0", "2 Q0"), "run:3: two lines have run together"),
        (RUN.replace("3.5", "3,5"), "run:1: the score `3,5` is not a number"),
        (QRELS, "swapped"),
        ("1 a 1\n1 b 1\n1 c 0\n1 d 0\n", "looks like qrels"),
        ("1 a 30\n1 b 20\n", "ranks or scores"),
        ('{"1": {"a": 1, "a": 2}}', "listed twice"),
        ('{"1": {"a": NaN}}', "not a number"),
        ('{"1": ["a"]}', "does not map topics"),
        ('{"1": {"a b": 1}}', "white space"),
        ("", "no data"),
        (b"PK\x03\x04\0\0", "not a text file"),
        (gzip.compress(RUN.encode())[:-9], "cut short"),
        (RUN + "x" * 70_000, "run:4: the line is longer than the limit"),
        (RUN * 30 + "x" * 70_000, "run:91: the line is longer than the limit"),
    ],
    ids=range(16),
)
def test_refusals(cli, write, content, message):
    assert message in cli("eval", write("qrels", QRELS), write("run", content), code=1).err


def test_decompressed_size_is_limited(cli, write, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_MAX_FILE_MIB", "1")
    bomb = write("run", lzma.compress(b"\n" * (2 << 20)))
    assert "limit of 1 MiB" in cli("eval", write("qrels", QRELS), bomb, code=1).err


@pytest.mark.parametrize("run", [RUN, "1 é 1\n1 b 2\n", '{"1": {"é": 0.5}}'])
def test_swapped_arguments(cli, write, run):
    assert "swapped" in cli("eval", write("run", run), write("qrels", QRELS), code=1).err


def test_a_missing_file_gets_a_suggestion(cli, write):
    write("bm25.run", RUN)
    message = cli("eval", write("qrels", QRELS), "bm25.rum", "--invalid", "skip", code=1).err
    assert "Did you mean `bm25.run`?" in message


def test_runs_are_named_by_tag_or_else_by_path(cli, write):
    for name, tag in [("x/a/run", "same"), ("x/b/run", "same"), ("x/c", "own")]:
        write(name, ranked("b", tag=tag))
    rows = cli("eval", write("qrels", QRELS), "x", "-m", "AP", "--format", "csv").rows
    assert [row["run"] for row in rows] == ["a/run", "b/run", "own"]


@pytest.fixture
def pooled_by(cli, write):
    for name in "abc":
        write(f"runs/{name}.txt", ranked(name, tag=f"tag-{name}"))

    def pool(table, *options, code=0):
        return cli("pool", "--table", write("runs.csv", table), "--depth", 1, *options, code=code)

    return pool


@pytest.mark.parametrize(
    "table",
    [
        "file,pooled\nruns/a.txt,yes\nruns/b.txt,no\nruns/c.txt,yes\n",
        "\ufeffFile ;Pooled\r\nruns\\a.txt;TRUE\r\nruns\\b.txt;FALSE\r\nruns\\c.txt; TRUE\r\n;\r\n",
        'Our runs,\n\n"file","pooled"\n"runs/a.txt",x\nruns/b.txt,\nruns/c.txt,x\n',
        "file   pooled\nruns/a.txt   1\nruns/b.txt\t0\nruns/c.txt 1.0\n",
    ],
)
def test_run_tables(pooled_by, table):
    assert pooled_by(table).out == "1 a\n1 c\n"


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_row_may_start_with_a_hash(pooled_by, delimiter):
    table = "# sent in May\ngroup,file\n#1 team,runs/a.txt\nother,runs/b.txt\n"
    assert pooled_by(table.replace(",", delimiter)).out == "1 a\n1 b\n"
    commented = "file,group\n#runs/a.txt,g\nruns/b.txt,h\n"
    assert pooled_by(commented.replace(",", delimiter)).out == "1 b\n"


def test_types_are_excluded_whatever_their_case(run_track, write):
    for name in "abc":
        write(name, ranked(name, tag=name))
    write("runs.csv", "file,type\na,Manual\nb,manual\nc,auto\n")
    write("qrels", graded("a=1 b=0 c=1"))
    pool = {"depth": 1, "exclude_types": "manual"}
    track = run_track(runs={"table": "runs.csv"}, pool=pool, judging={"truth": "qrels"})
    assert track.pool.contributors == (2,)
    assert len({run.type for run in track.run_metadata}) == 2


def test_two_rows_for_one_run_are_refused(pooled_by):
    assert "runs.csv:3: an earlier row" in pooled_by("run\ntag-a\na.txt\n", "runs", code=1).err


def test_priority_decides_within_a_group(pooled_by):
    table = "run,group,priority\ntag-a,g,2\nb,g,1\nc.txt,h,\n"
    assert pooled_by(table, "runs", "--runs-per-group", 1).out == "1 b\n1 c\n"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,team\na,b\n", "no `file` or `run` column"),
        ("file,pooled\nruns/a.txt,perhaps\n", "runs.csv:2: `pooled` is `perhaps`"),
        ("file,priority\nruns/a.txt,high\n", "runs.csv:2: `priority` is `high`"),
        ("file\nruns/a.txt\nruns/d.txt\n", "runs.csv:3: "),
        ("file\nruns/a.txt\nruns/a.txt\n", "also on line 2"),
        ("file,poolde\nruns/a.txt,no\n", "Did you mean `pooled`?"),
        ("file,pooled\nruns/a.txt,no\n", "no run is pooled"),
        (
            "file,pooled\nruns/a.txt,no\nruns/b.txt,\nruns/c.txt,yes\n",
            "runs.csv:3: `pooled` is blank",
        ),
    ],
)
def test_faulty_run_tables(pooled_by, table, message):
    assert message in pooled_by(table, code=1).err


def test_pool_lists_only_what_the_qrels_lack(cli, write):
    run, qrels = (
        write("run", ranked("a b c d", "01") + ranked("a", "2")),
        write("q", graded("a=0 b=-1 c=-2")),
    )
    assert cli("pool", run, "--depth", 9, "--exclude", qrels).out == "2 a\n01 b\n01 d\n"


def test_pool_refuses_the_qrels_of_another_track(cli, write):
    files = write("run", ranked("a")), "--exclude", write("q", graded("a=1", "9"))
    assert "no topic in common" in cli("pool", *files, "--depth", 1, code=1).err


def test_pool_replaces_only_a_pool(cli, write):
    run = write("run", RUN)
    cli("pool", run, "--depth", 1, "-o", "pool.txt")
    cli("pool", run, "--depth", 2, "-o", "pool.txt")
    assert (run.parent / "pool.txt").read_text() == "1 b\n1 é\n"
    cli("pool", run, "--depth", 1, "-o", run, code=1)
    assert run.read_text() == RUN
