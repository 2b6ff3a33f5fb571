"""Which runs differ significantly. `scores` is (runs, topics), and every test is two-sided.

Pairs of runs come in the order of `run_pairs`. Random draws depend on the seed and the shape of
`scores` alone, so two sets of qrels are compared under the same draws.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from campaign.core.arrays import Floats, Ints, Mask
from campaign.core.choices import Correction, SignificanceTest
from campaign.core.lazy import lazy
from campaign.core.problems import (
    Problem,
    counted,
    notice,
    quoted,
    raise_errors,
    refusal,
    suggestion,
)
from campaign.core.randomness import generator

Signs = NDArray[np.int8]
"""For each pair: 1 if its first run is significantly better, -1 if worse, otherwise 0."""

USUAL_TRIALS = 10_000
MOST_TRIALS_UNASKED = 1_000_000

# Relative differences this small come from rounding, and are ties.
_TIE = 1e-12
# Numbers held at a time: in the processor's cache, and in one batch of trials.
_CACHED = 2**16
_HELD = 2**22
_LONGEST_BATCH = 2048


def run_pairs(runs: int, baseline: int | None = None) -> tuple[Ints, Ints]:
    """(0, 1), (0, 2), ... (1, 2), ...; or each other run with the baseline."""
    if baseline is None:
        first, second = np.triu_indices(runs, 1)
        return first, second
    return np.delete(np.arange(runs), baseline), np.full(runs - 1, baseline)


def tie_width(scores: Floats) -> float:
    """Means of these scores that are no further apart than this are equal."""
    return _TIE * float(np.abs(scores).max(initial=0))


@dataclass(frozen=True, eq=False)
class Differences:
    """The first run's scores less the second's, for pairs too many to hold topic by topic."""

    scores: Floats
    first: Ints
    second: Ints

    @property
    def topics(self) -> int:
        return int(self.scores.shape[1])

    @lazy
    def tie(self) -> float:
        return tie_width(self.scores)

    @lazy
    def mean(self) -> Floats:
        means = self.scores.mean(axis=1)
        gaps = means[self.first] - means[self.second]
        return np.where(np.abs(gaps) > self.tie, gaps, 0)

    @lazy
    def residuals(self) -> Floats:
        """(runs, topics): the scores less the effects of run and topic."""
        centred = self.scores - self.scores.mean(axis=0)
        residuals: Floats = centred - centred.mean(axis=1, keepdims=True)
        return residuals

    def centred(self, pairs: Ints) -> Floats:
        """(pairs, topics): the differences less their mean."""
        return self.residuals[self.first[pairs]] - self.residuals[self.second[pairs]]

    @lazy
    def t(self) -> Floats:
        """|t|: 0 for equal means, and otherwise infinite for a constant difference."""
        products = self.residuals @ self.residuals.T
        own = products.diagonal()[self.first] + products.diagonal()[self.second]
        squares = own - 2 * products[self.first, self.second]
        # That subtraction leaves few digits when two runs are nearly parallel.
        parallel = np.flatnonzero((squares < 1e-4 * own) & (self.mean != 0))
        for part in _slices(len(parallel), _CACHED // self.topics):
            squares[parallel[part]] = np.square(self.centred(parallel[part])).sum(axis=1)
        varies = squares > self.topics * self.tie**2
        t = np.where(self.mean == 0, 0, np.inf)
        freedom = self.topics * (self.topics - 1)
        t[varies] = np.abs(self.mean[varies]) * np.sqrt(freedom / squares[varies])
        return t


@dataclass(frozen=True)
class Sampling:
    trials: int
    seed: int
    wanted: Callable[[Floats], Mask] | None = None
    """From lower bounds on p, the pairs still worth resampling. The others keep their bound."""


def _paired_t(differences: Differences, _: Sampling) -> Floats:
    from scipy.special import stdtr

    return np.asarray(2 * stdtr(differences.topics - 1, -differences.t), np.float64)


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
        for part in _slices(len(pairs), max(_CACHED // len(draws), 64)):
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
    for batch in _slices(sampling.trials, sharing * max(2 * _CACHED // (sharing * runs), 1)):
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
    return _slices(trials, min(_HELD // max(differences.scores.shape), _LONGEST_BATCH))


def _slices(length: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def _count_rows(mask: Mask) -> Ints:
    counts: Ints = mask.view(np.uint8).sum(axis=1, dtype=np.int16)
    return counts


@dataclass(frozen=True)
class Procedure:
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


def holm(p: Floats) -> Floats:
    """Holm's adjusted p-values."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


