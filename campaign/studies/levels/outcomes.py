"""Scoring a study's levels, and what is kept of each once its topic scores are let go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaign.core.arrays import Floats, Mask, ratio, slices
from campaign.judging.assessed import Assessed
from campaign.judging.cost import Cost, Meter
from campaign.scoring.correlation import runs_above, tau_ap
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import Scorer, overall
from campaign.studies.levels.level import Level, Observer
from campaign.studies.reference import References


@dataclass(frozen=True, eq=False)
class Outcome:
    """What is kept of one scored level."""

    cost: Cost
    relevant: int
    relevant_share: float
    same_as_final: bool
    scores: Floats
    """(measures, runs)."""
    tau_ap: list[float]
    resampled: NDArray[np.unsignedinteger]
    """(measures, samples, runs): ranks for this trial's share of the topic samples."""
    own_change: Floats
    """(measures, samples): the left-out runs' changes of score, summed."""
    observed: dict[str, list[Any]]


@dataclass(frozen=True, eq=False)
class LevelScorer:
    """Scores every run under a batch of levels. It travels to the workers."""

    scorer: Scorer
    measures: Sequence[Measure]
    references: References
    meter: Meter
    observers: Mapping[str, Observer]

    def score(self, levels: Sequence[Level], shares: Mapping[Level, slice]) -> list[Outcome]:
        """`shares` says which of the topic samples each level takes."""
        outcomes = []
        for part in slices(len(levels), self.scorer.lanes):
            together = levels[part]
            views = [level.view() for level in together]
            by_topic = self.scorer.by_topic([view.qrels for view in views], self.measures)
            for level, view, values in zip(together, views, by_topic, strict=True):
                outcomes.append(self._outcome(level, view, values, shares[level]))
        return outcomes

    def _outcome(self, level: Level, view: Assessed, by_topic: Floats, share: slice) -> Outcome:
        references, own = self.references, list(level.left_out)
        draws, resampled, own_change = references.draws, [], []
        for measure, values, full in zip(self.measures, by_topic, references.by_topic, strict=True):
            if own:
                change = measure.resampled(values[own], draws) - measure.resampled(full[own], draws)
                own_change.append(change.sum(axis=1))
            else:
                resampled.append(runs_above(measure.resampled(values, draws[share])))
        relevant = view.qrels.grade >= self.scorer.conventions.threshold
        scores = overall(self.measures, self.scorer.topics, by_topic)
        found = np.count_nonzero(relevant & self._wanted)
        return Outcome(
            cost=self.meter.price(view.total),
            relevant=int(np.count_nonzero(relevant)),
            relevant_share=float(ratio(found, np.count_nonzero(self._wanted))),
            same_as_final=np.array_equal(
                view.qrels.grade.clip(-1), references.qrels.grade.clip(-1)
            ),
            scores=scores,
            tau_ap=list(map(tau_ap, references.final, runs_above(scores), strict=True)),
            resampled=np.array(resampled, np.min_scalar_type(scores.shape[1])),
            own_change=np.array(own_change),
            observed={name: list(see(level, by_topic)) for name, see in self.observers.items()},
        )

    @cached_property
    def _wanted(self) -> Mask:
        return self.references.fullest.grade >= self.scorer.conventions.threshold
