"""Whole campaigns on small files."""

import json
import random
from collections import Counter, defaultdict
from statistics import fmean

import pytest
import pytrec_eval
from helpers import (
    SMALL,
    column,
    graded,
    grades,
    in_order,
    qrels_text,
    random_campaign,
    ranked,
    run_text,
    table,
)
from scipy.stats import kendalltau

import campaign
from campaign.formats.qrels import format_qrels


def report(tmp_path):
    return (tmp_path / "out" / "report.md").read_text()


def test_the_tiny_example_by_hand(cli, tiny, tmp_path):
    printed = cli("run", tiny / "campaign.yaml", "--out", "out").out
    assert printed.index("Findings") < printed.index("Leaderboard") < printed.index("Pool depth")
    assert "the evidence is thin" in " ".join(printed.split())
    folder = tmp_path / "out" / "tiny"
    costs = table(folder / "topic-costs.csv")
    assert column(costs, "judgments") == [5, 7, 6]
    assert column(costs, "cost") == pytest.approx([2.5, 3.5, 3])
    # north-bm25 finds 2 of each topic's 3 relevant documents, at ranks 1, 3; 1, 3; and 1, 4.
    (row,) = table(folder / "scores.csv", run="north-bm25", measure="map")
    assert float(row["value"]) == pytest.approx((2 * (1 + 2 / 3) + 1 + 2 / 4) / 9)
    # Only west brought BEE-7 and RAIL-7. Without them its hits are at 1, 2, 3; 2, 3; and 1, 2.
    (row,) = table(folder / "leave-out.csv", run="west-manual", measure="map")
    assert (float(row["full"]), float(row["left_out"])) == pytest.approx((1, (2 + 7 / 12) / 3))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("source", ["truth", "recorded"])
def test_studies_agree_with_sets_and_pytrec_eval(run_track, write, tmp_path, seed, source):
    labels, runs = random_campaign(random.Random(seed), runs=7, topics=5, grades=(0, 0, 1, 2))
    for topic in labels:  # so that every level has a judgment for every topic
        labels[topic]["top"] = 0
        runs["r0"][topic]["top"] = runs["r1"][topic]["top"] = 99
    write("qrels", qrels_text(labels))
    rows = [
        f"{write(n, run_text(run, n))},g{at % 3},{at < 6}"
        for at, (n, run) in enumerate(runs.items())
    ]
    write("runs.csv", "\n".join(["file,group,pooled", *rows]))
    measures = ["map", "bpref", "infAP", "ndcg_cut_5"]
    studies = {"depth": {"depths": [2, 6, 9]}, "leave_out": {}}
    run_track(
        runs={"table": "runs.csv"},
        judging={source: "qrels"},
        pool={"depth": 6},
        measures=measures,
        studies=studies,
    )

    def pool(depth):
        owners = defaultdict(set)
        for at, run in enumerate(list(runs.values())[:6]):
            for topic, scores in run.items():
                for doc in in_order(scores)[:depth]:
                    owners[topic, doc].add(f"g{at % 3}")
        return owners

    def means(pairs, measure):
        qrels = {t: {d: labels[t].get(d, -1) for topic, d in pairs if topic == t} for t in labels}
        peer = pytrec_eval.RelevanceEvaluator(qrels, {measure})
        return [
            round(fmean(t[measure] for t in peer.evaluate(run).values()), 12)
            for run in runs.values()
        ]

    everything = {(topic, doc) for topic, docs in labels.items() for doc in docs}
    final = everything if source == "recorded" else set(pool(6))
    rows = table(tmp_path / "out" / "main" / "studies.csv")
    assert len(rows) == 6 * len(measures)
    for row in rows:
        if row["study"] == "depth":
            pairs = set(pool(int(row["level"])))
            pairs &= everything if source == "recorded" else pairs
        else:
            pairs = final - {pair for pair, owners in pool(6).items() if owners == {row["level"]}}
        scores = means(pairs, row["measure"])
        target = "map" if row["measure"] == "infAP" else row["measure"]
        assert int(row["judgments"]) == len(pairs)
        assert float(row["mean_score"]) == pytest.approx(fmean(scores))
        assert float(row["tau"]) == pytest.approx(
            kendalltau(scores, means(final, target)).statistic
        )
        assert float(row["tau_map"]) == pytest.approx(
            kendalltau(scores, means(final, "map")).statistic
        )
        if source == "truth":
            expected = kendalltau(scores, means(everything, target)).statistic
            assert float(row["tau_truth"]) == pytest.approx(expected)


