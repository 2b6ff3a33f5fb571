"""Where a track's judgments come from, and what they cost."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from campaign.core.settings import Amount, OneOrMore, Positive, Settings, Share, refuse_repeats


class AssessorSettings(Settings):
    name: str = "assessor"
    model: Literal["perfect", "flip"] = "perfect"
    miss: Share = 0
    false_alarm: Share = 0

    @classmethod
    def expand(cls, given: Any) -> Any:
        has_rates = isinstance(given, dict) and given.keys() & {"miss", "false_alarm"}
        return {"model": "flip", **given} if has_rates else given

    @model_validator(mode="after")
    def _rates_fit_the_model(self) -> Self:
        if self.model == "perfect" and (self.miss or self.false_alarm):
            raise ValueError("a perfect assessor makes no errors. Set `model: flip`.")
        return self


class CostSettings(Settings):
    seconds_per_judgment: Positive = 30
    hourly_rate: Amount | None = None
    hours_per_day: Annotated[float, Field(ge=0.01, le=24)] = 7


class Judging(Settings):
    truth: str | None = None
    complete: bool | None = None
    recorded: str | None = None
    assessors: Annotated[OneOrMore[AssessorSettings], Field(min_length=1)] = Field(
        default_factory=lambda: [AssessorSettings()]
    )
    cost: CostSettings = Field(default_factory=CostSettings)

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.truth and self.recorded:
            raise ValueError("`truth` and `recorded` are both given. Keep one.")
        if self.recorded and (self.complete or any(a.model != "perfect" for a in self.assessors)):
            raise ValueError(
                "recorded judgments are used as they are. "
                "For `complete` or erring assessors, give the file as `truth`."
            )
        refuse_repeats("assessors", [assessor.name for assessor in self.assessors])
        return self
