"""What scoring the levels measured."""

from dataclasses import dataclass
from typing import Any

from campaign.core.arrays import Floats
from campaign.core.interval import Interval


@dataclass(frozen=True)
class StudyRow:
    """One trial of one level, for one measure: a line of studies.csv."""

    study: str
    strategy: str | None
    level: str
    trial: int
    measure: str
    judgments: int
    relevant: int
    hours: float
    cost: float | None
    mean_score: float
    tau: float
    tau_map: float
    tau_truth: float | None
    tau_ap: float
    max_drop: int


@dataclass(frozen=True)
class LevelSummary:
    """One level for one measure, averaged over its trials."""

    study: str
    strategy: str | None
    level: str
    measure: str
    trials: int
    covered: bool
    same_as_final: bool
    judgments: float
    relevant: float
    hours: float
    cost: float | None
    mean_score: float
    tau: float
    tau_fullest: Interval
    """Against the fullest labels: all of the truth if there is one, else the final qrels."""
    tau_ap: float
    max_drop: int
    """The worst of any trial."""
    winner_changes: float
    """The share of trials in which the best run is not the final qrels' best."""
    score_error: float
    """The root mean square of the runs' errors, against the fullest labels."""
    relevant_share: float
    """Of the documents that the fullest labels call relevant, those that this level does too."""

    @property
    def number(self) -> float:
        return float(self.level)


@dataclass(frozen=True)
class LeftOut:
    """A pooled run's score with and without its own group's, or its own, unique pairs."""

    run: str
    group: str
    measure: str
    full: float
    left_out: float
    rank_full: int
    rank_left_out: int


@dataclass(frozen=True, eq=False)
class StudyResults:
    """The figures of every level of a track's studies."""

    rows: list[StudyRow]
    levels: list[LevelSummary]
    tau_samples: dict[LevelSummary, Floats]
    scores: dict[LevelSummary, Floats]
    """Each run's score, averaged over the trials."""
    left_out: list[LeftOut]
    left_out_change: dict[str, Interval]
    """By measure: the mean of left-out less full score."""
    observed: dict[str, list[Any]]
    """By study: what its observer kept of every level."""

    def levels_of(
        self, study: str, measure: str, strategy: str | None = None
    ) -> list[LevelSummary]:
        return [
            each
            for each in self.levels
            if (each.study, each.measure) == (study, measure) and strategy in (None, each.strategy)
        ]