def test_a_pair_without_a_label_is_paid_for_and_stays_unjudged(run_track, write, tmp_path):
    write("run", ranked("x a b") + ranked("a", "99"))
    write("qrels", graded("a=1 b=0 c=1"))
    track = run_track(runs="run", judging={"truth": "qrels"}, pool={"depth": 3})
    assert format_qrels(track.qrels) == b"1 0 a 1\n1 0 b 0\n1 0 x -1\n"
    assert (track.effort.cost.judgments, track.effort.unjudged) == (3, 1)
    assert track.scores["bpref"] == {"run": 1}
    assert "no label for 1 pooled pair" in report(tmp_path)
    assert not any(level.covered for level in track.studies.levels_of("depth", "map"))
    assert "‡" in report(tmp_path)


def test_a_topic_whose_pool_has_no_label_is_not_scored(run_track, write):
    write("run", ranked("a b") + ranked("x y", "2"))
    write("qrels", graded("a=1 b=0") + graded("c=1", "2"))
    track = run_track(runs="run", judging={"truth": "qrels"}, pool={"depth": 2})
    assert (track.scores.topics, track.scores["map"]) == (("1",), {"run": 1})
    assert track.effort.cost.judgments == 4


def test_truth_without_nonrelevant_labels_must_say_if_it_is_complete(run_track, write):
    write("run", ranked("x a"))
    write("qrels", graded("a=1"))
    with pytest.raises(campaign.InputError, match="complete: true"):
        run_track(runs="run", judging={"truth": "qrels"})
    track = run_track(runs="run", judging={"truth": "qrels", "complete": True})
    assert (track.pool.depth, format_qrels(track.qrels)) == (100, b"1 0 a 1\n1 0 x 0\n")


def test_complete_truth_scores_as_if_every_document_were_listed(run_track, write):
    labels, runs = random_campaign(random.Random(3), runs=8, docs=60, grades=(1, 2))
    for name, run in runs.items():
        write(f"runs/{name}", run_text(run, name))
    corpus = {doc for run in runs.values() for docs in run.values() for doc in docs}
    corpus |= {f"unseen{n}" for n in range(60)}
    write("short", qrels_text(labels))
    write("long", qrels_text({t: dict.fromkeys(corpus, 0) | docs for t, docs in labels.items()}))
    shared = {
        "runs": "runs",
        "pool": {"depth": 3},
        "measures": ["bpref", "AP'", "infAP", "rbp_resid"],
    }
    implied = run_track(judging={"truth": "short", "complete": True}, **shared)
    listed = run_track(judging={"truth": "long"}, **shared)
    assert [r.tau_truth for r in implied.studies.rows] == [r.tau_truth for r in listed.studies.rows]


def test_topic_ids_match_across_files_and_can_be_excluded(run_track, write):
    write("run", ranked("a", "MB051") + ranked("b", "MB052"))
    write("qrels", graded("a=1 b=0", "51") + graded("a=1 b=0", "52"))
    topics = "<top> <num> 051 <title> one </top>\n<top> <num> 052 <title> two </top>"
    track = run_track(
        runs="run", topics=topics, judging={"recorded": "qrels"}, exclude_topics=["052"]
    )
    assert (track.titles, track.scores["map"], track.notices) == ({"51": "one"}, {"run": 1}, [])


def test_topics_numbered_by_position(run_track, write):
    write("run", "".join(ranked("a", topic) for topic in "123"))
    write("qrels", "".join(graded("a=1", topic) for topic in "123"))
    write("queries", ".I 1\n.W\none\n.I 4\n.W\ntwo\n.I 8\n.W\nthree\n")
    settings = {"runs": "run", "topics": "queries", "judging": {"recorded": "qrels"}}
    with pytest.raises(campaign.InputError, match="by position"):
        run_track(**settings)
    assert run_track(numbering={"topics": "position"}, **settings).titles["3"] == "three"


def test_relevance_settings(run_track, write):
    write("run", ranked("s a b"))
    write("qrels", graded("s=-2 a=1 b=2"))
    relevance = {"threshold": 2, "gains": {1: 0}, "map": {-2: 0}}
    track = run_track(
        runs="run",
        judging={"recorded": "qrels"},
        relevance=relevance,
        measures=["map", "ndcg", "judged@3"],
    )
    assert track.scores.overall[:, 0] == pytest.approx([1 / 3, 1 / 2, 1])


