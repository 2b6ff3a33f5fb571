import json
import math
from itertools import combinations

import numpy as np
import pytest
from helpers import graded, ranked
from scipy import stats

from campaign.scoring.reliability import (
    SwapRates,
    difference_variance,
    swap_rates,
    topics_for_anova,
    topics_for_t,
    usual_bin_width,
    within_run_variance,
)


def test_half_a_standard_deviation_needs_34_topics():
    assert topics_for_t(0.5, 1) == topics_for_t(0.1, 0.04) == 34


@pytest.mark.parametrize(("effect", "alpha", "power"), [(0.2, 0.05, 0.8), (1, 0.01, 0.9)])
def test_t_sizes_agree_with_the_noncentral_t(effect, alpha, power):
    def achieved(topics):
        critical = stats.t.isf(alpha / 2, topics - 1)
        shift = effect * math.sqrt(topics)
        return sum(stats.nct.sf(critical, topics - 1, sign * shift) for sign in (1, -1))

    topics = topics_for_t(effect, 1, alpha, power)
    assert achieved(topics - 1) < power <= achieved(topics)


@pytest.mark.parametrize("runs", [2, 10, 129])
def test_anova_sizes_agree_with_the_noncentral_f(runs):
    def achieved(topics):
        freedom = runs - 1, runs * (topics - 1)
        return stats.ncf.sf(stats.f.isf(0.05, *freedom), *freedom, topics * 0.1**2 / (2 * 0.05))

    topics = topics_for_anova(0.1, 0.05, runs)
    assert achieved(topics - 1) < 0.8 <= achieved(topics)


def test_extreme_effects():
    assert topics_for_t(0.1, 0) == topics_for_t(1e9, 1) == topics_for_anova(0.1, 1e-30, 9) == 2
    assert topics_for_t(1e-9, 1) is None


def test_variances():
    scores = np.random.default_rng(0).random((5, 9))
    by_pair = [np.var(a - b, ddof=1) for a, b in combinations(scores, 2)]
    assert difference_variance(scores) == pytest.approx(np.mean(by_pair))
    assert within_run_variance(np.array([[0.0, 2], [1, 5]])) == (2 + 8) / 2


def test_constant_differences_never_swap_and_ties_are_left_out():
    run = np.random.default_rng(0).random(14)
    found = swap_rates(np.array([run, run + 0.1 + 0.2 - 0.3, run + 0.03, run + 0.5]), 0, trials=10)
    assert found.sizes.tolist() == [5, 6, 7]
    assert found.comparisons.tolist() == [[0] * 3 + [20] + [0] * 16 + [30]] * 3
    assert not found.swaps.any()
    assert found.needed_difference(14) == 0.03


def test_the_sets_are_disjoint():
    # The differences sum to 0, so whatever one half shows, the other half reverses.
    gaps = np.random.default_rng(1).normal(0, 0.1, 12)
    found = swap_rates(np.array([gaps - gaps.mean(), np.zeros(12)]), 0)
    assert found.swaps[-1].sum() == found.comparisons[-1].sum() == 50


def test_equal_runs_swap_half_the_time_and_the_seed_fixes_the_draws():
    scores = np.random.default_rng(2).random((60, 200))
    found = swap_rates(scores, 0, trials=5)
    assert found.swaps.sum() / found.comparisons.sum() == pytest.approx(0.5, abs=0.03)
    assert math.isnan(found.needed_difference(10))
    assert np.array_equal(found.swaps, swap_rates(scores, 0, trials=5).swaps)
    assert not np.array_equal(found.swaps, swap_rates(scores, 1, trials=5).swaps)


def test_the_fit_recovers_an_exponential():
    sizes, decay = np.arange(5, 26), np.array([0, 0.03, 0.1, 0.2])
    comparisons = np.full((21, 4), 10**7)
    swaps = (comparisons * 0.4 * np.exp(-decay * sizes[:, None])).round().astype(int)
    found = SwapRates(sizes, np.arange(4) / 100, comparisons, swaps)
    assert np.array(found.fit) == pytest.approx(np.array([[0.4] * 4, decay]), abs=1e-5)
    # 0.4·exp(−B·size) falls to 0.05 at size 2.08 / B: 69.3, 20.8 and 10.4.
    assert [found.needed_difference(topics) for topics in (20, 21, 70)] == [0.03, 0.02, 0.01]


def test_bins_follow_the_scale_of_the_scores():
    assert [usual_bin_width(np.array([0, top])) for top in (0.0, 1, 11.5, 130)] == [
        0.01,
        0.01,
        0.1,
        1,
    ]


@pytest.fixture
def files(write):
    random = np.random.default_rng(3)
    for run in range(4):
        ranks = random.integers(0, run + 2, 16)
        rankings = (" ".join([*"abcde"[:rank], "hit"]) for rank in ranks)
        write(f"runs/{run}", "".join(ranked(r, t, f"r{run}") for t, r in enumerate(rankings, 1)))
    return write("qrels", "".join(graded("hit=1 a=0", topic) for topic in range(1, 17))), "runs"


def test_the_command_gives_both_analyses(cli, files):
    rows = json.loads(cli("reliability", *files, "--difference", 0.1, "--format", "json").out)
    assert {row["topics"] for row in rows if row["analysis"] == "swap-rate"} == {5, 6, 7, 8, 16}
    paired, anova = rows[-2:]
    assert paired["topics"] == topics_for_t(0.1, paired["variance"])
    assert anova["topics"] == topics_for_anova(0.1, anova["variance"], 4)
    out = cli("reliability", *files, "-m", "map", "-m", "gm_map", "-m", "num_ret").out
    assert out.count("Extrapolated to 16 topics") == out.count("ANOVA over 4 runs") == 3


def test_the_command_explains_what_it_cannot_do(cli, files, write, tiny):
    outcome = cli("reliability", tiny / "qrels.txt", tiny / "runs", "--format", "csv")
    assert "swap rates need 12 topics" in outcome.err
    assert {row["analysis"] for row in outcome.rows} == {"paired-t", "anova"}
    assert "no order to swap" in cli("reliability", *files, "-m", "num_rel").out
    assert "one topic" in cli("reliability", write("one", graded("hit=1")), "runs", code=1).err
    cli("reliability", *files, "--difference", 0, code=2)
    cli("reliability", *files, "--power", 1, code=2)
