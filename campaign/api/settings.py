"""The keyword settings of `judge`, `study` and `plan`, as types. docs/config.md explains each."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypedDict

from campaign.api.data import AnyPath, Data
from campaign.api.scoring import Measures
from campaign.judging.merging import Merge

type OneOrMore[Item] = Item | Sequence[Item]
type Options = Mapping[str, object]
"""A group whose keys depend on what it names, as a strategy's or a study's do."""
type Strategy = str | Callable[..., object] | Options


class BudgetSettings(TypedDict, total=False):
    """The most that judging may use."""

    judgments: float | None
    hours: float | None
    money: float | None
    per: Literal["track", "topic", "average_topic"]


class StopSettings(TypedDict, total=False):
    """When the judging of a topic ends."""

    relevant: int | None
    nonrelevant_in_a_row: int | None
    density_below: float | None
    at_least: int


class PoolSettings(TypedDict, total=False):
    """A track's `pool`."""

    strategy: Strategy
    depth: int | None
    runs_per_group: int | None
    exclude_types: OneOrMore[str]
    budget: float | BudgetSettings | None
    stop: StopSettings | None


class PanelSettings(TypedDict, total=False):
    """Who judges a pair twice, and how the grades are merged."""

    overlap: float
    judges: int
    merge: Merge
    adjudicator: str | None


class CostSettings(TypedDict, total=False):
    """What judging takes in time and money."""

    seconds_per_judgment: float
    seconds_per_word: float
    time_spread: float
    adjudication_seconds: float | None
    topic_hours: float
    training_hours: float
    hourly_rate: float | None
    per_judgment: float | None
    per_million_tokens: float | None
    tokens_per_judgment: float
    tokens_per_word: float
    platform_fee: float
    currency: str | None
    hours_per_day: float
    days_per_week: int
    team: int | None
    times: AnyPath | None
    words_per_document: float | None


class JudgingSettings(TypedDict, total=False):
    """A track's `judging`, but for `truth` and `recorded`, which are arguments."""

    complete: bool | None
    ledger: AnyPath | None
    model_labels: OneOrMore[AnyPath]
    guidelines: AnyPath | None
    grades: Mapping[int, str]
    idle_seconds: float
    lease_minutes: float
    sheet_days: float
    assessors: OneOrMore[Options]
    panel: PanelSettings
    cost: CostSettings


class RelevanceSettings(TypedDict, total=False):
    """A track's `relevance`."""

    threshold: int
    gains: Mapping[int, float]
    map: Mapping[int, int]


class RunSettings(TypedDict, total=False):
    """A track's `runs`, but for the files, which are an argument."""

    synthetic: Mapping[str, float] | None
    baselines: OneOrMore[str | Options]
    invalid: Literal["fail", "skip", "repair"]
    order: Literal["score", "rank"]
    max_documents: int | None
    id_pattern: str | None


class NumberingSettings(TypedDict, total=False):
    """How a classic collection numbers its topics and documents."""

    topics: Literal["id", "position"]
    documents: Literal["id", "position"]


class TrackSettings(PoolSettings, JudgingSettings, RelevanceSettings, RunSettings, total=False):
    """The keys of a track, and directly those of its parts."""

    name: str
    topics: Data | None
    numbering: NumberingSettings
    corpus: OneOrMore[AnyPath]
    exclude_topics: OneOrMore[str | int]
    compat: Literal["trec_eval-9", "trec_eval-10"] | None
    relevance: RelevanceSettings
    pool: PoolSettings
    judging: JudgingSettings
    measures: Measures
    studies: Sequence[str] | Mapping[str, Options | bool]
