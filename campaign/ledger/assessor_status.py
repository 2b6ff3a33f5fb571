"""Each person's part in a ledger, and each model's."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from campaign.core.judge import Judgments
from campaign.core.qrels import UNJUDGED
from campaign.core.records import ANSWERS
from campaign.judging.agreement import positions_by_value
from campaign.judging.cost import Meter
from campaign.judging.loop import JudgingLoop
from campaign.judging.usage import Usage
from campaign.judging.worklog import Worklog
from campaign.ledger.flags import Comparison, Flag, Opinions, comparisons, flags_of
from campaign.ledger.live import LiveTrack
from campaign.ledger.work_left import WorkLeft
from campaign.track.ledger_labels import LedgerLabels


@dataclass(frozen=True)
class AssessorStatus:
    assessor: str
    judgments: int
    """Those that stand, rulings among them."""
    cannot_judge: int
    hours: float
    median_seconds: float | None
    latest: str | None
    model_labelled: bool
    """Always false, as models are listed apart. It is kept for programs that read the JSON."""
    adjudicator: bool
    to_do: int
    on_sheets: int
    pay: float | None
    """At their own rates, with any platform's fee."""
    grades: dict[int, int]
    """How often they gave each."""
    agreement: Comparison
    stale: int
    withdrawn: int
    """Their judgments that are paid for and no longer count."""
    flags: list[Flag]


@dataclass(frozen=True)
class ModelStatus:
    model: str
    labels: int
    tokens: float
    cost: float | None


def assessor_statuses(
    track: LiveTrack,
    labels: LedgerLabels,
    loop: JudgingLoop,
    made: Judgments,
    left: WorkLeft,
    on_sheets: Mapping[str, int],
) -> Iterator[AssessorStatus]:
    """`made` are the labels' judgments on the loop's table."""
    log, meter = track.worklog, loop.meter
    given = (answer.record.grade for pair in log.answers.values() for answer in pair.values())
    grade = np.array([UNJUDGED if each is None else each for each in given], np.int64)
    seconds = np.where(labels.logged.untimed, 0, made.seconds)
    columns = made.pair, loop.table.topic[made.pair], made.assessor, grade
    pair, topic, assessor, judgment = (column[~made.adjudication] for column in columns)
    judgments = Opinions(pair, topic, assessor, judgment, seconds[~made.adjudication])
    compared, flags = comparisons(judgments), flags_of(judgments, float(meter.usual().seconds))
    names = list(dict.fromkeys([*log.names, *on_sheets]))
    usage, rows = _usage(log, meter, made, len(names)), dict(positions_by_value(made.assessor))
    pay = meter.amount("money", usage, overhead=0).tolist()
    late = (each for each in log.records if each.stale and each.kind in ANSWERS)
    stale = Counter(each.assessor for each in late if each.origin != "model")
    for at, name in enumerate(names):
        own, trail = rows.get(at, np.zeros(0, np.int64)), log.trails.get(name)
        timed, counts = seconds[own][seconds[own] > 0], Counter(grade[own].tolist())
        yield AssessorStatus(
            assessor=name,
            judgments=len(own),
            cannot_judge=sum(count for each, count in counts.items() if each < 0),
            hours=float(usage.seconds[at]) / 3600,
            median_seconds=float(np.median(timed)) if len(timed) else None,
            latest=log.answers[next(reversed(trail))][name].record.time if trail else None,
            model_labelled=False,
            adjudicator=track.dispatcher.adjudicates(name),
            to_do=left.by_name.get(name, 0),
            on_sheets=on_sheets.get(name, 0),
            pay=pay[at] if meter.tariff.has_prices else None,
            grades={
                each: counts[each]
                for each in sorted({*track.settings.grades, *counts})
                if each >= 0
            },
            agreement=compared.get(at, Comparison()),
            stale=stale[name],
            withdrawn=sum(work.judgments for work in log.work_of.get(name, {}).values()) - len(own),
            flags=flags.get(at, []),
        )


def model_statuses(track: LiveTrack) -> Iterator[ModelStatus]:
    """The ledger's by name, and the config's files of labels under the files' names."""
    answers = (each for pair in track.worklog.model_labels.values() for each in pair.values())
    counts = Counter(each.record.assessor for each in answers if each.record.grade is not None)
    counts.update(track.model_label_files)
    tokens = float(track.dispatcher.loop.meter.usual().tokens)
    rate = track.settings.cost.per_million_tokens
    for name, count in counts.items():
        cost = None if rate is None else tokens * count * rate / 1e6
        yield ModelStatus(name, count, tokens * count, cost)


def _usage(log: Worklog, meter: Meter, made: Judgments, people: int) -> Usage:
    """(people,): the parts of the track's spend, so that they add up to it."""
    usage = meter.usage(made).map(lambda row: np.bincount(made.assessor, row, people))
    for (name, _), work in log.sunk().items():
        at = log.names[name]
        usage[at] += meter.usage_of(at, *vars(work).values())
    return usage