@dataclass(frozen=True)
class Criterion:
    """What counts as significant."""

    test: str = "t"
    alpha: float = 0.05
    correction: str = "holm"
    trials: int | None = None
    """None takes `USUAL_TRIALS`, or as many more as it needs for a pair to be able to pass."""

    def __post_init__(self) -> None:
        for name, choices in ((self.test, list(TESTS)), (self.correction, list(Correction))):
            if name not in choices:
                raise refusal("criterion", f"{quoted(name)} is unknown", suggestion(name, choices))
        if not 0 < self.alpha < 1:
            raise refusal("criterion", f"alpha is {self.alpha}", "Give one between 0 and 1.")
        if self.trials is not None and self.trials < 1:
            raise refusal("criterion", f"there are {self.trials} trials", "Give at least 1.")

    @property
    def procedure(self) -> Procedure:
        return TESTS[self.test]

    @property
    def corrects(self) -> bool:
        return self.correction == Correction.HOLM and not self.procedure.simultaneous

    def adjusted(self, p: Floats) -> Floats:
        return holm(p) if self.corrects else p

    def passes(self, adjusted: Floats) -> Mask:
        return adjusted <= self.alpha * (1 + _TIE)

    def trials_for(self, pairs: int, topics: int) -> int:
        """The trials that it makes; 2**topics of them make an enumerating test exact."""
        if not self.procedure.resamples:
            return 0
        trials = self.trials or max(USUAL_TRIALS, self._fewest_trials(pairs))
        return min(trials, 1 << topics) if self.procedure.enumerates else trials

    def is_exact(self, pairs: int, topics: int) -> bool:
        return self.procedure.enumerates and self.trials_for(pairs, topics) == 1 << topics

    def problems(self, runs: int, topics: int, pairs: int | None = None) -> list[Problem]:
        """Why no pair could pass, whatever the scores. Too few topics are only a notice."""
        pairs = math.comb(runs, 2) if pairs is None else pairs
        if not pairs:
            return []
        trials, fewest = self.trials_for(pairs, topics), self._fewest_trials(pairs)
        test = f"the {self.procedure.title} at α = {self.alpha:g}"
        others = ""
        if self.corrects and pairs > 1:
            test += f" with Holm's correction over {pairs:,} pairs"
            others = " The `t` and `tukey` tests need no such number, nor does correction `none`."
        remedy = f"Ask for at least {fewest:,} trials.{others}"
        if self.trials is None and trials > MOST_TRIALS_UNASKED:
            return [Problem("trials", f"{test} needs more trials than it makes unasked", remedy)]
        if self.procedure.smallest_p(runs, topics) * self._family(pairs) > self.alpha * (1 + _TIE):
            cause = f"with {counted(topics, 'topic')}, no pair can pass {test}"
            return [notice("few-topics", cause, "That is no evidence that the runs are alike.")]
        if 0 < trials < fewest and not self.is_exact(pairs, topics):
            cause = f"with {counted(trials, 'trial')}, no pair can pass {test}"
            return [Problem("trials", cause, remedy)]
        return []

    def _family(self, pairs: int) -> int:
        return pairs if self.corrects else 1

    def _fewest_trials(self, pairs: int) -> int:
        """The smallest p that they can give is 1 / (trials + 1)."""
        return math.ceil(min(self._family(pairs) / self.alpha * (1 - _TIE / 2), 2**62)) - 1


