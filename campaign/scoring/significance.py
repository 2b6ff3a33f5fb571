"""Which runs differ significantly. `scores` is (runs, topics), and every test is two-sided.

Pairs of runs come in the order of `run_pairs`. Random draws depend on the seed and the shape of
`scores` alone, so two sets of qrels are compared under the same draws.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from campaign.core.arrays import Floats, Ints, Mask
from campaign.core.choices import Correction, SignificanceTest
from campaign.core.problems import (
    Problem,
    counted,
    notice,
    quoted,
    raise_errors,
    refusal,
    suggestion,
)
from campaign.scoring.paired_tests import TESTS, TIE, Differences, Procedure, Sampling, p_of_t

Signs = NDArray[np.int8]
"""For each pair: 1 if its first run is significantly better, -1 if worse, otherwise 0."""

USUAL_TRIALS = 10_000
MOST_TRIALS_UNASKED = 1_000_000


def run_pairs(runs: int, baseline: int | None = None) -> tuple[Ints, Ints]:
    """(0, 1), (0, 2), ... (1, 2), ...; or each other run with the baseline."""
    if baseline is None:
        first, second = np.triu_indices(runs, 1)
        return first, second
    return np.delete(np.arange(runs), baseline), np.full(runs - 1, baseline)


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
        return adjusted <= self.alpha * (1 + TIE)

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
        if self.procedure.smallest_p(runs, topics) * self._family(pairs) > self.alpha * (1 + TIE):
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
        return math.ceil(min(self._family(pairs) / self.alpha * (1 - TIE / 2), 2**62)) - 1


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

    differences = Differences(scores, *run_pairs(len(scores)))
    if criterion.test == SignificanceTest.T and min(scores.shape) > 1:
        _check(differences, criterion)
        passes = differences.t > _highest_failing_t(differences, criterion)
        return (np.sign(differences.mean) * passes).astype(np.int8)
    return _tested(differences, criterion, seed, may_pass).signs


def _highest_failing_t(differences: Differences, criterion: Criterion) -> float:
    """p falls as t rises, so each of Holm's steps is a bisection that needs few p-values."""
    rising = np.sort(differences.t)

    def passes(t: Floats) -> bool:
        family = failing if criterion.corrects else 1
        return bool(criterion.passes(p_of_t(t, differences.topics) * family))

    failing = len(rising)
    while failing and passes(rising[failing - 1]):
        failing = bisect_left(rising, True, hi=failing, key=passes)
    return float(rising[failing - 1]) if failing else -1


def _check(differences: Differences, criterion: Criterion) -> None:
    runs, topics = differences.scores.shape
    if not topics or not np.isfinite(differences.scores).all():
        raise refusal("scores", "a paired test needs a score for every run on every topic")
    raise_errors(criterion.problems(runs, topics, len(differences.first)))


def _tested(
    differences: Differences,
    criterion: Criterion,
    seed: int,
    wanted: Callable[[Floats], Mask] | None,
) -> PairTests:
    (runs, topics), pairs = differences.scores.shape, len(differences.first)
    _check(differences, criterion)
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
        lost=int(np.count_nonzero((full_signs != 0) & (cheap_signs == 0))),
        invented=int(np.count_nonzero((cheap_signs != 0) & (full_signs == 0))),
        reversed=int(np.count_nonzero(agreement < 0)),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else math.nan
