"""The studies that a track asks for."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field

from campaign.config.pool import StrategySettings
from campaign.core.choices import Correction, SignificanceTest
from campaign.core.settings import Count, OneOrMore, Settings
from campaign.studies.noise import Errors

Percent = Annotated[Decimal, Field(gt=0, le=100, decimal_places=6)]


Rate = Annotated[Decimal, Field(ge=0, le=1, decimal_places=8)]
PerTopic = Annotated[Decimal, Field(ge=1, le=10**9, decimal_places=6)]
Trials = Annotated[int, Field(ge=1, le=1000)]


class DepthStudy(Settings):
    depths: Annotated[OneOrMore[Count], Field(min_length=1, max_length=1000)] | None = None


class ReductionStudy(Settings):
    levels: Annotated[OneOrMore[Percent], Field(min_length=1, max_length=100)] = [
        Decimal(percent) for percent in (75, 50, 25, 10, 5)
    ]
    trials: Trials = 10


class LeaveOutStudy(Settings):
    by: Literal["group", "run", "type"] = "group"


class StrategiesStudy(Settings):
    names: Annotated[OneOrMore[StrategySettings], Field(min_length=1, max_length=100)] = Field(
        default_factory=lambda: [StrategySettings(name=name) for name in ("take-n", "max-mean")]
    )
    budgets: Annotated[OneOrMore[PerTopic], Field(min_length=1, max_length=1000)] | None = None
    trials: Trials = 3


class NoiseStudy(Settings):
    rates: Annotated[OneOrMore[Rate], Field(min_length=1, max_length=100)] = [
        Decimal(rate) for rate in ("0.01", "0.02", "0.05", "0.1", "0.2")
    ]
    errors: Errors = "both"
    trials: Trials = 20


class GroupsStudy(Settings):
    counts: Annotated[OneOrMore[Count], Field(min_length=1, max_length=1000)] | None = None
    trials: Trials = 10


class BiasStudy(Settings):
    extrapolate_to: OneOrMore[Annotated[int, Field(ge=1, le=100_000)]] | None = None


class UnpooledStudy(Settings):
    cutoff: Annotated[int, Field(ge=1, le=100)] = 10
    samples: Annotated[int, Field(ge=10, le=10_000)] = 1000


class Significance(Settings):
    """Applied at each level of the other studies."""

    test: SignificanceTest = SignificanceTest.T
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    correction: Correction = Correction.HOLM
    trials: Count | None = None


class Studies(Settings):
    depth: DepthStudy | None = None
    reduction: ReductionStudy | None = None
    leave_out: LeaveOutStudy | None = None
    strategies: StrategiesStudy | None = None
    assessor_noise: NoiseStudy | None = None
    groups: GroupsStudy | None = None
    bias: BiasStudy | None = None
    unpooled: UnpooledStudy | None = None
    significance: Significance | None = None

    @classmethod
    def expand(cls, given: Any) -> Any:
        """A study that is only named runs with its defaults."""
        if isinstance(given, list) and all(isinstance(name, str) for name in given):
            return {name: {} for name in given}
        if not isinstance(given, dict):
            return given
        switch: dict[str, object] = {"": {}, "true": {}, "false": None}
        return {name: switch.get(str(value).lower(), value) for name, value in given.items()}
