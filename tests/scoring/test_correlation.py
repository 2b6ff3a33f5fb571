from itertools import permutations
from statistics import fmean

import numpy as np
import pytest
from scipy.stats import kendalltau

from campaign.scoring.correlation import kendall_tau, max_drop, runs_above, tau_ap


def ranks(*scores):
    return runs_above(np.array(scores, float))


@pytest.mark.parametrize("runs", [2, 3, 17, 255, 256, 300])
def test_tau_b_agrees_with_scipy(runs):
    first, second = np.random.default_rng(runs).integers(0, 12, (2, 20, runs)) / 10
    expected = [kendalltau(a, b).statistic for a, b in zip(first, second, strict=True)]
    assert kendall_tau(runs_above(first), runs_above(second)) == pytest.approx(
        expected, nan_ok=True
    )


def tau_ap_without_ties(reference, estimate):
    place = {run: at for at, run in enumerate(reference)}
    shares = [
        sum(place[above] < place[run] for above in estimate[:at]) / at
        for at, run in enumerate(estimate)
        if at
    ]
    return 2 * fmean(shares) - 1


@pytest.mark.parametrize("seed", range(25))
def test_tau_ap_is_the_mean_over_every_order_of_ties(seed):
    truth, guess = np.random.default_rng(seed).integers(0, 4, (2, 6)).astype(float)
    expected = fmean(
        tau_ap_without_ties(*(sorted(order, key=lambda run: -s[run]) for s in (truth, guess)))
        for order in permutations(range(6))
    )
    assert tau_ap(runs_above(truth), runs_above(guess)) == pytest.approx(expected)


def test_tau_ap_weighs_the_top():
    truth = ranks(4, 3, 2, 1)
    assert tau_ap(truth, ranks(3, 4, 2, 1)) == pytest.approx(1 / 3)
    assert tau_ap(truth, ranks(4, 3, 1, 2)) == pytest.approx(7 / 9)
    assert tau_ap(ranks(2, 2, 1), ranks(2, 2, 1)) == 1


def test_tied_runs_share_their_best_rank():
    assert ranks(0.1 + 0.2, 0.3, 0.2, 0.9).tolist() == [1, 1, 3, 0]
    assert max_drop(ranks(3, 2, 1), ranks(1, 1, 1)) == 0
    assert max_drop(ranks(3, 2, 1), ranks(1, 2, 2)) == 2
