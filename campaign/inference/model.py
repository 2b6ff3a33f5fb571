"""The relevance model of a pool, and what it believes under one view of the qrels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, offsets_of
from campaign.core.matches import Matches
from campaign.core.pairs import Pairs
from campaign.core.qrels import UNJUDGED, UNPOOLED, Qrels
from campaign.inference.features import Features
from campaign.inference.regression import Posterior, fit

# How many steps between grades get a regression. Higher steps use the share seen in the judgments.
_FITTED_STEPS = 3


def unlabelled(qrels: Qrels) -> Mask:
    """A -2 is a label of a kind, as somebody has looked at the document."""
    lacking: Mask = (qrels.grade == UNJUDGED) | (qrels.grade == UNPOOLED)
    return lacking


@dataclass(frozen=True, eq=False)
class RelevanceModel:
    """Predicts the grades of unjudged pairs from where the runs rank them."""

    pairs: Pairs
    matches: Sequence[Matches]
    """One a run."""
    pool: Mask
    """The candidates. They must come from the runs: a table may list the hidden truth's pairs."""

    @cached_property
    def members(self) -> Ints:
        return np.flatnonzero(self.pool)

    @cached_property
    def features(self) -> Features:
        return Features.of(self.matches, self.members, offsets_of(self.pairs.per_topic(self.pool)))

    def belief(self, qrels: Qrels) -> Belief:
        return Belief(self, qrels)


class Belief:
    """A judged pair keeps its grade, and an unjudged one outside the pool is not relevant."""

    def __init__(self, model: RelevanceModel, qrels: Qrels, best_rank: Ints | None = None) -> None:
        """Each pair's `best_rank` is given to forecast the depths below a pilot."""
        self.model, self.qrels, self._best_rank = model, qrels, best_rank
        self.open = np.flatnonzero(model.pool & unlabelled(qrels))
        """The pairs whose grades are estimated."""
        self._rows = np.searchsorted(model.members, self.open)
        self._grade = qrels.grade[model.members]
        self._fits: dict[tuple[int, int], Posterior] = {}

    def chance(self, threshold: int) -> Floats:
        """(pairs,): the probability of at least this grade."""
        chance = (self.qrels.grade >= threshold).astype(np.float64)
        if len(self.open):
            chance[self.open] = self._fit(0, threshold).probability()[self._rows]
        return chance

    def grade_chances(self) -> Iterator[tuple[int, Floats]]:
        """Each grade that an open pair can have, with its probability for each of them."""
        reached, grade = np.ones(len(self.open)), 0
        for higher, step in self._steps():
            onward = step if isinstance(step, float) else step.probability()[self._rows]
            yield grade, reached * (1 - onward)
            reached, grade = reached * onward, higher
        yield grade, reached

    def draw(self, threshold: int | None, count: int, random: np.random.Generator) -> Ints:
        """(count, open pairs): grades of 0 or `threshold`; without one, of every grade in use."""
        grades = np.zeros((count, len(self.open)), np.int32)
        if not len(self.open):
            return grades
        reached = np.ones(grades.shape, np.bool_)
        for higher, step in [(threshold, self._fit(0, threshold))] if threshold else self._steps():
            if isinstance(step, float):
                reached &= random.random(grades.shape) < step
            else:
                reached &= step.draw(count, random).take(self._rows, axis=1)
            np.copyto(grades, higher, where=reached)
        return grades

    def completed(self, grades: Ints) -> Qrels:
        """The qrels with one row of `draw` filled in."""
        grade = self.qrels.grade.copy()
        grade[self.open] = grades
        return replace(self.qrels, grade=grade)

    def _steps(self) -> Iterator[tuple[int, Posterior | float]]:
        """Each grade above 0, with the chance of reaching it from the one below."""
        lower, grade = 0, self._grade
        in_use = np.unique(grade[grade > 0]).tolist() or [1]
        for number, higher in enumerate(in_use if len(self.open) else []):
            share = float(np.sum(grade >= higher) / max(np.sum(grade >= lower), 1))
            yield higher, self._fit(lower, higher) if number < _FITTED_STEPS else share
            lower = higher

    def _fit(self, lower: int, higher: int) -> Posterior:
        if (lower, higher) not in self._fits:
            judged = np.flatnonzero(self._grade >= lower)
            found = fit(self.model.features, judged, self._grade[judged] >= higher)
            if self._best_rank is not None:
                found = found.extrapolated(self._rows, self._best_rank[self.open])
            self._fits[lower, higher] = found
        return self._fits[lower, higher]
