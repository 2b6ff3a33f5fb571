"""The studies that a track asks for."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field

from campaign.core.settings import Count, OneOrMore, Settings

Percent = Annotated[Decimal, Field(gt=0, le=100, decimal_places=6)]


class DepthStudy(Settings):
    depths: Annotated[OneOrMore[Count], Field(min_length=1, max_length=1000)] | None = None


class ReductionStudy(Settings):
    levels: Annotated[OneOrMore[Percent], Field(min_length=1, max_length=100)] = [
        Decimal(percent) for percent in (75, 50, 25, 10, 5)
    ]
    trials: Annotated[int, Field(ge=1, le=1000)] = 10


class LeaveOutStudy(Settings):
    by: Literal["group", "run"] = "group"


class Studies(Settings):
    depth: DepthStudy | None = None
    reduction: ReductionStudy | None = None
    leave_out: LeaveOutStudy | None = None

    @classmethod
    def expand(cls, given: Any) -> Any:
        """A study that is only named runs with its defaults."""
        if isinstance(given, list) and all(isinstance(name, str) for name in given):
            return {name: {} for name in given}
        if not isinstance(given, dict):
            return given
        switch: dict[str, object] = {"": {}, "true": {}, "false": None}
        return {name: switch.get(str(value).lower(), value) for name, value in given.items()}
