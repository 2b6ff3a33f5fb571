"""Hits, the relevant documents that a run retrieved. Nearly every measure needs no more."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaign.core.arrays import Floats, Ints, position_in_segment, reduce_segments, sums_above
from campaign.core.choices import Compat
from campaign.core.matches import Matches
from campaign.scoring.counting import Selector, Tally
from campaign.scoring.labels import Labels


@dataclass(frozen=True, eq=False)
class Hits:
    """The hits of some runs under one view of the qrels.

    Arrays have one element a hit, ranking after ranking, except where a shape is given.
    """

    matches: Matches
    tally_for: Callable[[int], Tally]
    labels: Labels
    lane: int
    threshold: int
    cutoff: int | None = None
    condensed: bool = False
    """Unjudged documents are deleted, and the gaps closed, before the cutoff applies."""
    compat: Compat | None = None

    def at_least(self, grade: int) -> Hits:
        """The same rankings with another threshold."""
        return self if grade == self.threshold else replace(self, threshold=grade)

    # Each hit

    @cached_property
    def pair(self) -> Ints:
        return self._tally.pair.take(self._rows)

    @property
    def grade(self) -> Ints:
        return self.labels.qrels.grade.take(self.pair)

    @cached_property
    def rank(self) -> Floats:
        if self.condensed:
            return self.judged_above + 1
        return self._tally.rank.take(self._rows).astype(np.float64)

    @cached_property
    def relevant_above(self) -> Floats:
        return position_in_segment(self.offsets).astype(np.float64)

    @cached_property
    def judged_above(self) -> Floats:
        return self._all_judged_above[self._rows].astype(np.float64)

    @property
    def nonrelevant_above(self) -> Floats:
        return self.judged_above - self.relevant_above

    @property
    def pooled_above(self) -> Floats:
        if self.condensed or self.labels.qrels.complete:
            return self.judged_above
        return self.count_above("pooled", lambda view: view.qrels.pooled)

    @cached_property
    def precision(self) -> Floats:
        return (self.relevant_above + 1) / self.rank

    def count_above(self, name: Hashable, select: Selector) -> Floats:
        """The selected documents above each hit. One `name` must always select alike."""
        return self._tally.above(name, select, self.lane)[self._rows].astype(np.float64)

    def sum_above(self, values: Floats) -> Floats:
        """The sum of `values` over the hits above each hit."""
        return sums_above(values, self.offsets)

    def each(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value for each topic or ranking, repeated for its hits."""
        return np.repeat(np.broadcast_to(values, self.count.shape).ravel(), self.count.ravel())

    # Each ranking: (runs, topics)

    @cached_property
    def offsets(self) -> Ints:
        return np.searchsorted(self._rows, self._tally.offsets)

    @cached_property
    def count(self) -> Ints:
        return np.diff(self.offsets).reshape(self.matches.length.shape)

    def sum(self, values: NDArray[Any]) -> Floats:
        # In rank order, as trec_eval adds, so that the fourth decimal rounds the same way.
        totals = np.bincount(self._ranking, values, self.count.size)
        return totals.astype(np.float64, copy=False).reshape(self.count.shape)

    def max(self, values: Floats) -> Floats:
        return reduce_segments(np.maximum, values, self.offsets).reshape(self.count.shape)

    @cached_property
    def retrieved(self) -> Ints:
        length = self.matches.length
        if self.condensed and not self.labels.qrels.complete:
            length = self.at_least(0).count
        return length if self.cutoff is None else np.minimum(length, self.cutoff)

    def unjudged(self, weight_to: Callable[[NDArray[Any]], Floats]) -> Floats:
        """The weight of the unjudged documents, where ranks 1 to k weigh `weight_to(k)` in all."""
        if self.condensed or self.labels.qrels.complete:
            return np.zeros(self.count.shape)
        judged = self.at_least(0)
        covered = judged.sum(weight_to(judged.rank) - weight_to(judged.rank - 1))
        return np.where(judged.count == self.retrieved, 0, weight_to(self.retrieved) - covered)

    # Each topic: (topics,)

    @property
    def relevant(self) -> Ints:
        return self.labels.at_least(self.threshold)

    @property
    def nonrelevant(self) -> Floats:
        return self.labels.below(self.threshold)

    @cached_property
    def _tally(self) -> Tally:
        return self.tally_for(self.threshold)

    @cached_property
    def _rows(self) -> Ints:
        """Which of the tally's matches are hits under this view."""
        hit = self.labels.reaching(self.threshold).take(self._tally.pair)
        if self.cutoff is not None:
            rank = self._all_judged_above + 1 if self.condensed else self._tally.rank
            hit &= rank <= np.int64(self.cutoff)
        return np.flatnonzero(hit)

    @property
    def _all_judged_above(self) -> Ints:
        if self.labels.qrels.complete:
            return self._tally.rank - 1
        return self._tally.above("judged", lambda view: view.qrels.judged, self.lane)

    @cached_property
    def _ranking(self) -> Ints:
        return np.repeat(np.arange(self.count.size), self.count.ravel())