@dataclass(frozen=True, eq=False)
class PairTests:
    """Each array has one entry for each pair of runs."""

    first: Ints
    second: Ints
    difference: Floats
    """The first run's mean less the second's."""
    p: Floats
    adjusted_p: Floats
    signs: Signs


def pair_tests(
    scores: Floats, criterion: Criterion, seed: int, baseline: int | None = None
) -> PairTests:
    """Test every pair, or each run against the baseline. Raises the errors of `problems`."""
    return _tested(Differences(scores, *run_pairs(len(scores), baseline)), criterion, seed, None)


def significant_signs(scores: Floats, criterion: Criterion, seed: int) -> Signs:
    """The signs of `pair_tests`, sooner: a pair is resampled only while it may yet pass."""

    def may_pass(bounds: Floats) -> Mask:
        return criterion.passes(criterion.adjusted(bounds))

    return _tested(Differences(scores, *run_pairs(len(scores))), criterion, seed, may_pass).signs


def _tested(
    differences: Differences,
    criterion: Criterion,
    seed: int,
    wanted: Callable[[Floats], Mask] | None,
) -> PairTests:
    (runs, topics), pairs = differences.scores.shape, len(differences.first)
    if not topics or not np.isfinite(differences.scores).all():
        raise refusal("scores", "a paired test needs a score for every run on every topic")
    raise_errors(criterion.problems(runs, topics, pairs))
    p = np.ones(pairs)
    if pairs and topics > 1:
        sampling = Sampling(criterion.trials_for(pairs, topics), seed, wanted)
        p = criterion.procedure.p_values(differences, sampling)
        p = np.maximum(p, criterion.procedure.smallest_p(runs, topics))
    adjusted = criterion.adjusted(p)
    signs = (np.sign(differences.mean) * criterion.passes(adjusted)).astype(np.int8)
    return PairTests(differences.first, differences.second, differences.mean, p, adjusted, signs)


def discriminative_power(signs: Signs) -> float:
    """The share of pairs that differ significantly; NaN without a pair."""
    return _share(int(np.count_nonzero(signs)), len(signs))


def mean_intervals(scores: Floats, confidence: float = 0.95) -> tuple[Floats, Floats]:
    """The low and high ends of Student's interval for each mean; NaN with one topic."""
    from scipy.special import stdtrit

    topics, means = scores.shape[-1], scores.mean(axis=-1)
    margin = np.nan
    if topics > 1:
        error = scores.std(axis=-1, ddof=1) / math.sqrt(topics)
        margin = error * stdtrit(topics - 1, (1 + confidence) / 2)
    return means - margin, means + margin


@dataclass(frozen=True)
class Preserved:
    """What cheap qrels do to the significant differences under the full qrels."""

    kept: int
    """Significant under both, in the same direction."""
    lost: int
    """Significant under the full qrels only."""
    invented: int
    """Significant under the cheap qrels only."""
    reversed: int
    """Significant under both, in opposite directions."""

    @property
    def precision(self) -> float:
        """The share kept of those significant under the cheap qrels; NaN if there are none."""
        return _share(self.kept, self.kept + self.invented + self.reversed)

    @property
    def recall(self) -> float:
        """The share kept of those significant under the full qrels; NaN if there are none."""
        return _share(self.kept, self.kept + self.lost + self.reversed)

    @property
    def bias(self) -> float:
        """The share of the cheap qrels' findings that the full qrels lack."""
        return 1 - self.precision


def preserved(full_signs: Signs, cheap_signs: Signs) -> Preserved:
    agreement = full_signs * cheap_signs
    return Preserved(
        kept=int(np.count_nonzero(agreement > 0)),
        lost=int(np.count_nonzero(full_signs[cheap_signs == 0])),
        invented=int(np.count_nonzero(cheap_signs[full_signs == 0])),
        reversed=int(np.count_nonzero(agreement < 0)),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else math.nan
