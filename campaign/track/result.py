"""The result of a campaign."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from campaign.config.loading import Config
from campaign.config.models import Track
from campaign.core.arrays import Floats
from campaign.core.interval import Interval
from campaign.core.judge import Judgments
from campaign.core.plugins import Plugin
from campaign.core.problems import Problem
from campaign.core.qrels import Qrels
from campaign.judging.agreement import Agreement
from campaign.judging.cost import Cost
from campaign.studies.context import TrackFacts
from campaign.studies.expected import ExpectedScores
from campaign.studies.findings import Findings
from campaign.studies.levels.results import StudyResults
from campaign.studies.levels.study import LevelFindings
from campaign.studies.study import Part
from campaign.track.model_labels import ModelUse
from campaign.track.overview import Overview
from campaign.track.pool_choice import PoolChoice
from campaign.track.progress import LedgerProgress


@dataclass(frozen=True)
class Effort:
    """The judging of one topic, or of a whole track."""

    pooled: int
    judged: int
    relevant: int
    unjudged: int
    """Paid for, but without a label."""
    cost: Cost

    @property
    def density(self) -> float:
        return self.relevant / max(self.judged, 1)


@dataclass(frozen=True, eq=False)
class TrackResult(TrackFacts):
    """A finished track: its judging, its scores and its studies."""

    settings: Track
    """With the depth and the study levels that were chosen."""
    titles: dict[str, str]
    pool: PoolChoice
    candidates: int
    """The pairs to that depth. A budget or a sample judges fewer."""
    relevant_share: float
    """Of the source's relevant documents, those that the final qrels call relevant."""
    qrels: Qrels
    judgments: Judgments
    agreement: Agreement
    effort: Effort
    topic_effort: dict[str, Effort]
    intervals: list[list[Interval]]
    """By measure, then by run."""
    expected: list[ExpectedScores]
    fullest_scores: Floats
    """(measures, runs): under all of the truth, if there is one."""
    overview: Overview
    studies: StudyResults
    findings: dict[str, Findings]
    """By study, in the report's order."""
    notices: list[Problem]
    progress: LedgerProgress | None = None
    """For a ledger, whose `source` is `recorded`."""
    model: ModelUse | None = None
    plugins: Sequence[Plugin] = ()

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def level_findings(self) -> list[LevelFindings]:
        return [found for found in self.findings.values() if isinstance(found, LevelFindings)]

    def findings_in(self, *parts: Part) -> list[Findings]:
        studies = self.settings.studies
        return [found for name, found in self.findings.items() if studies[name].part in parts]


@dataclass(frozen=True, eq=False)
class CampaignResult:
    """A campaign's finished tracks, with the hashes of the files that they read."""

    config: Config
    tracks: list[TrackResult]
    input_hashes: dict[Path, str]

    @property
    def plugins(self) -> Sequence[Plugin]:
        return self.tracks[0].plugins

    def with_plugins(self, plugins: Sequence[Plugin]) -> Self:
        return replace(self, tracks=[replace(track, plugins=plugins) for track in self.tracks])
