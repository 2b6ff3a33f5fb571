"""The significance study: which of the final qrels' significant differences survive at a level."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated

from pydantic import ConfigDict, Field

from campaign.core.arrays import Floats
from campaign.core.choices import Correction, SignificanceTest
from campaign.core.problems import Problem
from campaign.core.settings import Count
from campaign.core.workers import Workers
from campaign.render.blocks import Block, Paragraph, Table, decimal
from campaign.scoring.prels import scored_topics
from campaign.scoring.registry import Measure
from campaign.scoring.significance import (
    Criterion,
    Signs,
    discriminative_power,
    preserved,
    significant_signs,
)
from campaign.studies.context import StudyContext
from campaign.studies.findings import Findings, Stored, records_of
from campaign.studies.levels.level import Level, Observer
from campaign.studies.study import Measured, Part, Study

_FATES = "kept", "lost", "invented", "reversed"


class Significance(Study):
    """Applied at each level of the other studies."""

    model_config = ConfigDict(json_schema_extra=None)  # the schema shows the line above

    test: SignificanceTest = SignificanceTest.T
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    correction: Correction = Correction.HOLM
    trials: Count | None = None

    title = "Significant differences"
    part = Part.COMPARISONS
    always_stored = Stored(keys={"discriminative_power": None})

    def observer(self, context: StudyContext) -> Observer:
        return _Survival(Criterion(**self.model_dump()), context)

    def run(self, context: StudyContext, measured: Measured, workers: Workers) -> Findings:
        survival = measured.observer
        assert isinstance(survival, _Survival)
        powers = map(discriminative_power, survival.final)
        return SignificanceFindings(
            settings=self,
            power=dict(zip(context.track.scores.measures, powers, strict=True)),
            rows=measured.results.observed[measured.name],
            tabled={level.study for level in measured.results.levels},
            doubts=survival.doubts,
        )


@dataclass(frozen=True)
class SignificanceRow:
    """One trial of one level, for one measure: a line of significance.csv."""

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


class _Survival:
    """Tests every pair of runs at a level. An estimator is held against its target's result."""

    def __init__(self, criterion: Criterion, context: StudyContext) -> None:
        self._criterion, self._seed = criterion, context.seed
        self._measures, references = context.track.measures, context.references
        fewest = min(scored_topics(values).shape[1] for values in references.by_topic)
        self.doubts = criterion.problems(len(context.track.run_metadata), fewest)
        self.final = list(
            map(self._signs, references.targets, references.targets_by_topic, strict=True)
        )

    def __call__(self, level: Level, by_topic: Floats) -> Iterator[SignificanceRow]:
        for measure, values, final in zip(self._measures, by_topic, self.final, strict=True):
            signs = self._signs(measure, values)
            fate = preserved(final, signs)
            yield SignificanceRow(
                study=level.study,
                strategy=level.strategy,
                level=level.label,
                trial=level.trial,
                measure=measure.name,
                kept=fate.kept,
                lost=fate.lost,
                invented=fate.invented,
                reversed=fate.reversed,
                precision=fate.precision,
                recall=fate.recall,
                discriminative_power=discriminative_power(signs),
            )

    def _signs(self, measure: Measure, by_topic: Floats) -> Signs:
        additive = measure.additive(scored_topics(by_topic))
        return significant_signs(additive, self._criterion, self._seed)


@dataclass(frozen=True, eq=False)
class SignificanceFindings(Findings):
    """How many pairs of runs the test tells apart, and what each level does to them."""

    settings: Significance
    power: dict[str, float]
    """By measure: the share of the pairs of runs that differ under the final qrels."""
    rows: list[SignificanceRow]
    tabled: set[str]
    """The studies whose levels the report lists."""
    doubts: list[Problem]

    def sentences(self) -> Iterator[str]:
        shares = ", ".join(f"{power:.0%} on {measure}" for measure, power in self.power.items())
        test = f"the {self.settings.test} test at α = {self.settings.alpha:g}"
        yield f"Of all pairs of runs, {test} tells apart {shares}."

    def tables(self, *, brief: bool) -> Iterator[Block]:
        trials = defaultdict(list)
        for measure in list(self.power)[: 1 if brief else None]:
            for row in self.rows:
                if row.measure == measure and row.study in self.tabled:
                    trials[measure, row.strategy or row.study, row.level].append(row)
        if not trials:
            return
        rows = [
            [*key, *(decimal(fmean(getattr(row, fate) for row in same), 1) for fate in _FATES)]
            for key, same in trials.items()
        ]
        yield Table(["Measure", "Study", "Level", *map(str.title, _FATES)], rows, text_columns=3)
        yield Paragraph("Pairs of runs, against the final qrels. significance.csv has every trial.")

    def notices(self) -> list[Problem]:
        return self.doubts

    def stored(self) -> Stored:
        return Stored(
            tables={"significance": records_of(SignificanceRow, self.rows)},
            keys={"discriminative_power": self.power},
        )
