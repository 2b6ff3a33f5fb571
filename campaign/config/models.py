"""The settings of a campaign."""

import re
from collections import Counter
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from campaign.core.choices import Compat, Invalid, Order
from campaign.core.qrels import MAX_GRADE
from campaign.core.settings import Amount, Count, OneOrMore, Positive, Settings, Share
from campaign.formats.runs import check_id_pattern
from campaign.participants.field import Synthetic
from campaign.scoring.names import DEFAULT_MEASURES, parse_measure

Grade = Annotated[int, Field(ge=-MAX_GRADE, le=MAX_GRADE)]
Percent = Annotated[Decimal, Field(gt=0, le=100, decimal_places=6)]


def _measure(name: str) -> str:
    parse_measure(name)
    return name


MeasureName = Annotated[str, AfterValidator(_measure)]


def _folder_name(name: str) -> str:
    taken = re.fullmatch(r"(?i)(report|results|manifest)\.\w+", name)
    if taken or not re.fullmatch(r"\w[\w .,+()-]{0,99}(?<![ .])", name):
        raise ValueError("it names the track's folder. Use letters, digits, spaces, `-` and `_`.")
    return name


def _refuse_repeats(what: str, names: list[str]) -> None:
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            raise ValueError(f"{count} {what} are named `{name}`. Give each its own `name`.")


class Runs(Settings):
    files: OneOrMore[str] = []
    table: str | None = None
    synthetic: Synthetic | None = None
    invalid: Invalid = Invalid.FAIL
    order: Order = Order.SCORE
    max_documents: Count | None = None
    id_pattern: Annotated[str, AfterValidator(check_id_pattern)] | None = None

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"files": given} if isinstance(given, str | list) else given

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        real = bool(self.files or self.table)
        if not real and self.synthetic is None:
            raise ValueError("there are no runs. Give `files`, `table` or `synthetic`.")
        if real and self.synthetic is not None:
            raise ValueError("synthetic and real runs share no documents. Give each kind a track.")
        return self


class Numbering(Settings):
    topics: Literal["id", "position"] = "id"


class Relevance(Settings):
    threshold: Annotated[int, Field(ge=1, le=MAX_GRADE)] = 1
    gains: dict[
        Annotated[int, Field(ge=0, le=MAX_GRADE)], Annotated[float, Field(ge=0, le=1e9)]
    ] = {}
    map: dict[Grade, Grade] = {}


class PoolSettings(Settings):
    strategy: Literal["depth"] = "depth"
    depth: Count | None = None
    runs_per_group: Count | None = None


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
        _refuse_repeats("assessors", [assessor.name for assessor in self.assessors])
        return self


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


class Track(Settings):
    name: Annotated[str, AfterValidator(_folder_name)] = "main"
    topics: str | None = None
    numbering: Numbering = Field(default_factory=Numbering)
    runs: Runs
    exclude_topics: OneOrMore[str] = []
    compat: Compat | None = None
    relevance: Relevance = Field(default_factory=Relevance)
    pool: PoolSettings = Field(default_factory=PoolSettings)
    judging: Judging = Field(default_factory=Judging)
    measures: Annotated[OneOrMore[MeasureName], Field(min_length=1)] = list(DEFAULT_MEASURES)
    studies: Studies = Field(
        default_factory=lambda: Studies.model_validate(["depth", "reduction", "leave_out"])
    )

    @model_validator(mode="after")
    def _own_truth(self) -> Self:
        if self.runs.synthetic and (self.judging.truth or self.judging.recorded):
            raise ValueError("synthetic runs bring their own truth. Remove `truth` and `recorded`.")
        return self


class Campaign(Settings):
    name: str = "campaign"
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    tracks: Annotated[OneOrMore[Track], Field(min_length=1, max_length=1000)]

    @model_validator(mode="after")
    def _distinct_tracks(self) -> Self:
        _refuse_repeats("tracks", [track.name for track in self.tracks])
        return self
