"""How many topics a comparison of runs needs. `scores` is (runs, topics)."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from campaign.core.arrays import Floats, Ints, ratio
from campaign.core.randomness import generator
from campaign.scoring.paired_tests import tie_width

SMALLEST_SET = 5
FEWEST_TOPICS = 2 * (SMALLEST_SET + 1)
"""Enough for disjoint sets of two sizes, and so for a fit."""
TOLERATED_SWAP_RATE = 0.05

_BINS = 21
_MOST_SIZES = 25
_MOST_TOPICS = 2**40


@dataclass(frozen=True, eq=False)
class SwapRates:
    """How often a second set of topics reverses the order of two runs on a first."""

    sizes: Ints
    """The topics in each set."""
    differences: Floats
    """The lower edge of each bin of differences on the first set. The last bin is open."""
    comparisons: Ints
    """(sizes, bins)."""
    swaps: Ints
    """(sizes, bins)."""

    @property
    def rates(self) -> Floats:
        """(sizes, bins); NaN where no pair fell."""
        return np.where(self.comparisons > 0, ratio(self.swaps, self.comparisons), np.nan)

    @cached_property
    def fit(self) -> tuple[Floats, Floats]:
        """For each bin, A and B ≥ 0 in rate = A·exp(−B·size). A is NaN for an empty bin.

        It maximises the Poisson likelihood, as a line through logarithms cannot use a rate of 0.
        """
        sizes = self.sizes[:, None]

        def mean_size(weights: Floats | Ints) -> Floats:
            return ratio((weights * sizes).sum(axis=0), weights.sum(axis=0))

        # At the best B, the fitted swaps have the same mean size as those observed.
        observed = mean_size(self.swaps)
        low = np.zeros(len(self.differences))
        high = low + 50 / self.sizes[-1]
        for _ in range(60):
            middle = (low + high) / 2
            too_slow = mean_size(self.comparisons * np.exp(-middle * sizes)) > observed + 1e-9
            low, high = np.where(too_slow, middle, low), np.where(too_slow, high, middle)
        exposure = (self.comparisons * np.exp(-low * sizes)).sum(axis=0)
        return np.where(exposure > 0, ratio(self.swaps.sum(axis=0), exposure), np.nan), low

    def fitted(self, topics: int) -> Floats:
        """Each bin's rate with this many topics, which may be more than any size drawn."""
        scale, decay = self.fit
        return np.minimum(scale * np.exp(-decay * topics), 1)

    def needed_difference(self, topics: int, rate: float = TOLERATED_SWAP_RATE) -> float:
        """The difference from which no bin's fitted rate exceeds `rate`; NaN if there is none."""
        fitted = self.fitted(topics)
        unsafe_from_here = np.logical_or.accumulate((fitted > rate)[::-1])[::-1]
        safe = self.differences[~unsafe_from_here & ~np.isnan(fitted)]
        return float(safe[0]) if len(safe) else math.nan


def usual_bin_width(scores: Floats) -> float:
    """0.01, times a power of ten for scores on a wider scale, such as counts and logarithms."""
    return 10.0 ** round(math.log10(max(float(np.ptp(scores)), 1))) / 100


