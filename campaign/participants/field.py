"""The settings of a synthetic field of runs."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from campaign.core.settings import Count, Settings, Share

MAX_ENTRIES = 200_000_000
Spread = Annotated[float, Field(ge=0, le=10)]
Shift = Annotated[float, Field(ge=-20, le=20)]


class Synthetic(Settings):
    topics: Annotated[int, Field(ge=1, le=100_000)] = 50
    groups: Annotated[int, Field(ge=1, le=10_000)] = 12
    runs: Annotated[int, Field(ge=1, le=10_000)] = 30
    length: Annotated[int, Field(ge=1, le=100_000)] = 1000
    documents: Annotated[int, Field(ge=10, le=10**15)] = 500_000
    relevant: Count = 90
    relevant_spread: Spread = 0.8
    highly_relevant: Share = 0.3
    difficulty: Shift = 1.5
    difficulty_spread: Spread = 0.8
    findability_spread: Spread = 1.4
    quality: Shift = 0.5
    quality_spread: Spread = 0.5
    noise: Spread = 1.2
    group_likeness: Share = 0.7

    @model_validator(mode="after")
    def _feasible(self) -> Self:
        if self.runs < self.groups:
            raise ValueError("there are fewer `runs` than `groups`. Give each group a run.")
        if self.documents < 2 * max(self.length, self.relevant):
            raise ValueError("`documents` is too few. Give at least twice `length` and `relevant`.")
        return self
