"""The reduction study: Buckley and Voorhees's (2004) random reduction of the qrels."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from campaign.core.arrays import Ints, grouped, offsets_of, position_in_segment, ratio
from campaign.core.randomness import uniform
from campaign.core.settings import OneOrMore
from campaign.judging.assessed import Assessed
from campaign.render.figures import Axis, Chart, Figure, Point, Series
from campaign.studies.context import StudyContext
from campaign.studies.levels.level import Level, LevelScale
from campaign.studies.levels.results import LevelSummary
from campaign.studies.levels.study import LevelFindings, LevelStudy
from campaign.studies.study import Trials

Percent = Annotated[Decimal, Field(gt=0, le=100, decimal_places=6)]

# Of each topic's non-relevant documents, and of its relevant ones.
_FEWEST_KEPT = (10, 1)


class ReductionFindings(LevelFindings):
    """Adds how the scores themselves move."""

    def charts(self) -> Iterator[Figure]:
        yield from super().charts()
        rows = self.measured.rows

        def point(level: LevelSummary) -> Point:
            key = level.level, level.measure
            trials = [row.mean_score for row in rows if (row.level, row.measure) == key]
            tip = f"{level.measure} at {level.level}%: {level.mean_score:.4f}"
            return Point(level.number, level.mean_score, tip, low=min(trials), high=max(trials))

        yield Chart(
            "score-by-judgments-kept",
            "Mean score by judgments kept",
            self.scale.axis,
            Axis("Mean score of the runs", from_zero=True),
            [Series(name, list(map(point, levels))) for name, levels in self.by_measure.items()],
            note="Bands span the trials.",
        )


class ReductionStudy(LevelStudy):
    """Judgments removed at random."""

    levels: Annotated[OneOrMore[Percent], Field(min_length=1, max_length=100)] = [
        Decimal(percent) for percent in (75, 50, 25, 10, 5)
    ]
    trials: Trials = 10

    title = "Random reduction"
    method = (
        "Random reduction (Buckley and Voorhees 2004) keeps a share of each topic's relevant and "
        "non-relevant judgments, but at least 1 and 10. It treats all runs alike, so it says "
        "nothing of pooling bias."
    )
    by_default = True
    shown_by = ReductionFindings
    scale = LevelScale(
        quantity="judgments kept",
        axis=Axis("Judgments kept (%)", log=True),
        column="Kept %",
        condition="With judgments removed at random",
        reach="down to {}% kept",
        listed="{}% kept",
        headline="random reduction",
    )

    def make_levels(self, context: StudyContext) -> Iterator[Level]:
        piles = _Piles(context.final, context.threshold, context.seed)
        for percent in sorted(set(self.levels), reverse=True):
            kept = piles.kept(percent)
            for trial in range(1, self.trials + 1):
                yield Level(f"{percent:f}", partial(piles.view, kept, trial), trial=trial)


class _Piles:
    """Each topic's non-relevant and relevant pairs. A trial shuffles once, so its levels nest."""

    def __init__(self, full: Assessed, threshold: int, seed: int) -> None:
        qrels, self._full, self._seed = full.qrels, full, seed
        self._judged = np.flatnonzero(qrels.judged)
        self._pile = 2 * qrels.pairs.topic[self._judged] + (qrels.grade[self._judged] >= threshold)
        self._sizes = np.bincount(self._pile, minlength=2 * len(qrels.topics))
        self._keys = qrels.pairs.text_keys[self._judged]
        self._places: dict[int, Ints] = {}

    def kept(self, percent: Decimal) -> Ints:
        """How many of each pile."""
        top, bottom = (Fraction(percent) / 100).as_integer_ratio()
        nearest = [(2 * top * size + bottom) // (2 * bottom) for size in self._sizes.tolist()]
        kept: Ints = np.clip(nearest, np.resize(_FEWEST_KEPT, len(nearest)), self._sizes)
        return kept

    def view(self, kept: Ints, trial: int) -> Assessed:
        qrels = self._full.qrels
        sample = np.zeros(len(qrels.pairs), np.bool_)
        sample[self._judged] = self._place_in_pile(trial) < kept[self._pile]
        reduced = self._full.sampling(sample)
        if qrels.probability is None:
            return reduced
        probability = qrels.probability.copy()
        probability[self._judged] *= ratio(kept, self._sizes)[self._pile]
        return replace(reduced, qrels=replace(reduced.qrels, probability=probability))

    def _place_in_pile(self, trial: int) -> Ints:
        if trial not in self._places:
            order = np.argsort(uniform(self._keys, "reduction", self._seed, trial))
            place = np.empty(len(order), np.int32)
            place[grouped(order, self._pile)] = position_in_segment(offsets_of(self._sizes))
            self._places[trial] = place
        return self._places[trial]
