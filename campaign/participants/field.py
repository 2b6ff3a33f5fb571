"""The settings of a synthetic field of runs. The defaults are fitted to TREC-8."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from campaign.core.settings import Count, Settings, Share

MAX_ENTRIES = 200_000_000
Spread = Annotated[float, Field(ge=0, le=10)]
Shift = Annotated[float, Field(ge=-20, le=20)]


class Synthetic(Settings):
    """Quality, difficulty and noise are in units of the natural log of a document's place."""

    topics: Annotated[int, Field(ge=1, le=100_000)] = 50
    groups: Annotated[int, Field(ge=1, le=10_000)] = 12
    runs: Annotated[int, Field(ge=1, le=10_000)] = 30
    pooled: Count | None = None
    length: Annotated[int, Field(ge=1, le=100_000)] = 1000
    documents: Annotated[int, Field(ge=10, le=10**15)] = 500_000
    candidates: Annotated[int, Field(ge=1, le=1_000_000)] | None = None

    relevant: Annotated[float, Field(ge=1, le=100_000)] = 116
    relevant_spread: Annotated[float, Field(ge=0, le=3)] = 1.42
    highly_relevant: Share = 0.3
    difficulty: Shift = 2.4
    difficulty_spread: Spread = 2
    findability_spread: Spread = 2.85
    crowding: Annotated[float, Field(ge=0, le=100_000)] = 1.5

    quality: Shift = 0.86
    quality_spread: Spread = 0.24
    topic_swing: Spread = 1.95
    noise: Annotated[float, Field(ge=0.01, le=10)] = 1.23
    noise_spread: Annotated[float, Field(ge=0, le=3)] = 0.95
    group_likeness: Share = 0.5
    family_likeness: Share = 0.2

    neural: Share = 0
    neural_advantage: Shift = 0.5
    manual: Share = 0.1
    manual_advantage: Shift = -1.4
    manual_reach: Share = 0.38
    tied: Share = 0.1
    short: Share = 0.02

    @model_validator(mode="after")
    def _feasible(self) -> Self:
        if self.runs < self.groups:
            raise ValueError("there are fewer `runs` than `groups`. Give each group a run.")
        if (self.pooled or 0) > self.runs:
            raise ValueError("`pooled` is more than `runs`. Lower it.")
        if self.documents < 2 * max(self.length, self.relevant):
            raise ValueError("`documents` is too few. Give at least twice `length` and `relevant`.")
        if (self.candidates or self.length) < self.length:
            raise ValueError("`candidates` is below `length`. Raise it.")
        if self.neural + self.manual > 1:
            raise ValueError("`neural` and `manual` add up to more than 1. Lower one.")
        if self.runs * self.nonrelevant > MAX_ENTRIES:
            raise ValueError(f"runs × candidates is over the limit of {MAX_ENTRIES:,}. Lower one.")
        return self

    @property
    def nonrelevant(self) -> int:
        """The non-relevant documents that a topic's runs choose from. No others are ever made."""
        return min(self.candidates or 10 * self.length, self.documents // 2)
