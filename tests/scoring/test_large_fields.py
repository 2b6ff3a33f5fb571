"""The shortcuts that large inputs take, each against the plain way."""

import tracemalloc
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from helpers import graded, ranked, table
from scipy import stats

import campaign
from campaign.core.arrays import stable_order
from campaign.core.matches import Matches
from campaign.core.pairs import Pairs
from campaign.core.randomness import generator
from campaign.core.strings import Strings
from campaign.inference.expectation import ranking_doubt
from campaign.scoring.correlation import kendall_tau, runs_above
from campaign.scoring.reliability import swap_rates
from campaign.scoring.significance import Criterion, significant_signs

FIELD = {"topics": 6, "groups": 20, "runs": 70, "length": 40, "tied": 0}


@pytest.mark.parametrize(
    ("runs", "values"), [(201, 10**6), (1290, 10**6), (1290, 9), (40_000, 999)]
)
def test_tau_of_many_runs_agrees_with_scipy(runs, values):
    first, noise = np.random.default_rng(runs).integers(0, values, (2, 3, runs)) * 1.0
    expected = [stats.kendalltau(a, a + b).statistic for a, b in zip(first, noise, strict=True)]
    assert kendall_tau(runs_above(first), runs_above(first + noise)) == pytest.approx(expected)


@pytest.mark.parametrize("runs", [2, 63, 64, 130])
def test_swaps_are_those_of_every_pair_counted_exactly(runs):
    hundredths = np.random.default_rng(runs).integers(0, 60, (runs, 12))
    found = swap_rates(hundredths / 100, 3, trials=2)
    for row, size in enumerate(found.sizes.tolist()):
        random, compared, swapped = generator(3, "swaps", size), Counter(), Counter()
        for _ in range(2):
            sets = random.permutation(12)[: 2 * size].reshape(2, size)
            for (a, a_again), (b, b_again) in combinations(hundredths[:, sets].sum(axis=2), 2):
                at = min(abs(a - b) // size, 20)
                compared[at] += a != b
                swapped[at] += (a - b) * (a_again - b_again) < 0
        assert found.comparisons[row].tolist() == [compared[at] for at in range(21)]
        assert found.swaps[row].tolist() == [swapped[at] for at in range(21)]


@pytest.mark.parametrize("spread", [0, 0.3, 1, 100])
def test_holms_steps_are_those_taken_pair_by_pair(spread):
    scores = np.random.default_rng(1).random((40, 25)) + np.linspace(0, spread, 40)[:, None]
    first, second = np.triu_indices(40, 1)
    test, expected = stats.ttest_rel(scores[first], scores[second], axis=1), np.zeros(len(first))
    for step, pair in enumerate(np.argsort(test.pvalue)):
        if test.pvalue[pair] > 0.05 / (len(first) - step):
            break
        expected[pair] = np.sign(test.statistic[pair])
    assert np.array_equal(significant_signs(scores, Criterion(), 0), expected)


def test_rivals_through_a_grid_weigh_as_they_do_in_pairs(monkeypatch):
    random, runs = np.random.default_rng(0), 320
    pair = np.concatenate([random.permutation(50)[:20] for _ in range(runs)])
    rank, offsets = np.tile(np.arange(1, 21), runs), 20 * np.arange(runs + 1)
    given = (
        Matches(pair, rank, offsets, np.full((runs, 1), 20)),
        np.zeros(50, int),
        random.random(50),
    )
    through_grid = ranking_doubt(*given)
    monkeypatch.setattr("campaign.inference.expectation._MANY_RUNS", runs)
    assert through_grid == pytest.approx(ranking_doubt(*given), rel=1e-4)


def test_overlap_counts_common_and_rare_documents_alike(cli, write):
    config = write("c.yaml", f"tracks: [{{runs: {{synthetic: {FIELD}}}, studies: [bias]}}]")
    cli("generate", config, "--out", "made")
    cli("run", config, "--out", "out")
    tops = {}
    for run, topic, doc, _ in campaign.load_runs("made/main/runs").records()[1]:
        tops.setdefault(run, set()).add((topic, doc))
    rows = table("out/main/overlap.csv")
    assert len(rows) == 70 * 69 / 2
    for row in rows:
        a, b = tops[row["run"]], tops[row["other"]]
        assert float(row["overlap"]) == len(a & b) / len(a | b)


def test_the_size_of_a_block_changes_no_number(monkeypatch):
    def numbers():
        settings = {"synthetic": FIELD, "depth": 10}
        studies = ["depth", "reduction", "assessor_noise", "leave_out"]
        return (
            campaign.study(studies=studies, **settings).table("studies").rows,
            campaign.plan(seeds=2, **settings).table().rows,
        )

    whole = numbers()
    for setting in (
        "scoring.scorer.BLOCK_SIZE",
        "planning.depth_scorer._BLOCK",
        "participants.model._CACHED",
    ):
        monkeypatch.setattr(f"campaign.{setting}", 3000)
    assert numbers() == whole


def test_stable_order_is_numpys():
    keys = np.random.default_rng(0).choice([0.0, -0.0, 1, 2.5, np.inf, -np.inf, np.nan], 5000)
    for some in (keys, keys[:1], keys[:0]):
        assert np.array_equal(stable_order(some), np.argsort(some, kind="stable"))


@pytest.mark.parametrize("rows", ["0a 0b 1a", "0b 1a", "1a 0b", "0a 0a", "0b 0a", "0a 2a", ""])
def test_rows_that_are_nearly_in_order_are_interned(rows):
    given = [(row[0], row[1]) for row in rows.split()]
    topic = np.array([int(topic) for topic, _ in given], int)
    pairs, pair = Pairs.intern(("0", "1", "2"), topic, Strings.of(doc for _, doc in given))
    assert list(pairs) == sorted(set(given))
    assert [list(pairs)[at] for at in pair] == given


def test_eval_keeps_neither_topic_scores_nor_a_notices_lines(cli, write):
    topics, docs = range(200), " ".join(f"d{number}" for number in range(10))
    qrels = write("qrels", "".join(graded("d1=1 d2=0", topic) for topic in topics))
    against_ranks = "".join(ranked(docs, topic) for topic in topics).replace(" -", " ")

    def peak(runs):
        files = [write(f"runs/{at}", against_ranks.replace("run", f"r{at}")) for at in range(runs)]
        tracemalloc.start()
        outcome = cli("eval", qrels, *files, "-m", "P", "--jobs", 1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert "1,800 lines in all: 1, 2, 3, 4, 5 and 1,795 more" in outcome.err
        return most

    peak(1)  # the imports
    # A run's topic scores are 14 kB here, and its notice's lines more.
    assert peak(60) - peak(10) < 50 * 5000