def swap_rates(scores: Floats, seed: int, trials: int = 50, bin_width: float = 0.01) -> SwapRates:
    """Voorhees and Buckley's swaps between disjoint sets. It needs `FEWEST_TOPICS` topics.

    Runs that tie on the first set have no order to reverse, and are left out.
    """
    topics = scores.shape[1]
    if topics < FEWEST_TOPICS:
        raise ValueError(f"swap rates need at least {FEWEST_TOPICS} topics")
    sizes = np.unique(np.linspace(SMALLEST_SET, topics // 2, _MOST_SIZES).round().astype(np.int64))
    by_topic, tie = np.ascontiguousarray(scores.T), tie_width(scores)
    counts = np.zeros((len(sizes), 2, _BINS), np.int64)
    for row, size in enumerate(sizes.tolist()):
        random = generator(seed, "swaps", size)
        for _ in range(trials):
            means = by_topic[random.permutation(topics)[: 2 * size].reshape(2, size)].mean(axis=1)
            seen, again = means[:, np.argsort(means[0])]
            counts[row] += _wider_pairs(seen, again, bin_width, tie)
    comparisons, swaps = -np.diff(counts, append=0).swapaxes(0, 1)
    edges = np.array([float(f"{at * bin_width:.12g}") for at in range(_BINS)])
    return SwapRates(sizes, edges, comparisons, swaps)


def _wider_pairs(seen: Floats, again: Floats, bin_width: float, tie: float) -> Ints:
    """(2, bins): the pairs of runs from each bin up, and how many of them swap. `seen` ascends.

    A run's partners from a bin up are all the runs from some place on, so no pair is ever listed.
    """
    runs, rising = len(seen), np.argsort(again)
    starts = np.searchsorted(seen, seen + (np.arange(_BINS) * bin_width - tie)[:, None])
    starts = np.maximum(starts, np.searchsorted(seen, seen + tie, "right"))
    # Row k has a bit for each of the k runs that are lowest on the second set.
    lowest = np.zeros((runs + 1, runs // 64 + 1), np.uint64)
    lowest[np.arange(1, runs + 1), rising >> 6] = np.uint64(1) << (rising & 63).astype(np.uint64)
    beaten = lowest.cumsum(axis=0)[np.searchsorted(again[rising], again - tie)]
    so_far = np.bitwise_count(beaten).cumsum(axis=1, dtype=np.int64)
    word = (starts >> 6) + np.arange(runs) * beaten.shape[1]
    in_word = np.bitwise_count(beaten.take(word) >> (starts & 63).astype(np.uint64))
    swaps = so_far[:, -1] - so_far.take(word) + in_word
    return np.array([(runs - starts).sum(axis=1), swaps.sum(axis=1)])


def within_run_variance(scores: Floats) -> float:
    """The variance of a run's scores over topics, averaged over the runs."""
    return float(scores.var(axis=1, ddof=1).mean())


def difference_variance(scores: Floats) -> float:
    """The variance of two runs' differences over topics, averaged over every pair."""
    runs = len(scores)
    return 2 * runs / (runs - 1) * within_run_variance(scores - scores.mean(axis=0))


def topics_for_t(
    difference: float, variance: float, alpha: float = 0.05, power: float = 0.8
) -> int | None:
    """The fewest topics for a paired t test to detect `difference`; None if beyond all reach.

    `variance` is that of the differences.
    """
    # The square of t is F with one degree of freedom above.
    return _fewest_topics(difference, variance, lambda topics: (1, topics - 1), alpha, power)


def topics_for_anova(
    difference: float, variance: float, runs: int, alpha: float = 0.05, power: float = 0.8
) -> int | None:
    """The same for one-way ANOVA, when the best and worst of `runs` are `difference` apart.

    `variance` is that within a run.
    """
    return _fewest_topics(
        difference, 2 * variance, lambda topics: (runs - 1, runs * (topics - 1)), alpha, power
    )


def _fewest_topics(
    difference: float,
    variance: float,
    freedom: Callable[[int], tuple[int, int]],
    alpha: float,
    power: float,
) -> int | None:
    """For an F test whose noncentrality is topics × difference² / variance."""
    from scipy.special import fdtri, ncfdtr

    effect = difference * difference / variance if variance else math.inf

    def enough(topics: int) -> bool:
        above, below = map(float, freedom(topics))
        critical = float(fdtri(above, below, 1 - alpha))
        # SciPy gives NaN for a huge noncentrality, where the power is 1 anyway.
        missed = ncfdtr(above, below, min(topics * effect, 1e8), critical)
        return bool(missed <= 1 - power or (np.isnan(missed) and topics * effect > 1000))

    most = 2
    while not enough(most):
        most *= 2
        if most > _MOST_TOPICS:
            return None
    return bisect_left(range(most), True, lo=most // 2 + 1, key=enough)
