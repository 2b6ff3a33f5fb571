"""What a study is told of its track."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from campaign.core.arrays import Mask
from campaign.core.pool import Pool
from campaign.core.problems import counted
from campaign.core.qrels import Qrels
from campaign.core.runs import RunMetadata
from campaign.core.scores import Scores
from campaign.judging.assessed import Assessed
from campaign.judging.cost import Meter
from campaign.judging.limits import Budget
from campaign.judging.loop import Trace
from campaign.pooling.candidates import Candidates
from campaign.pooling.coverage import COVERED
from campaign.pooling.settings import StrategySettings
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import Scorer
from campaign.studies.contributions import Contributions
from campaign.studies.findings import FEW_RUNS, FEW_TOPICS
from campaign.studies.reference import References

SourceKind = Literal["recorded", "truth", "complete truth"]


@dataclass(frozen=True, eq=False)
class TrackFacts:
    """What findings are worded from. It holds no runs, so that findings may keep it."""

    run_metadata: tuple[RunMetadata, ...]
    measures: Sequence[Measure]
    scores: Scores
    source: SourceKind
    reference: str
    """The fullest labels there are, in words."""
    whole_pool: bool
    """Every pair to the pool's depth is to be judged."""
    pool_labelled: float
    """The share of the pool that the source has labels for."""
    pool_accounts_for: float
    """The share of the source's pairs that the pooled runs brought."""
    currency: str | None

    @property
    def covered(self) -> bool:
        """The labels cover the pool well enough to support findings."""
        return self.pool_labelled >= COVERED

    @property
    def thin(self) -> bool:
        """There are too few topics or runs for firm findings."""
        return len(self.scores.topics) < FEW_TOPICS or len(self.scores.runs) < FEW_RUNS

    def hedged(self, detail: str) -> str:
        return f"Thin evidence. {detail}" if self.thin else detail

    def name_of(self, measure: str) -> str | None:
        """The user's spelling of a measure, if the track has it."""
        return next((each.name for each in self.measures if each.is_plain(measure)), None)

    def money(self, amount: float) -> str:
        return f"{amount:,.2f} {self.currency or ''}".rstrip()

    def price(self, judgments: float, hours: float, amount: float | None) -> str:
        cost = "" if amount is None else f" at a cost of {self.money(amount)}"
        return f"{counted(round(judgments), 'judgment')} and {hours:,.1f} hours{cost}"


@dataclass(frozen=True, eq=False)
class StudyContext:
    """A judged track, as a study works on it. Every mask and qrels is over one table of pairs."""

    track: TrackFacts
    final: Assessed
    """The track's own qrels, with their cost."""
    truth: Qrels | None
    labelled: Mask
    """The pairs that the source has a label for."""
    pool: Pool
    """As deep as any study looks."""
    depth: int
    """Of the track's own pool."""
    contributions: Contributions
    scorer: Scorer
    references: References
    meter: Meter
    seed: int
    judge_to_depth: Callable[[int], Assessed]
    candidates: Callable[[Sequence[int]], Candidates]
    """What those runs offer to a strategy."""
    judge: Callable[[StrategySettings, Candidates, int, Budget], Trace]
    """Simulates one trial of a strategy."""

    @property
    def threshold(self) -> int:
        """The lowest relevant grade."""
        return self.scorer.conventions.threshold
