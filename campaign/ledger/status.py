"""Where a ledger's judging stands, for the organiser."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from campaign.core.arrays import reduce_segments
from campaign.formats.ledger import read_holds
from campaign.judging.agreement import Agreement, agreement
from campaign.judging.assessed import Assessed
from campaign.judging.cost import Cost, Meter, Unit
from campaign.judging.loop import JudgingLoop
from campaign.judging.usage import Usage
from campaign.judging.withdrawal import Batch, batches
from campaign.ledger.assessor_status import (
    AssessorStatus,
    ModelStatus,
    assessor_statuses,
    model_statuses,
)
from campaign.ledger.live import LiveTrack
from campaign.ledger.work_left import WorkLeft, finish_date, work_left
from campaign.track.ledger_labels import LedgerLabels, team_size
from campaign.track.progress import LedgerProgress

# A test that a whole crowd takes would otherwise give a κ for every two of its members.
_MOST_PAIRED = 30


@dataclass(frozen=True)
class TopicStatus:
    topic: str
    title: str
    pool: int
    judgments: int
    to_do: int
    relevant: int
    hours: float
    judged: int
    """The pairs of the pool that have an answer."""


@dataclass(frozen=True)
class Dispute:
    topic: str
    docid: str
    grades: dict[str, float | None]


@dataclass(frozen=True)
class Spend:
    unit: Unit
    spent: float
    budget: float


@dataclass(frozen=True)
class Status:
    track: str
    progress: LedgerProgress
    cost: Cost
    currency: str | None
    spend: list[Spend]
    seconds_per_judgment: float
    """The mean of those that were timed, or else the tariff's."""
    remaining: Cost
    finish: str | None
    """A date, if everyone works the tariff's hours from today. None when nothing is to come."""
    agreement: Agreement
    topics: list[TopicStatus]
    assessors: list[AssessorStatus]
    disputes: list[Dispute]
    state: str
    """As `LedgerProgress.state`."""
    overhead: Cost
    """Topic development and training: the part of `cost` that is under no assessor's name."""
    busiest: str | None
    """Whose work decides the finish date, when others will be done before them."""
    models: list[ModelStatus]
    imports: list[Batch]
    withdrawals: list[Batch]


def status_of(track: LiveTrack, today: date | None = None) -> Status:
    dispatcher, log, labels = track.dispatcher, track.worklog, LedgerLabels.of(track.worklog)
    loop, today = _loop(track, labels), today or date.today()
    made, meter = labels.judgments(loop), loop.meter
    assessed, judgments = labels.assessed(loop), made.take(~made.adjudication)
    on_sheets = Counter(
        each.assessor for each in track.open_holds(read_holds(track.path), time.time())
    )
    left, pace = work_left(track, on_sheets), dispatcher.expenses.pace
    progress = LedgerProgress.of(dispatcher, left.team)
    # `cost.team` may say that fewer people work at a time than the ledger knows of.
    longest = max(left.longest, progress.to_do / (meter.tariff.team or left.team))
    finish = finish_date(longest * float(pace.seconds) / 3600, meter.tariff, today)
    remaining = meter.price(_usage_to_come(track, meter, left, progress), overhead=0)
    if progress.to_do:
        remaining = replace(remaining, calendar_days=(finish - today).days + 1)
    return Status(
        track=track.spec.track.name,
        progress=progress,
        cost=meter.price(assessed.total),
        currency=meter.tariff.currency,
        spend=list(_spend(track, meter, assessed.total)),
        seconds_per_judgment=float(pace.seconds),
        remaining=remaining,
        finish=finish.isoformat() if progress.to_do else None,
        agreement=agreement(
            judgments.pair, judgments.assessor, judgments.grade, loop.threshold, _MOST_PAIRED
        ),
        topics=list(_topics(track, loop, assessed)),
        assessors=list(assessor_statuses(track, labels, loop, made, left, on_sheets)),
        disputes=[
            Dispute(log.topics[key[0]], key[1], grades_of(track, key))
            for key in map(dispatcher.keys.__getitem__, sorted(dispatcher.disputes))
        ],
        state=progress.state,
        overhead=meter.price(Usage.zeros()),
        busiest=_busiest(left) if longest == left.longest else None,
        models=list(model_statuses(track)),
        imports=batches(log, "import"),
        withdrawals=batches(log, "withdrawal"),
    )


def grades_of(track: LiveTrack, key: tuple[int, str]) -> dict[str, float | None]:
    records = (answer.record for answer in track.worklog.answers.get(key, {}).values())
    return {record.assessor: record.grade for record in records if record.kind == "opinion"}


def _loop(track: LiveTrack, labels: LedgerLabels) -> JudgingLoop:
    """The track's own, widened to any pair that was imported after it was made."""
    loop = track.dispatcher.loop
    table, words = loop.table, loop.meter.words
    if (table.locate(labels.table) < 0).any():
        table = table.union(labels.table)
        words = None if words is None else np.append(words, words.mean())[loop.table.locate(table)]
    team = team_size(track.spec.track, track.worklog)
    return replace(loop, table=table, meter=replace(loop.meter, assessors=team, words=words))


def _usage_to_come(
    track: LiveTrack, meter: Meter, left: WorkLeft, progress: LedgerProgress
) -> Usage:
    """With each person's share at their own rates."""
    pace = track.dispatcher.expenses.pace
    usage = pace * progress.to_do
    # Where the budget sets `to_do`, it does so at the mean rate, and the price must match that.
    if any(meter.rates) and not progress.beyond_budget:
        people = np.array([track.worklog.names[name] for name in left.by_name])
        shares = pace[None] * np.array(list(left.by_name.values()))
        usage.extra_pay = meter.extra_pay(people, shares.judgments, shares.seconds).sum()
    return usage


def _spend(track: LiveTrack, meter: Meter, usage: Usage) -> Iterator[Spend]:
    if budget := track.spec.track.pool.budget:
        scale = 1 if budget.per == "track" else len(track.topics)
        for unit, most in budget.limits.items():
            yield Spend(unit, float(meter.amount(unit, usage)), most * scale)


def _topics(track: LiveTrack, loop: JudgingLoop, assessed: Assessed) -> Iterator[TopicStatus]:
    dispatcher, log = track.dispatcher, track.worklog
    pool = np.bincount([topic for topic, _ in dispatcher.keys], minlength=len(log.topics))
    relevant = loop.table.per_topic(assessed.qrels.grade >= loop.threshold)
    seconds = reduce_segments(np.add, assessed.usage.seconds, loop.table.offsets)
    to_do = dispatcher.remaining.to_do()
    for at, topic in enumerate(track.topics):
        counts = int(pool[at]), log.judgments[at], int(to_do[at]), int(relevant[at])
        judged = len(dispatcher.queue.labels[at])
        yield TopicStatus(topic.id, topic.title, *counts, float(seconds[at]) / 3600, judged)


def _busiest(left: WorkLeft) -> str | None:
    shares = sorted([*left.by_name.values(), *left.unnamed])
    if len(shares) < 2 or shares[-1] <= shares[-2] + 1:  # an even split may differ by one
        return None
    return next((name for name, share in left.by_name.items() if share == left.longest), None)
