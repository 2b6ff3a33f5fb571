"""A study of how the ranking of the runs holds along a scale of levels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from campaign.core.problems import listing, quoted, refusal
from campaign.core.workers import Workers
from campaign.render.blocks import Block, with_interval
from campaign.render.figures import Figure
from campaign.studies.context import StudyContext, TrackFacts
from campaign.studies.findings import SAFE_TAU, Findings
from campaign.studies.levels.charts import Lines, tau_chart
from campaign.studies.levels.level import LevelScale
from campaign.studies.levels.results import LevelSummary
from campaign.studies.levels.tables import (
    Columns,
    cost_table,
    label,
    legend,
    level_table,
    score_columns,
)
from campaign.studies.levels.verdicts import Contest, SafeLevel, contest, safe_level, usable
from campaign.studies.study import Measured, Part, Study


@dataclass(frozen=True, eq=False)
class LevelFindings(Findings):
    """For each measure, the level down to which τ holds, with the table and chart that show it."""

    scale: LevelScale
    track: TrackFacts
    measured: Measured

    @cached_property
    def by_measure(self) -> Lines:
        return {measure: self.measured.levels(measure) for measure in self.track.scores.measures}

    @property
    def levels(self) -> list[LevelSummary]:
        """For the track's first measure."""
        return self.by_measure[self.track.scores.measures[0]]

    @cached_property
    def safe_levels(self) -> list[SafeLevel]:
        return [
            safe_level(self.measured.name, measure, self._usable(measure), self.scale)
            for measure in self.by_measure
        ]

    @cached_property
    def contest(self) -> Contest | None:
        of_map, of_bpref = self.track.name_of("map"), self.track.name_of("bpref")
        if not (of_map and of_bpref):
            return None
        samples = self.measured.results.tau_samples
        return contest(self._usable(of_map), self._usable(of_bpref), samples)

    def sentences(self) -> Iterator[str]:
        yield from self.safe_sentences()
        if found := self.contest:
            verdict = "neither MAP nor bpref is clearly steadier"
            if found.winner:
                verdict = f"{found.winner} keeps its ranking better"
            yield (
                f"{self.scale.condition}, {verdict}: bpref's τ less MAP's averages "
                f"{with_interval(found.lead, sign='+')} "
                f"over {self.scale.listed.format(listing(found.levels, 20))}."
            )

    def safe_sentences(self) -> Iterator[str]:
        condition = self.scale.condition
        if all(level.same_as_final for level in self.levels):
            yield f"{condition}, the qrels stay as they are at every level, so nothing is shown."
        else:
            yield f"{condition}, {'; '.join(map(self._phrase, self.safe_levels))}."

    def charts(self) -> Iterator[Figure]:
        yield tau_chart(self.track, self.scale.quantity, self.scale.axis, self.by_measure)

    def tables(self, *, brief: bool) -> Iterator[Block]:
        names = {self.scale.column: label}
        every = [level for levels in self.by_measure.values() for level in levels]
        yield cost_table(self.levels, names)
        yield level_table(
            every, {"Measure": lambda level: level.measure, **names}, self.score_columns()
        )
        yield legend(self.track, self.levels)

    def score_columns(self) -> Columns:
        return score_columns(self.track)

    def _usable(self, measure: str) -> list[LevelSummary]:
        return usable(self.by_measure[measure], higher_is_poorer=self.scale.higher_is_poorer)

    def _phrase(self, safe: SafeLevel) -> str:
        if safe.level is None:
            return f"{safe.measure} has no usable level"
        if safe.verdict == "not established":
            return f"{safe.measure} keeps τ at {SAFE_TAU} only at the fullest level tried"
        if safe.verdict == "not reached":
            return f"{safe.measure} does not keep τ at {SAFE_TAU}"
        reach, tau = self.scale.reach.format(safe.level.level), safe.level.tau_fullest
        return f"{safe.measure} keeps τ at {SAFE_TAU} {reach}, with {with_interval(tau)}"


class LevelStudy(Study):
    """A study that needs only its settings, its `scale` and `make_levels`."""

    part = Part.LEVELS
    scale: ClassVar[LevelScale]
    shown_by: ClassVar[type[LevelFindings]] = LevelFindings
    """A subclass, for a study with more to show."""

    def run(self, context: StudyContext, measured: Measured, workers: Workers) -> Findings:
        labels = dict.fromkeys(row.level for row in measured.rows)
        for text in labels:
            try:
                float(text)
            except ValueError:
                cause = f"the study {quoted(measured.name)} has a level called {quoted(text)}"
                raise refusal("plugin", cause, "Label each level with a number.") from None
        return self.shown_by(self.scale, context.track, measured) if labels else Findings()
