"""Which of the final qrels' significant differences survive at a level."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.core.arrays import Floats
from campaign.scoring.prels import scored_topics
from campaign.scoring.registry import Measure
from campaign.scoring.significance import (
    Criterion,
    Signs,
    discriminative_power,
    preserved,
    significant_signs,
)
from campaign.studies.levels import Level


@dataclass(frozen=True)
class SignificanceRow:
    study: str
    strategy: str | None
    level: str
    trial: int
    measure: str
    kept: int
    lost: int
    invented: int
    reversed: int
    precision: float
    recall: float
    discriminative_power: float


class Survival:
    def __init__(
        self, criterion: Criterion, targets: Sequence[Measure], final: Floats, seed: int
    ) -> None:
        """`final` is (measures, runs, topics). An estimator is held against its target."""
        self._criterion, self._seed = criterion, seed
        self._final = list(map(self._signs, targets, final, strict=True))
        self.power = list(map(discriminative_power, self._final))

    def at(
        self, level: Level, measures: Sequence[Measure], by_topic: Floats
    ) -> list[SignificanceRow]:
        rows = []
        for measure, values, final in zip(measures, by_topic, self._final, strict=True):
            signs = self._signs(measure, values)
            fate = preserved(final, signs)
            rows.append(
                SignificanceRow(
                    *(level.study, level.strategy, level.label, level.trial, measure.name),
                    *(fate.kept, fate.lost, fate.invented, fate.reversed),
                    *(fate.precision, fate.recall, discriminative_power(signs)),
                )
            )
        return rows

    def _signs(self, measure: Measure, by_topic: Floats) -> Signs:
        return significant_signs(
            measure.additive(scored_topics(by_topic)), self._criterion, self._seed
        )
