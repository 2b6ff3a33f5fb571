"""Where a ledger's judging stands, for the organiser."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from campaign.core.arrays import Floats, reduce_segments
from campaign.core.judge import Judgments
from campaign.judging.agreement import Agreement, agreement
from campaign.judging.cost import SECONDS, Cost, Meter, Unit
from campaign.judging.loop import Desk
from campaign.pipeline.ledger_labels import LedgerLabels, team_size
from campaign.pipeline.live import LiveTrack
from campaign.pipeline.progress import LedgerProgress


@dataclass(frozen=True)
class TopicStatus:
    topic: str
    title: str
    pool: int
    judgments: int
    to_do: int
    relevant: int
    hours: float


@dataclass(frozen=True)
class AssessorStatus:
    assessor: str
    judgments: int
    cannot_judge: int
    hours: float
    median_seconds: float | None
    latest: str | None
    model_labelled: bool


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
    """A date, if the team works the tariff's hours from today."""
    agreement: Agreement
    topics: list[TopicStatus]
    assessors: list[AssessorStatus]
    disputes: list[Dispute]


def status_of(track: LiveTrack, today: date | None = None) -> Status:
    dispatcher, log, labels = track.dispatcher, track.worklog, LedgerLabels.of(track.worklog)
    desk = _desk(track, labels)
    made, meter = labels.judgments(desk), desk.meter
    assessed, opinions = labels.assessed(desk), made.take(~made.ruling)
    progress, to_do = LedgerProgress.of(dispatcher, meter.assessors), dispatcher.to_do()
    usual = dispatcher.pace
    remaining = meter.price(usual * progress.to_do, overhead=0)
    finish = (today or date.today()) + timedelta(min(max(remaining.calendar_days - 1, 0), 10**6))
    relevant = desk.table.per_topic(assessed.qrels.grade >= desk.threshold)
    hours = reduce_segments(np.add, assessed.usage[SECONDS], desk.table.offsets) / 3600
    pool = np.bincount([topic for topic, _ in dispatcher.keys], minlength=len(log.topics))
    columns = zip(pool.tolist(), log.judgments, to_do.tolist(), relevant.tolist(), strict=True)
    return Status(
        track.reader.track.name,
        progress,
        meter.price(assessed.total),
        meter.tariff.currency,
        list(_spend(track, meter, assessed.total)),
        float(usual[SECONDS]),
        remaining,
        finish.isoformat() if progress.to_do else None,
        agreement(opinions.pair, opinions.assessor, opinions.grade, desk.threshold),
        [
            TopicStatus(topic.id, topic.title, *counts, spent)
            for topic, counts, spent in zip(track.topics, columns, hours.tolist(), strict=True)
        ],
        list(_assessors(track, labels, made)),
        [
            Dispute(log.topics[key[0]], key[1], grades_of(track, key))
            for key in map(dispatcher.keys.__getitem__, sorted(dispatcher.disputes))
        ],
    )


def grades_of(track: LiveTrack, key: tuple[int, str]) -> dict[str, float | None]:
    records = (answer.record for answer in track.worklog.answers.get(key, {}).values())
    return {record.assessor: record.grade for record in records if record.kind == "opinion"}


def _desk(track: LiveTrack, labels: LedgerLabels) -> Desk:
    """The track's own, widened to any pair that was imported after it was made."""
    desk = track.dispatcher.desk
    table, words = desk.table, desk.meter.words
    if (table.locate(labels.table) < 0).any():
        table = table.union(labels.table)
        words = None if words is None else np.append(words, words.mean())[desk.table.locate(table)]
    team = team_size(track.reader.track, track.worklog)
    return replace(desk, table=table, meter=replace(desk.meter, assessors=team, words=words))


def _spend(track: LiveTrack, meter: Meter, usage: Floats) -> Iterator[Spend]:
    if budget := track.reader.track.pool.budget:
        scale = 1 if budget.per == "track" else len(track.topics)
        for unit, most in budget.limits.items():
            yield Spend(unit, float(meter.amount(unit, usage)), most * scale)


def _assessors(track: LiveTrack, labels: LedgerLabels, made: Judgments) -> Iterator[AssessorStatus]:
    log, meter = track.worklog, track.dispatcher.desk.meter
    for name, at in log.names.items():
        own, trail = made.assessor == at, log.trails.get(name)
        timed = made.seconds[own & ~labels.logged.untimed & (made.seconds > 0)]
        latest = log.answers[next(reversed(trail))][name].record if trail else None
        yield AssessorStatus(
            name,
            int(own.sum()),
            int((own & (made.grade < 0) & ~made.ruling).sum()),
            sum(
                meter.usage_of(at, *vars(work).values())[SECONDS]
                for work in log.work_of[name].values()
            )
            / 3600,
            float(np.median(timed)) if len(timed) else None,
            latest.time if latest else None,
            latest is not None and latest.origin == "model",
        )
