"""The result of a campaign."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from campaign.config.loading import Config
from campaign.config.models import Track
from campaign.core.problems import Problem
from campaign.core.qrels import Qrels
from campaign.core.runs import Entrant
from campaign.core.scores import Scores
from campaign.judging.cost import Cost
from campaign.pipeline.pool_choice import PoolChoice
from campaign.studies.findings import Findings
from campaign.studies.results import StudyResults


@dataclass(frozen=True)
class Effort:
    """The judging of one topic, or of a whole track."""

    pooled: int
    relevant: int
    unjudged: int
    cost: Cost


@dataclass(frozen=True, eq=False)
class TrackResult:
    settings: Track
    """With the depth and the study levels that were chosen."""
    entrants: tuple[Entrant, ...]
    titles: dict[str, str]
    source: Literal["recorded", "truth", "complete truth"]
    label_count: int
    """The judged pairs in the source."""
    pool: PoolChoice
    pool_labelled: float
    """The share of the pool that the source has labels for."""
    pool_accounts_for: float
    """The share of the final qrels that the pooled runs brought."""
    qrels: Qrels
    effort: Effort
    topic_effort: dict[str, Effort]
    scores: Scores
    studies: StudyResults
    findings: Findings
    notices: list[Problem]

    @property
    def name(self) -> str:
        return self.settings.name


@dataclass(frozen=True, eq=False)
class CampaignResult:
    config: Config
    tracks: list[TrackResult]
    input_hashes: dict[Path, str]
