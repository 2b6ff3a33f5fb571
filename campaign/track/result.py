"""The result of a campaign."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from campaign.config.loading import Config
from campaign.config.models import Track
from campaign.core.arrays import Floats
from campaign.core.interval import Interval
from campaign.core.judge import Judgments
from campaign.core.plugins import Plugin
from campaign.core.problems import Problem
from campaign.core.qrels import Qrels
from campaign.core.runs import RunMetadata
from campaign.core.scores import Scores
from campaign.judging.agreement import Agreement
from campaign.judging.cost import Cost
from campaign.studies.bias import Bias
from campaign.studies.expected import ExpectedScores
from campaign.studies.findings import Findings
from campaign.studies.results import StudyResults
from campaign.studies.unpooled import UnpooledRun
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
class TrackResult:
    settings: Track
    """With the depth and the study levels that were chosen."""
    run_metadata: tuple[RunMetadata, ...]
    titles: dict[str, str]
    source: Literal["recorded", "truth", "complete truth"]
    label_count: int
    """The judged pairs in the source."""
    pool: PoolChoice
    candidates: int
    """The pairs to that depth. A budget or a sample judges fewer."""
    pool_labelled: float
    """The share of the pool that the source has labels for."""
    pool_accounts_for: float
    """The share of the source's pairs that the pooled runs brought."""
    relevant_share: float
    """Of the source's relevant documents, those that the final qrels call relevant."""
    qrels: Qrels
    judgments: Judgments
    agreement: Agreement
    effort: Effort
    topic_effort: dict[str, Effort]
    scores: Scores
    intervals: list[list[Interval]]
    """By measure, then by run."""
    expected: list[ExpectedScores]
    discriminative_power: list[float] | None
    """By measure, if significance was asked for."""
    fullest_scores: Floats
    """(measures, runs): under all of the truth, if there is one."""
    overview: Overview
    studies: StudyResults
    bias: Bias | None
    unpooled: list[UnpooledRun] | None
    findings: Findings
    notices: list[Problem]
    progress: LedgerProgress | None = None
    """For a ledger, whose `source` is `recorded`."""
    model: ModelUse | None = None
    plugins: Sequence[Plugin] = ()

    @property
    def name(self) -> str:
        return self.settings.name


@dataclass(frozen=True, eq=False)
class CampaignResult:
    config: Config
    tracks: list[TrackResult]
    input_hashes: dict[Path, str]

    @property
    def plugins(self) -> Sequence[Plugin]:
        return self.tracks[0].plugins

    def with_plugins(self, plugins: Sequence[Plugin]) -> Self:
        return replace(self, tracks=[replace(track, plugins=plugins) for track in self.tracks])
