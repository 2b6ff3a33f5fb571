"""statAP on prels, by the rules of the Million Query track's script."""

import json
import re

import pytest
from helpers import near, ranked, table

import campaign

pytestmark = pytest.mark.filterwarnings("ignore::campaign.InputNotice")

SCORED = "{t} a 1 1 1\n{t} b 0 1 0.5\n{t} c 1 2 0.1\n{t} z 1 1 0.5\n"
# Topic 2 has no relevant document, and topic 3 no random sample.
LEFT_OUT = "2 a 0 1 0.5\n2 b 0 0 1\n3 a 1 0 1\n3 b 0 0 1\n"
VALID = "".join(SCORED.format(t=topic) for topic in (1, 4, 5))
MEASURES = "-m", "statAP", "-m", "map"


@pytest.fixture
def files(write):
    """The prels with and without the topics to leave out, and a folder of runs."""
    orders = ["a b c", "c a z", "b z a", "z c b", "b a c"]
    for at, name in enumerate("xyz"):
        lines = (ranked(orders[(at * t + t) % 5], str(t), name) for t in range(1, 6))
        folder = write(f"runs/{name}", "".join(lines)).parent
    return write("prels", VALID + LEFT_OUT), write("valid", VALID), folder


@pytest.mark.parametrize(
    ("line", "expected"),
    [("1 2 0.1", 0.4167), ("1 0 0.1", 0.4167), ("1 0 0", 0.4167), ("1 1 0.1", 0.5897)],
)
def test_a_document_that_was_picked_has_probability_1(score, line, expected):
    prels = SCORED.format(t=1).replace("1 2 0.1", line)
    assert score(prels, ranked("a b c"), "statAP") == near(expected)


def test_topics_without_an_estimate_are_left_out_of_statap_alone(cli, files):
    prels, valid, runs = files
    outcome = cli("eval", prels, runs, *MEASURES, "-q", "--format", "csv")
    alone = cli("eval", valid, runs, "-m", "statAP", "-q", "--format", "csv").rows
    assert [row for row in outcome.rows if row["measure"] == "statAP"] == alone
    assert len([row for row in outcome.rows if row["measure"] == "map"]) == 3 * 6
    assert "leaves out 2 topics" in outcome.err
    means = {row["run"]: float(row["value"]) for row in alone if row["topic"] == "all"}
    for given in (runs, campaign.load_runs(runs)):
        with pytest.warns(campaign.InputNotice, match="leaves out 2 topics"):
            scores = campaign.evaluate(campaign.load_qrels(prels).to_pandas(), given, "statAP")
        assert scores["statAP"] == means


def test_every_layout_shows_a_left_out_topic_as_a_gap(cli, files):
    prels, _, runs = files
    lines = cli("eval", prels, runs / "x", *MEASURES, "-q").out.splitlines()
    numbers = [len(re.findall(r"\d\.\d{4}", line)) for line in lines]
    assert list(filter(None, numbers)) == [2, 1, 1, 2, 2, 2]
    assert (
        cli("eval", prels, runs / "x", *MEASURES, "-q", "--format", "trec").out.count("stat") == 4
    )


@pytest.mark.parametrize("command", ["compare", "reliability"])
def test_tests_use_only_the_scored_topics(cli, files, command):
    prels, valid, runs = files
    assert cli(command, prels, runs, "-m", "statAP").out == (
        cli(command, valid, runs, "-m", "statAP").out
    )
    assert "nan" not in cli(command, prels, runs, *MEASURES).out


def test_a_campaign_leaves_them_out_too(files, tmp_path):
    prels, valid, runs = files
    studies = ["depth", "reduction", "leave_out", "significance"]
    result = campaign.study(runs, recorded=prels, measures=["statAP", "map"], studies=studies)
    track = result.track()
    assert track.scores["statAP"] == campaign.evaluate(valid, runs, "statAP")["statAP"]
    assert track.scores["map"] == campaign.evaluate(prels, runs, "map")["map"]
    assert "left-out-topics" in [each.kind for each in track.notices]
    result.save(tmp_path / "out")
    for run in json.loads((tmp_path / "out/results.json").read_text())["tracks"][0]["runs"]:
        low, high = run["intervals"]["statAP"]
        assert 0 < low <= run["scores"]["statAP"] <= high
    rows = table(tmp_path / "out/main/topic-scores.csv", measure="statAP")
    assert {row["topic"] for row in rows} == {"1", "4", "5"}
    for file in filter(lambda path: path.is_file(), (tmp_path / "out").rglob("*")):
        assert not re.search(r"\bnan\b", file.read_text(encoding="utf-8")), file


def test_the_threshold_decides_which_topics_have_a_relevant_document(score):
    prels = "1 a 2 1 0.5\n1 b 0 1 0.5\n2 b 1 1 1\n2 a 0 1 1\n"
    run = ranked("a b") + ranked("a b", "2")
    assert score(prels, run, "statAP", "statAP(rel=2)") == [0.75, 1]


def test_prels_with_no_topic_to_score_are_refused(cli, write):
    files = write("prels", LEFT_OUT), write("run", ranked("a b", "3"))
    assert "no topic to score" in cli("eval", *files, "-m", "statAP", code=1).err


def test_a_sample_without_methods_keeps_every_topic(score):
    sample = "topic docid stratum grade probability\n1 a 1 1 0.5\n2 a 1 0 0.5\n"
    assert score(sample, ranked("a") + ranked("a", "2"), "statAP") == 0.5
