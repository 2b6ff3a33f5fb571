"""Seeded properties of the parsers: mess changes nothing, and damage gives only InputError."""

import random
from pathlib import Path

import pytest
from helpers import ROOT, in_order, qrels_text, random_campaign, run_text

from campaign.config.loading import load_config
from campaign.core.problems import InputError
from campaign.formats.qrels import parse_qrels
from campaign.formats.run_table import parse_run_table
from campaign.formats.runs import RunRules, parse_run
from campaign.formats.source import read_source
from campaign.formats.topics import parse_topics


def messy(text, draw):
    lines = text.splitlines()
    draw.shuffle(lines)
    ending = draw.choice(["\n", "\r\n"])
    out = []
    for line in lines:
        gaps = (draw.choice([" ", "\t", "  ", " \t"]) for _ in range(9))
        out.append(draw.choice(["", " "]) + "".join(field + next(gaps) for field in line.split()))
        out += draw.choices(["", "# a remark", "\t"], k=draw.random() < 0.1)
    return ending.join(out).encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "latin-1"]))


@pytest.mark.parametrize("seed", range(30))
def test_messy_files_read_as_clean_ones(write, seed):
    draw = random.Random(seed)
    expected, runs = random_campaign(draw, runs=1)
    qrels, _ = parse_qrels(read_source(write("q", messy(qrels_text(expected), draw))))
    assert dict(zip(qrels.pairs, qrels.grade.tolist(), strict=True)) == {
        (topic, doc): grade for topic, docs in expected.items() for doc, grade in docs.items()
    }
    run = parse_run(read_source(write("r", messy(run_text(runs["r0"], "t"), draw))), RunRules()).run
    assert run.docs.tolist() == [doc for scores in runs["r0"].values() for doc in in_order(scores)]


@pytest.mark.parametrize("seed", range(20))
def test_any_unicode_survives_decoding(write, seed):
    draw = random.Random(seed)
    ranges = [(0x21, 0x7E), (0xA1, 0x24F), (0x370, 0x6FF), (0x4E00, 0x9FFF), (0x1F600, 0x1F64F)]
    for _ in range(20):
        text = "".join(chr(draw.randint(*draw.choice(ranges))) for _ in range(draw.randint(1, 30)))
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            assert read_source(write("f", text.encode(encoding))).text == text


@pytest.mark.parametrize("seed", range(20))
def test_topics_round_trip_with_any_mix_of_closed_tags(write, seed):
    draw = random.Random(seed)
    words = ["tide", "R&D", "5 < 6", "naïve", "Number:", "x>y", "(a)", '"quoted"']
    topics = [
        [str(n), *("w " + " ".join(draw.choices(words, k=4)) for _ in range(3))] for n in range(5)
    ]
    text = ""
    for values in topics:
        text += "<top>\n"
        for tag, value in zip(("num", "title", "desc", "narr"), values, strict=True):
            text += f"<{tag}> {value}{draw.choice(['', f'</{tag}>'])}{draw.choice([' ', chr(10)])}"
        text += draw.choice(["</top>\n", "\n"])
    found = parse_topics(read_source(write("t", text)))
    assert [list(topic.as_dict().values()) for topic in found] == topics


PARSERS = {
    "runs/north-bm25.txt": lambda path: parse_run(read_source(path), RunRules()),
    "qrels.txt": lambda path: parse_qrels(read_source(path)),
    "topics.txt": lambda path: parse_topics(read_source(path)),
    "runs.tsv": lambda path: parse_run_table(read_source(path), Path()),
    "campaign.yaml": load_config,
}
SPLINTERS = [
    *'\n\t "#,;:<>{}[]*&/\\',
    "",
    "\xff",
    "\0",
    "nan",
    "1e999",
    "-",
    "</top>",
    "<!--",
    "\r",
]


@pytest.mark.parametrize("name", PARSERS)
def test_damage_gives_a_message_that_names_the_file(write, name):
    draw = random.Random(name)
    clean = (ROOT / "examples" / "tiny" / name).read_bytes()
    refusals = []
    for _ in range(200):
        data = bytearray(clean[: draw.choice([len(clean), draw.randrange(len(clean))])])
        for _ in range(draw.randint(1, 6)):
            at = draw.randint(0, len(data))
            data[at : at + draw.randint(0, 8)] = draw.choice(SPLINTERS).encode("latin-1")
        try:
            PARSERS[name](write("damaged", bytes(data)))
        except InputError as error:
            refusals += error.problems
    assert refusals
    assert all(problem.file.endswith("damaged") for problem in refusals)
