"""The settings of a campaign."""

import re
from collections.abc import Callable
from os.path import normpath
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_serializer, field_validator, model_validator

from campaign.config.judging import Judging
from campaign.config.pool import PoolSettings
from campaign.config.runs import Numbering, Runs
from campaign.config.studies import Studies, default_studies
from campaign.core.choices import Compat
from campaign.core.plugins import Resolved, function_name
from campaign.core.qrels import MAX_GRADE
from campaign.core.settings import OneOrMore, Settings, refuse_repeats, user_functions
from campaign.scoring.names import DEFAULT_MEASURES, resolve_measure

Seed = Annotated[int, Field(ge=0, lt=2**63)]
Grade = Annotated[int, Field(ge=-MAX_GRADE, le=MAX_GRADE)]
MeasureName = Annotated[str, AfterValidator(resolve_measure)]


def _has_function(measure: object) -> bool:
    return callable(measure) or isinstance(measure, Resolved)


def _with_function_names(value: object) -> object:
    if isinstance(value, dict):
        return {key: _with_function_names(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_function_names, value))
    return function_name(value) if callable(value) else value


def _folder_name(name: str) -> str:
    taken = re.fullmatch(r"(?i)(report|results|manifest)\.\w+", name)
    if taken or not re.fullmatch(r"\w[\w .,+()-]{0,99}(?<![ .])", name):
        raise ValueError("it names the track's folder. Use letters, digits, spaces, `-` and `_`.")
    return name


class Relevance(Settings):
    threshold: Annotated[int, Field(ge=1, le=MAX_GRADE)] = 1
    gains: dict[
        Annotated[int, Field(ge=0, le=MAX_GRADE)], Annotated[float, Field(ge=0, le=1e9)]
    ] = {}
    map: dict[Grade, Grade] = {}


class Track(Settings):
    name: Annotated[str, AfterValidator(_folder_name)] = "main"
    topics: str | None = None
    numbering: Numbering = Field(default_factory=Numbering)
    runs: Runs
    corpus: OneOrMore[str] = []
    exclude_topics: OneOrMore[str] = []
    compat: Compat | None = None
    relevance: Relevance = Field(default_factory=Relevance)
    pool: PoolSettings = Field(default_factory=PoolSettings)
    judging: Judging = Field(default_factory=Judging)
    measures: Annotated[OneOrMore[MeasureName], Field(min_length=1)] = Field(
        default=list(DEFAULT_MEASURES), validate_default=True
    )
    studies: Studies = Field(default_factory=default_studies)

    @field_validator("measures", mode="wrap")
    @classmethod
    def _with_functions(cls, given: Any, validated: Callable[[Any], list[str]]) -> list[str]:
        """A function may stand for a name. The others are validated as a config's are."""
        listed = given if isinstance(given, list | tuple) else [given]
        if not any(map(_has_function, listed)):
            return validated(given)
        return [resolve_measure(m) if _has_function(m) else validated([m])[0] for m in listed]

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.runs.synthetic and (self.judging.truth or self.judging.recorded):
            raise ValueError("synthetic runs bring their own truth. Remove `truth` and `recorded`.")
        if self.runs.synthetic and self.judging.model_labels:
            raise ValueError("synthetic runs have no documents to label. Remove `model_labels`.")
        if self.runs.synthetic and self.judging.ledger:
            raise ValueError("synthetic runs have no documents to judge. Remove `ledger`.")
        if self.judging.ledger and self.relevance.threshold > max(
            self.relevance.map.get(grade, grade) for grade in self.judging.grades
        ):
            raise ValueError("no grade reaches `relevance.threshold`. Set `judging.grades`.")
        if self.judging.recorded and not self.pool.is_whole:
            raise ValueError(
                "recorded judgments are used as they are. "
                "To try a strategy, a budget or a stopping rule, give the file as `truth`."
            )
        if self.pool.budget and self.pool.budget.money and not self.judging.people_cost.has_prices:
            raise ValueError("the budget is in money, but nothing has a price. Set `hourly_rate`.")
        user_functions(self)  # refuses two functions of one name
        return self


class Sweep(Settings):
    vary: dict[str, Annotated[OneOrMore[Any], Field(min_length=1)]] = {}
    """For a setting of the tracks, written as `pool.depth`, the values to try."""
    seeds: OneOrMore[Seed] = []

    @field_serializer("vary")
    def _written(self, vary: dict[str, list[Any]]) -> Any:
        return _with_function_names(vary)


class Campaign(Settings):
    name: str = "campaign"
    seed: Seed = 0
    sweep: Sweep | None = None
    tracks: Annotated[OneOrMore[Track], Field(min_length=1, max_length=1000)]

    @model_validator(mode="after")
    def _distinct_tracks(self) -> Self:
        refuse_repeats("tracks", [track.name for track in self.tracks])
        ledgers = [normpath(track.judging.ledger) for track in self.tracks if track.judging.ledger]
        if len(set(ledgers)) < len(ledgers):
            raise ValueError("two tracks have the same `ledger`. Give each its own.")
        return self
