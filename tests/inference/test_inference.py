"""The relevance model, the expected measures and the active strategy."""

import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from candidates import candidates_of, labelled
from helpers import SMALL, graded, grades, random_campaign, ranked, run_text, table

import campaign
from campaign.core.matches import Matches
from campaign.inference import features as feature_module
from campaign.inference.expectation import ranking_doubt
from campaign.inference.features import Features
from campaign.inference.model import Belief
from campaign.inference.regression import fit, sigmoid
from campaign.pooling.strategy import start

EXPECTED = ["expected-map", "expected-P@5", "expected-nDCG@10", "expected-ndcg"]
JUDGED = ["map", "P@5", "nDCG@10", "ndcg"]


@pytest.fixture
def sample():
    """A small regression, and the same with a column for every weight of every topic."""
    draw = np.random.default_rng(1)
    values = np.c_[np.ones(240), draw.normal(size=(240, 3))].astype(np.float32)
    features = Features(values, np.arange(4) * 80, np.array([3, 1, 1, 1.0]), np.array([1, 0.5]))
    relevant = draw.random(240) < sigmoid(values @ [-1, 1, 0.5, 0])
    own = [values[:, :2] * (np.arange(240) // 80 == topic)[:, None] for topic in range(3)]
    precision = np.r_[features.spread, np.tile(features.topic_spread, 3)] ** -2
    return features, relevant, np.hstack([values, *own]).astype(float), precision


def plain(posterior):
    return replace(posterior, stretch=1, shift=0 * posterior.shift)


def test_the_fit_and_its_covariance_are_those_of_the_plain_regression(sample):
    features, relevant, design, precision = sample
    judged = np.arange(0, 160, 2)  # the last topic has no judgment
    rows, weights = design[judged], np.zeros(len(precision))
    for _ in range(20):
        chance = sigmoid(rows @ weights)
        hessian = rows.T * (chance * (1 - chance)) @ rows + np.diag(precision)
        weights += np.linalg.solve(
            hessian, (relevant[judged] - chance) @ rows - precision * weights
        )
    found = plain(fit(features, judged, relevant[judged]))
    assert found.probability() == pytest.approx(sigmoid(design @ weights), abs=0.005)
    assert found.curvature.shared == pytest.approx(np.linalg.inv(hessian)[:4, :4], abs=0.01)


def test_draws_keep_each_chance_and_vary_together(sample):
    features, relevant, _, _ = sample
    found = fit(features, np.arange(0, 160, 4), relevant[:160:4])
    drawn, chance = found.draw(4000, np.random.default_rng(2)), found.probability()
    assert drawn.mean(axis=0) == pytest.approx(chance, abs=0.035)
    assert drawn.sum(axis=1).var() > 3 * (chance * (1 - chance)).sum()


def test_calibration_sharpens_a_model_whose_prior_is_too_tight(sample):
    features = replace(sample[0], spread=np.full(4, 0.1), topic_spread=np.full(2, 0.01))
    found, rows = fit(features, np.arange(200), features.values[:200, 1] > 0), np.arange(200, 240)
    assert found.stretch > 2
    totals = [
        np.bincount(rows % 3, each.probability()[rows])
        for each in (plain(found), found.extrapolated(rows, rows % 3))
    ]
    assert totals[0] == pytest.approx(totals[1], rel=1e-4)


def plain_ap(ranking, chance):
    above, total = 0, 0
    for rank, pair in enumerate(ranking, 1):
        total += chance[pair] * (1 + above) / rank
        above += chance[pair]
    return total / sum(chance)


def test_ranking_doubt_against_numerical_slopes():
    rankings = [[0, 1, 2], [2, 0, 3], [3, 1]]
    pair = np.concatenate(rankings)
    rank = np.concatenate([np.arange(len(each)) + 1 for each in rankings])
    matches = Matches(pair, rank, np.array([0, 3, 6, 8]), np.array([[3], [3], [2]]))
    chance = np.array([0.9, 0.5, 0.4, 0.6])
    means = np.array([plain_ap(each, chance) for each in rankings])
    expected = []
    for nudged in chance + 1e-6 * np.eye(4):
        slope = ([plain_ap(each, nudged) for each in rankings] - means) / 1e-6
        total = sum(
            np.exp(-2 * ((means[a] - means[b]) / means.std()) ** 2) * (slope[a] - slope[b]) ** 2
            for a, b in [(0, 1), (0, 2), (1, 2)]
        )
        expected.append((total / 3) ** 0.5)
    assert ranking_doubt(matches, np.zeros(4, int), chance) == pytest.approx(expected, rel=1e-3)


@pytest.fixture
def by_hand(write, run_track, monkeypatch):
    """a is relevant and d is not; b and c are unjudged, with chances of 0.5 and 0.2."""
    write("runs/one", ranked("a b c d", tag="one"))
    write("runs/two", ranked("c d a", tag="two"))
    write("qrels", graded("a=1 d=0"))

    class Known:
        chance = np.array([1, 0.5, 0.2, 0])

        def probability(self):
            return self.chance

        def draw(self, count, random):
            return random.random((count, 4)) < self.chance

    monkeypatch.setattr(Belief, "_fit", lambda *_: Known())
    monkeypatch.setattr("campaign.studies.expected.DRAWS", 1000)
    settings = {"runs": "runs/*", "judging": {"recorded": "qrels"}, "pool": {"depth": 4}}
    return lambda *measures: run_track(measures=measures, studies={}, **settings)


def test_expected_measures_by_hand(by_hand):
    scores = by_hand("expected-map", "expected-P@2", "expected-nDCG@2").scores
    assert scores["expected-map"]["one"] == pytest.approx((1 + 0.5 * 2 / 2 + 0.2 * 2.5 / 3) / 1.7)
    assert scores["expected-P@2"] == pytest.approx({"one": 0.75, "two": 0.1})
    second = 1 / np.log2(3)
    assert scores["expected-nDCG@2"]["one"] == pytest.approx((1 + second / 2) / (1 + 0.7 * second))


def test_intervals_and_wins_against_enumeration(by_hand, tmp_path):
    (found,) = by_hand("expected-P@1").expected
    # Run two has c first, so it ties with one a fifth of the time, and never wins.
    assert found.beats[0, 1] == pytest.approx(0.9, abs=0.02)
    assert found.beats + found.beats.T == pytest.approx(np.ones((2, 2)))
    (found,) = by_hand("expected-map").expected
    possible = [plain_ap([2, 3, 0], [1, b, c, 0]) for b, c in product((0, 1), repeat=2)]
    assert (found.scores[1].low, found.scores[1].high) == pytest.approx(
        (min(possible), max(possible))
    )
    assert table(tmp_path / "out/main/expected-wins.csv")[0]["run"] == "one"
    assert (tmp_path / "out/main/qrels.txt").read_text() == graded("a=1 d=0")
    assert "is not a judged score" in (tmp_path / "out/report.md").read_text()


@pytest.mark.parametrize("relevance", [{}, {"threshold": 2, "gains": {0: 0.5, 1: 3, 2: 1}}])
def test_with_the_whole_pool_judged_an_estimate_is_the_measure(run_track, relevance):
    track = run_track(
        runs=SMALL, pool={"depth": 10}, measures=EXPECTED + JUDGED, relevance=relevance, studies={}
    )
    assert track.scores.by_topic[:4] == pytest.approx(track.scores.by_topic[4:])
    assert all(score.low == score.high for each in track.expected for score in each.scores)
    assert [each.estimates for each in track.expected] == ["map", "P@5", "ndcg@10", "ndcg"]


def test_active_with_expected_map_beats_a_bandit_with_map(run_track):
    field = {"synthetic": {"topics": 20, "groups": 12, "runs": 30, "length": 200}}
    study = {"strategies": {"names": ["active", "max-mean"], "budgets": [30], "trials": 1}}

    def lead(seed):
        measures = ["map", EXPECTED[0]]
        track = run_track(seed, runs=field, pool={"depth": 80}, measures=measures, studies=study)
        tau = {(level.strategy, level.measure): level.tau for level in track.studies.levels}
        return tau["active", "expected-map"] - tau["max-mean", "map"]

    assert sum(map(lead, range(3))) / 3 > 0.03


def test_every_study_gives_the_same_bytes_for_any_jobs(cli, write, tmp_path):
    write(
        "c.yaml",
        """tracks:
  - runs: {synthetic: {topics: 5, groups: 3, runs: 5, length: 40, relevant: 20}}
    pool: {depth: 15, strategy: active, budget: 12}
    measures: [expected-map, expected-nDCG@5]
    studies:
      depth: {depths: [1, 20]}
      reduction: {levels: [50], trials: 2}
      assessor_noise: {rates: [0.1], trials: 1}
      groups: {counts: [1], trials: 1}
      leave_out: {by: group}
      strategies: {names: [active, uniform], budgets: [4], trials: 2}""",
    )
    written = []
    for jobs in (1, 3):
        cli("run", "c.yaml", "--out", jobs, "--jobs", jobs)
        written.append({f.name: f.read_bytes() for f in (tmp_path / f"{jobs}/main").glob("*.*")})
    assert written[0] == written[1]
    assert "expected-scores.csv" in written[0]


def test_the_model_sees_only_the_noisy_labels_that_were_paid_for(cli, write, run_track, tmp_path):
    field = "{topics: 6, groups: 5, runs: 8, length: 40, relevant: 30}"
    write("g.yaml", f"tracks: [{{runs: {{synthetic: {field}}}, pool: {{depth: 20}}}}]")
    cli("generate", "g.yaml", "--out", "g")
    settings = {"runs": {"table": "g/main/runs.csv"}, "measures": EXPECTED, "studies": {}}
    settings["pool"] = {"depth": 10, "strategy": "active", "budget": 15}
    # This truth lists the relevant pairs alone, so being in its table gives a label away.
    noisy = {"truth": "g/main/truth.txt", "complete": True, "assessors": [{"miss": 0.3}]}
    first = run_track(judging=noisy, **settings)
    paid = grades(first)
    # Another holds the noisy labels where they were paid for, and the opposite elsewhere.
    lines = (line.split() for line in (tmp_path / "g/main/qrels.txt").read_text().splitlines())
    write(
        "other", "".join(f"{t} 0 {d} {paid.get((t, d), int(g == '0'))}\n" for t, _, d, g in lines)
    )
    second = run_track(judging={"truth": "other"}, **settings)
    assert grades(second) == paid
    assert len(paid) == 6 * 15
    assert second.scores.by_topic == pytest.approx(first.scores.by_topic, abs=1e-12)
    assert (second.expected[0].beats == first.expected[0].beats).all()


@pytest.mark.parametrize("at_once", [1, 7, 1000])
def test_active_is_rebuilt_at_any_point_and_ends_with_the_pool(at_once):
    draw = random.Random(4)
    runs = random_campaign(draw, 5, docs=20)[1].values()
    candidates = candidates_of(*(run_text(run, "t") for run in runs))
    live, pairs, given = start("active", {}, candidates), [], []
    only = np.array([False, True, False, False])
    while len(proposed := live.propose(at_once)):
        if pairs:
            rebuilt = start("active", {}, candidates)
            rebuilt.observe(labelled(pairs, given))
            assert rebuilt.propose(at_once).tolist() == proposed.tolist()
        assert set(candidates.pairs.topic[live.propose(5, only)]) <= {1}
        answers = [draw.choice([-1, 0, 0, 1, 2]) for _ in proposed]
        live.observe(labelled(proposed, answers))
        pairs, given = pairs + proposed.tolist(), given + answers
    assert sorted(pairs) == list(range(len(candidates)))


@pytest.mark.parametrize("grade", [-1, 0, 1])
def test_active_copes_with_one_run_and_one_kind_of_label(grade):
    chooser, seen = start("active", {}, candidates_of(ranked("a b c d e f"))), []
    while len(proposed := chooser.propose(9)):
        chooser.observe(labelled(proposed, [grade] * len(proposed)))
        seen += proposed.tolist()
    assert sorted(seen) == list(range(6))


def test_many_runs_are_compressed(monkeypatch):
    candidates = candidates_of(*map(ranked, ["a b c", "a b c", "c d", "c d"]))
    arguments = candidates.matches, candidates.in_table, candidates.pairs.offsets
    whole = Features.of(*arguments).values
    monkeypatch.setattr(feature_module, "_MOST_RUNS", 2)
    fewer = Features.of(*arguments).values
    assert fewer.shape[1] == whole.shape[1] - 4
    assert fewer @ fewer.T == pytest.approx(whole @ whole.T, abs=1e-3)


def test_what_cannot_be_estimated_is_refused(cli, tiny, run_track):
    outcome = cli("eval", tiny / "qrels.txt", tiny / "runs", "-m", "expected-map", code=1)
    assert "`expected-map` needs all the runs" in outcome.err
    with pytest.raises(campaign.InputError, match="would delete the pairs"):
        run_track(runs=SMALL, measures=["expected-map'"])
