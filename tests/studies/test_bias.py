import json

import numpy as np
import pytest
from helpers import SMALL, column, graded, ranked, table

from campaign.studies.bias import extrapolate


@pytest.fixture
def three_groups(run_track, write):
    for name, docs in {
        "x1": "a b c",
        "x2": "a d e",
        "y": "a b f",
        "z": "g h a",
        "late": "n a m",
    }.items():
        write(f"runs/{name}", ranked(docs, tag=name))
    write(
        "runs.csv",
        "run,group,type,pooled\nx1,x,auto,y\nx2,x,auto,y\ny,y,auto,y\nz,z,manual,y\nlate,w,auto,n\n",
    )
    write("qrels", graded("a=1 b=1 c=0 d=1 e=0 f=0 g=1 h=1 n=1 m=0"))
    runs = {"table": "runs.csv", "files": "runs"}
    return lambda **studies: run_track(
        runs=runs, judging={"truth": "qrels"}, pool={"depth": 3}, measures="map", studies=studies
    )


def test_contributions_overlap_and_floor(three_groups, tmp_path):
    track = three_groups(bias={})
    assert [tuple(vars(group).values()) for group in track.findings["bias"].groups] == [
        ("z", 1, 3, 3, 2, 2),
        ("x", 2, 5, 3, 3, 1),
        ("y", 1, 3, 2, 1, 0),
    ]
    assert column(table(tmp_path / "out/main/overlap.csv", run="x1"), "overlap") == [0.2, 0.5, 0.2]
    # Three documents were found by one group, and one by two.
    assert track.findings["bias"].relevant_floor == pytest.approx(5 + (2 / 3) * 3 * 2 / 4)
    assert "over a third of the judged documents" in (tmp_path / "out/report.md").read_text()


def test_leaving_out_a_type(three_groups):
    (row,) = (r for r in three_groups(leave_out={"by": "type"}).studies.left_out if r.run == "z")
    assert (row.full, row.left_out) == pytest.approx((3 / 5, 1 / 3 / 3))


def test_pooling_fewer_groups(three_groups):
    rows = three_groups(groups={"counts": [1, 3], "trials": 12}).studies.rows
    assert {(row.judgments, row.relevant) for row in rows if row.level == "1"} == {
        (5, 3),
        (3, 2),
        (3, 3),
    }
    assert {(row.judgments, row.tau) for row in rows if row.level == "3"} == {(8, 1)}


def test_an_unpooled_run(three_groups):
    (late,) = three_groups(unpooled={"cutoff": 3, "samples": 4000}).findings["unpooled"].runs
    assert (late.run, late.holes, late.hours * 3600) == ("late", 2, pytest.approx(60))
    assert (late.judged, late.map, late.condensed_map) == pytest.approx((1 / 3, 0.1, 0.2))
    assert late.truth_map == pytest.approx(2 / 6)
    # Left out, x1 and x2 go from 2/5 to 2/4 and 1/4, y stays, and z goes from 3/5 to 1/9.
    assert late.corrected_map == pytest.approx(0.1 + (-0.1 + 0.15 + 0 + 3 / 5 - 1 / 9) / 4)
    # A hole is relevant with the mean of the topic's 5/8 and the run's 1/1.
    chance, second = (5 / 8 + 1) / 2, 1 / np.log2(3)
    assert late.bootstrapped_ndcg == pytest.approx(
        (1.5 * chance + second) / (1.5 + second), abs=0.01
    )


def test_the_bootstrap_cannot_invent_relevant_documents(run_track, write):
    write("runs/old", ranked("a b", tag="old"))
    write("runs/new", ranked("x y a", tag="new"))
    write("runs.csv", "run,pooled\nold,yes\nnew,no\n")
    write("qrels", graded("a=2 b=0"))
    track = run_track(
        runs={"table": "runs.csv", "files": "runs"},
        judging={"recorded": "qrels"},
        studies=["unpooled"],
    )
    (new,) = track.findings["unpooled"].runs
    assert new.bootstrapped_ndcg == pytest.approx(new.ndcg) == 0.5


def test_zobels_fit_recovers_a_power_law():
    added = 400 * np.arange(1, 51) ** -0.7 - 1
    fit = extrapolate(added[:20], [50])
    assert (fit.scale, fit.exponent, fit.relevant_at[50]) == pytest.approx((400, -0.7, added.sum()))


def test_significance_at_each_level_agrees_with_scipy(run_track, tmp_path):
    from scipy.stats import ttest_rel

    def signs(track):
        scores = track.scores.by_topic[0]
        tests = (ttest_rel(scores[i], scores[j]) for i in range(8) for j in range(i + 1, 8))
        return np.array([np.sign(test.statistic) * (test.pvalue <= 0.1) for test in tests])

    shallow = signs(run_track(runs=SMALL, pool={"depth": 1}, measures="map", studies={}))
    studies = {"depth": {"depths": [1]}, "significance": {"alpha": 0.1, "correction": "none"}}
    full = signs(run_track(runs=SMALL, measures="map", studies=studies))
    (row,) = table(tmp_path / "out/main/significance.csv")
    assert int(row["kept"]) == np.sum(full * shallow > 0) > 0
    assert int(row["lost"]) == np.sum((full != 0) & (shallow == 0))
    assert int(row["invented"]) == np.sum((full == 0) & (shallow != 0))
    assert int(row["reversed"]) == np.sum(full * shallow < 0)


def test_no_extrapolation_from_a_pool_that_was_not_judged_whole(run_track):
    assert run_track(runs=SMALL, studies=["bias"]).findings["bias"].extrapolation
    assert (
        run_track(runs=SMALL, pool={"budget": 20}, studies=["bias"]).findings["bias"].extrapolation
        is None
    )


def test_no_verdict_and_no_correction_without_evidence(run_track, tiny, tmp_path):
    settings = {"runs": {"table": "tiny/runs.tsv"}, "judging": {"truth": "tiny/qrels.txt"}}
    run_track(relevance={"threshold": 3}, studies=["leave_out"], **settings)
    assert "given: no document is relevant" in (tmp_path / "out/report.md").read_text()
    track = run_track(
        pool={"depth": 3, "exclude_types": "automatic"}, studies=["unpooled"], **settings
    )
    assert np.isnan([run.corrected_map for run in track.findings["unpooled"].runs]).all()


def test_a_ledgers_labels_get_no_simulated_errors(cli, run_track, tiny):
    judging = {"ledger": "labels.db", "assessors": [{"name": "first", "miss": 0.9}]}
    settings = {"runs": "tiny/runs", "pool": {"depth": 3}, "judging": judging}
    config = tiny.parent / "import.yaml"
    config.write_text(json.dumps({"tracks": [settings]}))
    cli("judgments", "import", config, "tiny/qrels.txt", "--assessor", "first")
    track = run_track(studies={"strategies": {"budgets": [99], "trials": 1}}, **settings)
    assert {row.relevant for row in track.studies.rows} == {9}
    assert track.progress.judgments_in_pool == 18