def test_an_erring_assessor_keeps_to_its_rates_at_any_depth(run_track):
    erring = {"assessors": [{"name": "a", "miss": 0.3, "false_alarm": 0.1}]}
    truth = grades(run_track(runs=SMALL, studies={}))
    deep = grades(run_track(runs=SMALL, judging=erring, studies={}))
    shallow = grades(
        run_track(runs=SMALL, judging=erring, pool={"depth": 5}, exclude_topics=["1"], studies={})
    )
    assert shallow.items() <= deep.items()
    seen = Counter((truth[pair] > 0, grade > 0) for pair, grade in deep.items())
    assert seen[True, False] / (seen[True, False] + seen[True, True]) == pytest.approx(
        0.3, abs=0.08
    )
    assert seen[False, True] / (seen[False, True] + seen[False, False]) == pytest.approx(
        0.1, abs=0.02
    )
    assert grades(run_track(seed=1, runs=SMALL, judging=erring, studies={})) != deep


@pytest.mark.parametrize("by", ["group", "run"])
def test_no_verdict_on_reusability_without_groups(run_track, tiny, tmp_path, by):
    runs = "tiny/runs" if by == "group" else {"table": "tiny/runs.tsv"}
    run_track(runs=runs, judging={"truth": "tiny/qrels.txt"}, studies={"leave_out": {"by": by}})
    assert "No verdict on reusability" in report(tmp_path)
    assert len({row["level"] for row in table(tmp_path / "out/main/studies.csv")}) == 4


def test_several_tracks(cli, write, tiny, tmp_path):
    tracks = [
        {"name": "real", "runs": "tiny/runs/*.txt", "judging": {"recorded": "tiny/qrels.txt"}},
        {"name": "made up", "runs": SMALL},
    ]
    cli("run", write("c.yaml", json.dumps({"tracks": tracks})), "--out", "out")
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert [(t["name"], len(t["runs"])) for t in results["tracks"]] == [("real", 4), ("made up", 8)]
    assert len((tmp_path / "out/real/pool.txt").read_text().splitlines()) == 22


def test_mistakes_in_named_files_point_into_the_config(cli, write, tiny):
    head = "tracks:\n  - runs: tiny/runs\n"
    message = cli(
        "run", write("c.yaml", f"{head}    judging: {{truth: tiny/qrel.txt}}"), code=1
    ).err
    assert "c.yaml:3: tracks[0].judging.truth" in message
    assert "Did you mean `qrels.txt`?" in message
    assert "no source of judgments" in cli("run", write("c.yaml", head), code=1).err
    inline = f"{head}    topics: |\n      <top><num>1</top>\n      <top></top>\n"
    assert "c.yaml:5: the topic's id is missing" in cli("run", write("c.yaml", inline), code=1).err


def write_deep_campaign(write, pooled, depth, spam=0):
    """Ten runs that agree at the top, of which only the first `pooled` were judged."""
    draw, labels = random.Random(0), {}
    for at in range(10):
        run = {}
        for topic in "12345":
            docs = ["first", "second", *draw.sample([f"d{n}" for n in range(3000)], 150)]
            run[topic] = {doc: -rank for rank, doc in enumerate(docs[: 20 if at == 1 else None])}
            for doc in list(run[topic])[: depth * (at < pooled)]:
                grade = -2 if draw.random() < spam else int(draw.random() < 0.2)
                labels.setdefault(topic, {}).setdefault(doc, grade)
        write(f"runs/r{at}", run_text(run, f"r{at}"))
    write("qrels", qrels_text(labels))


@pytest.mark.parametrize(("pooled", "depth", "spam"), [(10, 120, 0), (6, 40, 0), (10, 20, 0.05)])
def test_the_default_pool_is_the_one_that_was_judged(run_track, write, pooled, depth, spam):
    write_deep_campaign(write, pooled, depth, spam)
    track = run_track(runs="runs", judging={"truth": "qrels"}, studies=["depth"])
    assert (track.pool.contributors, track.pool.depth) == (tuple(range(pooled)), depth)
    assert all(level.covered for level in track.studies.levels)
