"""The p-values of four two-sided tests, for many pairs of runs at once."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from campaign.core.arrays import Floats, Ints, Mask, slices
from campaign.core.choices import SignificanceTest
from campaign.core.randomness import generator

# Relative differences this small come from rounding, and are ties.
TIE = 1e-12
# Numbers held at a time: in the processor's cache, and in one batch of trials.
_CACHED = 2**16
_HELD = 2**22
_LONGEST_BATCH = 2048


def tie_width(scores: Floats) -> float:
    """Means of these scores that are no further apart than this are equal."""
    return TIE * float(np.abs(scores).max(initial=0))


@dataclass(frozen=True, eq=False)
class Differences:
    """The first run's scores less the second's, for pairs too many to hold topic by topic."""

    scores: Floats
    first: Ints
    second: Ints

    @property
    def topics(self) -> int:
        return int(self.scores.shape[1])

    @cached_property
    def tie(self) -> float:
        return tie_width(self.scores)

    @cached_property
    def mean(self) -> Floats:
        means = self.scores.mean(axis=1)
        gaps = means.take(self.first) - means.take(self.second)
        return np.where(np.abs(gaps) > self.tie, gaps, 0)

    @cached_property
    def residuals(self) -> Floats:
        """(runs, topics): the scores less the effects of run and topic."""
        centred = self.scores - self.scores.mean(axis=0)
        residuals: Floats = centred - centred.mean(axis=1, keepdims=True)
        return residuals

    def centred(self, pairs: Ints) -> Floats:
        """(pairs, topics): the differences less their mean."""
        return self.residuals[self.first[pairs]] - self.residuals[self.second[pairs]]

    @cached_property
    def t(self) -> Floats:
        """|t|: 0 for equal means, and otherwise infinite for a constant difference."""
        products = self.residuals @ self.residuals.T
        own = products.diagonal().take(self.first) + products.diagonal().take(self.second)
        squares = own - 2 * products.take(self.first * len(products) + self.second)
        # That subtraction leaves few digits when two runs are nearly parallel.
        parallel = np.flatnonzero((squares < 1e-4 * own) & (self.mean != 0))
        for part in slices(len(parallel), _CACHED // self.topics):
            squares[parallel[part]] = np.square(self.centred(parallel[part])).sum(axis=1)
        varies = squares > self.topics * self.tie**2
        t = np.sqrt(self.topics * (self.topics - 1) / np.where(varies, squares, 1))
        t *= np.abs(self.mean)
        t[~varies & (self.mean != 0)] = np.inf
        return np.asarray(t, np.float64)


@dataclass(frozen=True)
class Sampling:
    """How many random trials a test makes, and from which seed."""

    trials: int
    seed: int
    wanted: Callable[[Floats], Mask] | None = None
    """From lower bounds on p, the pairs still worth resampling. The others keep their bound."""


def p_of_t(t: Floats, topics: int) -> Floats:
    from scipy.special import stdtr

    return np.asarray(2 * stdtr(topics - 1, -t), np.float64)


def _paired_t(differences: Differences, _: Sampling) -> Floats:
    return p_of_t(differences.t, differences.topics)


def _randomisation(differences: Differences, sampling: Sampling) -> Floats:
    """Swap two runs' scores on any topics; p is the share of swaps that leave as wide a gap."""
    topics = differences.topics
    exact = sampling.trials == 2**topics
    random = generator(sampling.seed, "randomisation")
    gaps = (np.abs(differences.mean) - differences.tie) * topics

    def signs(batch: slice) -> Floats:
        shape = (batch.stop - batch.start, math.ceil(topics / 64))
        words = (
            np.arange(batch.start, batch.stop)[:, None]
            if exact
            else random.integers(2**64, size=shape, dtype=np.uint64)
        )
        bits = np.unpackbits(words.astype("<u8").view(np.uint8), 1, topics, "little")
        return 1.0 - 2.0 * bits

    def extremes(signs: Floats, pairs: Ints) -> Iterator[Ints]:
        # No pair's gap exceeds the range of all the runs, so a wide gap needs few of the trials.
        totals = differences.scores @ signs.T
        ranges = np.ptp(totals, axis=0)
        order = np.argsort(ranges)
        totals, ranges = totals.take(order, axis=1), ranges[order]
        while len(pairs):
            reach = totals[:, np.searchsorted(ranges, gaps[pairs[0]]) :]
            some, pairs = np.split(pairs, [_CACHED // max(reach.shape[1], 1)])
            swapped = reach[differences.first[some]]
            swapped -= reach[differences.second[some]]
            yield _count_rows(np.abs(swapped, out=swapped) >= gaps[some, None])

    batches = map(signs, _batches(differences, sampling.trials))
    return _share_extreme(differences, batches, extremes, sampling, exact)


def _bootstrap(differences: Differences, sampling: Sampling) -> Floats:
    """Sakai's test: resample the centred differences; p is the share with as large a |t|."""
    topics = differences.topics
    random = generator(sampling.seed, "bootstrap")
    # A sample's |t| reaches the observed one when (its sum)² ≥ bar × its sum of squares.
    bar = topics * (1 - (topics - 1) / (topics - 1 + differences.t**2)) * (1 - 1e-9)
    rounding = (topics * differences.tie) ** 2

    def draws(batch: slice) -> Floats:
        size = batch.stop - batch.start
        cells = random.integers(topics, size=(size, topics)) + topics * np.arange(size)[:, None]
        counts = np.bincount(cells.ravel(), minlength=cells.size)
        return counts.reshape(size, topics).astype(np.float64)

    def extremes(draws: Floats, pairs: Ints) -> Iterator[Ints]:
        totals = differences.residuals @ draws.T
        for part in slices(len(pairs), max(_CACHED // len(draws), 64)):
            some = pairs[part]
            needed = (bar[some, None] * np.square(differences.centred(some)) + rounding) @ draws.T
            sums = totals[differences.first[some]]
            sums -= totals[differences.second[some]]
            yield _count_rows(np.square(sums, out=sums) > needed)

    batches = map(draws, _batches(differences, sampling.trials))
    return _share_extreme(differences, batches, extremes, sampling, exact=False)


def _tukey(differences: Differences, sampling: Sampling) -> Floats:
    """Shuffle each topic among the runs; p is the share of ranges of means that reach the gap."""
    runs = len(differences.scores)
    random = generator(sampling.seed, "tukey")
    # A shuffle rotated at random is as uniform as a fresh one and far cheaper, so a few trials
    # share the shuffles, and each rotates every topic by an amount of its own.
    sharing = min(runs, 64)
    gaps = (np.abs(differences.mean) - differences.tie) * differences.topics
    reached = np.ones(len(gaps))
    for batch in slices(sampling.trials, sharing * max(2 * _CACHED // (sharing * runs), 1)):
        size = batch.stop - batch.start
        shuffle = np.arange(size) // sharing
        twice = np.empty((shuffle[-1] + 1, 2, runs))
        rotations = sliding_window_view(twice.reshape(-1, 2 * runs), runs, axis=1)
        totals = np.zeros((size, runs))
        for topic in differences.scores.T:
            twice[:] = random.permuted(np.tile(topic, (len(twice), 1, 1)), axis=2)
            totals += rotations[shuffle, random.integers(runs, size=size)]
        reached += size - np.searchsorted(np.sort(np.ptp(totals, axis=1)), gaps)
    return reached / (sampling.trials + 1)


def _share_extreme(
    differences: Differences,
    batches: Iterable[Floats],
    extremes: Callable[[Floats, Ints], Iterator[Ints]],
    sampling: Sampling,
    exact: bool,
) -> Floats:
    """`extremes` counts a batch's extreme trials for pairs given from the narrowest gap up."""
    # Among random trials the observed data count as one, so that p is never 0.
    observed = 0 if exact else 1
    total = sampling.trials + observed
    counts = np.where(differences.mean == 0, total, observed)
    pairs = np.argsort(np.abs(differences.mean))[np.count_nonzero(differences.mean == 0) :]
    for batch in batches:
        if not len(pairs):
            break
        counts[pairs] += np.concatenate(list(extremes(batch, pairs)))
        if sampling.wanted:
            pairs = pairs[sampling.wanted(counts / total)[pairs]]
    return counts / total


def _batches(differences: Differences, trials: int) -> Iterator[slice]:
    return slices(trials, min(_HELD // max(differences.scores.shape), _LONGEST_BATCH))


def _count_rows(mask: Mask) -> Ints:
    counts: Ints = mask.view(np.uint8).sum(axis=1, dtype=np.int16)
    return counts


@dataclass(frozen=True)
class Procedure:
    """A significance test: its p-values, and the smallest that it can give."""

    title: str
    p_values: Callable[[Differences, Sampling], Floats]
    smallest_p: Callable[[int, int], float]
    """For so many runs and topics, however many trials there are."""
    resamples: bool = True
    enumerates: bool = False
    """Whether it tries every pattern of signs when the trials allow."""
    simultaneous: bool = False
    """Whether its p allows for the number of pairs already."""


TESTS: dict[str, Procedure] = {
    SignificanceTest.T: Procedure(
        "paired t test", _paired_t, lambda _, topics: float(topics < 2), resamples=False
    ),
    SignificanceTest.RANDOMISATION: Procedure(
        "randomisation test", _randomisation, lambda _, topics: 2.0 ** (1 - topics), enumerates=True
    ),
    # A sample that repeats a single topic has an infinite t.
    SignificanceTest.BOOTSTRAP: Procedure(
        "bootstrap test", _bootstrap, lambda _, topics: float(topics) ** (1 - topics)
    ),
    # At best, one run has every topic's highest score and another has every lowest.
    SignificanceTest.TUKEY: Procedure(
        "randomised Tukey HSD test",
        _tukey,
        lambda runs, topics: (runs * (runs - 1.0)) ** (1 - topics),
        simultaneous=True,
    ),
}
