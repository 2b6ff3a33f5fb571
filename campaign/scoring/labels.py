"""What measures need to know of one qrels view, whatever the run."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, offsets_of, position_in_segment, ratio
from campaign.core.problems import InputError, refusal
from campaign.core.qrels import Qrels

if TYPE_CHECKING:
    from campaign.inference.model import Belief, RelevanceModel


@dataclass(frozen=True)
class Gains:
    """A grade's worth to a graded measure: the grade itself, unless listed."""

    listed: tuple[tuple[int, float], ...] = ()
    exponential: bool = False

    def of(self, grade: Ints) -> Floats:
        gain = grade.astype(np.float64)
        for listed, worth in self.listed:
            gain[grade == listed] = worth
        return np.exp2(np.minimum(gain, 1000)) - 1 if self.exponential else gain

    @property
    def lowest_grade(self) -> int:
        """No lower grade has a gain."""
        return 0 if dict(self.listed).get(0) else 1


def without_model(name: str) -> InputError:
    cause = f"{name} needs all the runs and their pool at once, which only a track has"
    remedy = "List it in a config's `measures`, with `judging: {recorded: QRELS}`, and run that."
    return refusal("measure", cause, remedy)


class Labels:
    """Totals by topic, each worked out once. Arrays are (topics,) unless they say otherwise."""

    def __init__(self, qrels: Qrels, model: RelevanceModel | None = None) -> None:
        self.qrels, self._model = qrels, model
        self.topic_count = len(qrels.topics)
        self._known: dict[Hashable, Any] = {}

    def once[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self._known:
            self._known[key] = compute()
        value: Value = self._known[key]
        return value

    def reaching(self, grade: int) -> Mask:
        """(pairs,)."""
        return self.once(("reaching", grade), lambda: self.qrels.grade >= grade)

    def at_least(self, grade: int) -> Ints:
        pairs = self.qrels.pairs
        return self.once(("at least", grade), lambda: pairs.per_topic(self.reaching(grade)))

    def in_stratum(self, stratum: int) -> Mask:
        """(pairs,)."""
        inside: Mask = self.once(("stratum", stratum), lambda: self.stratum == stratum)
        return inside

    def below(self, grade: int) -> Floats:
        """Judged pairs below `grade`. Complete qrels have a whole corpus of them."""
        if self.qrels.complete:
            return np.full(self.topic_count, np.inf)
        return (self.at_least(0) - self.at_least(grade)).astype(np.float64)

    def highest_gain(self, gains: Gains) -> Floats:
        return self.ideal_dcg(gains, cutoff=1)

    def ideal_dcg(self, gains: Gains, cutoff: int | None, *, inferred: bool = False) -> Floats:
        """`inferred` counts each grade as the sample estimates it, to the nearest document."""

        def compute() -> Floats:
            topic, gain, rank = self.once(("ideal", gains, inferred), ideal_list)
            discounted = np.where(rank <= (cutoff or np.inf), gain / np.log2(rank + 1), 0)
            return self._sum(topic, discounted)

        def ideal_list() -> tuple[Ints, Floats, Ints]:
            pair = np.flatnonzero(self.qrels.grade >= gains.lowest_grade)
            grades, code = np.unique(self.qrels.grade[pair], return_inverse=True)
            kinds, kind = np.unique(
                self.qrels.pairs.topic[pair] * len(grades) + code, return_inverse=True
            )
            count = np.bincount(kind, self.expansion[pair] if inferred else None, len(kinds))
            topic, gain = (
                kinds // max(len(grades), 1),
                gains.of(grades)[kinds % max(len(grades), 1)],
            )
            order = np.lexsort((-gain, topic))
            order = np.repeat(order, np.floor(count[order] + 0.5).astype(np.int64))
            offsets = offsets_of(np.bincount(topic[order], minlength=self.topic_count))
            return topic[order], gain[order], position_in_segment(offsets) + 1

        return self.once(("ideal dcg", gains, cutoff, inferred), compute)

    @cached_property
    def belief(self) -> Belief:
        """The relevance model, fitted to this view's judgments alone."""
        if self._model is None:
            raise without_model("an expected measure")
        return self._model.belief(self.qrels)

    @cached_property
    def stratum(self) -> Ints:
        """(pairs,): qrels without strata are one stratum."""
        stratum = self.qrels.stratum
        return np.zeros(len(self.qrels.grade), np.int32) if stratum is None else stratum

    @cached_property
    def strata(self) -> list[int]:
        return list(np.flatnonzero(np.bincount(self.stratum[self.qrels.pooled])).tolist())

    @cached_property
    def expansion(self) -> Floats:
        """(pairs,): the members of the pair's stratum over its judged members, in that topic."""
        cell = self.stratum.astype(np.int64) * self.topic_count + self.qrels.pairs.topic
        members, judged = np.bincount(cell, self.qrels.pooled), np.bincount(cell, self.qrels.judged)
        return ratio(members, judged).take(cell)

    @cached_property
    def inverse_probability(self) -> Floats:
        """(pairs,): from the file where it gives probabilities, else from the strata."""
        probability = self.qrels.probability
        return self.expansion if probability is None else 1 / probability

    def estimated_relevant(self, threshold: int, *, by_probability: bool = False) -> Floats:
        """Each relevant pair counts for its `expansion`, or for its `inverse_probability`."""

        def compute() -> Floats:
            weight = self.inverse_probability if by_probability else self.expansion
            pair = np.flatnonzero(self.qrels.grade >= threshold)
            return self._sum(self.qrels.pairs.topic[pair], weight[pair])

        return self.once(("estimated", threshold, by_probability), compute)

    def _sum(self, topic: Ints, values: Floats) -> Floats:
        return np.bincount(topic, values, self.topic_count).astype(np.float64, copy=False)
