"""What a study provides: its settings, its work and its place in the report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, ClassVar, Self

from pydantic import ConfigDict, Field

from campaign.core.settings import Settings
from campaign.core.workers import Workers
from campaign.studies.context import StudyContext
from campaign.studies.findings import Findings, Stored
from campaign.studies.levels.level import Level, Observer
from campaign.studies.levels.results import LevelSummary, StudyResults, StudyRow

Trials = Annotated[int, Field(ge=1, le=1000)]


class Part(IntEnum):
    """Where a study comes in the report. Within a part, the registry's order holds."""

    LEVELS = 1
    """How far τ holds as the judgments grow fewer or worse."""
    COMPARISONS = 2
    """Other findings about fewer judgments."""
    BIAS = 3


@dataclass(frozen=True, eq=False)
class Measured:
    """What scoring the levels gave, as one study sees it."""

    name: str
    """The study's, in the config and the tables."""
    results: StudyResults
    """Of every study's levels."""
    observer: Observer | None = None

    @property
    def rows(self) -> list[StudyRow]:
        return [row for row in self.results.rows if row.study == self.name]

    def levels(self, measure: str, strategy: str | None = None) -> list[LevelSummary]:
        return self.results.levels_of(self.name, measure, strategy)


def _without_description(schema: dict[str, Any]) -> None:
    """A study's docstring is for its programmers, and stays out of the config's schema."""
    schema.pop("description", None)


class Study(Settings):
    """A kind of study. Its fields are its settings in the config, and its methods do its work."""

    model_config = ConfigDict(json_schema_extra=_without_description)

    title: ClassVar[str]
    """The heading of its tables and charts."""
    method: ClassVar[str] = ""
    """What it does, for the report's Method section."""
    part: ClassVar[Part] = Part.BIAS
    by_default: ClassVar[bool] = False
    """It runs where a track has no `studies`."""
    always_stored: ClassVar[Stored] = Stored()
    """What an output folder holds for a built-in study that was not run."""

    def deepest_pool(self) -> int:
        """How deep it needs the runs pooled, if that may be deeper than the track's pool."""
        return 0

    def usual(self, context: StudyContext) -> Mapping[str, object]:
        """Values that suit this track, for settings that the config leaves at None."""
        return {}

    def make_levels(self, context: StudyContext) -> Iterable[Level]:
        """The views of the qrels under which every run is to be scored."""
        return ()

    def observer(self, context: StudyContext) -> Observer | None:
        """To see the topic scores at each level of every study, which are not kept."""
        return None

    def run(self, context: StudyContext, measured: Measured, workers: Workers) -> Findings:
        """The rest of its work, once the levels are scored."""
        raise NotImplementedError

    def with_usual(self, context: StudyContext) -> Self:
        usual = self.usual(context).items()
        return self.model_copy(update={k: v for k, v in usual if getattr(self, k) is None})


def in_report_order(studies: Mapping[str, Study]) -> dict[str, Study]:
    return dict(sorted(studies.items(), key=lambda entry: entry[1].part))
