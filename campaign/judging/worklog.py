"""Where a ledger's records leave things: each assessor's standing answer to each pair."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask
from campaign.core.judge import Judgments
from campaign.core.pairs import Pairs
from campaign.core.qrels import UNJUDGED
from campaign.core.records import Record
from campaign.core.strings import Strings
from campaign.core.topics import match_topics, sorted_topics
from campaign.judging.cost import Meter

Key = tuple[int, str]
"""A topic's position in the track, and a document id."""


class Answer(NamedTuple):
    record: Record
    """The latest, which stands."""
    seconds: float
    """Over all of the assessor's records of the pair."""
    untimed: bool
    """A person gave it without a time, so it is priced at the tariff's."""
    first: int
    last: int
    """The numbers of its first and latest records."""


@dataclass(frozen=True, eq=False)
class Logged:
    """Standing answers as the judgments that a simulation would have made."""

    judgments: Judgments
    untimed: Mask
    number: Ints
    """Sorts them in the order made."""

    def priced(self, pair: Ints, meter: Meter) -> Judgments:
        """`pair` numbers the pairs as the meter's table does."""
        made = replace(self.judgments, pair=pair[self.judgments.pair])
        usual = meter.expected_seconds(made.pair, made.ruling)
        return replace(made, seconds=made.seconds + usual * self.untimed)


class Worklog:
    """A correction replaces a grade and adds its time, so a judgment is never counted twice."""

    def __init__(
        self, topics: tuple[str, ...], names: Iterable[str] = (), grade_map: Mapping[int, int] = {}
    ) -> None:
        self.topics, self._grade_map = topics, grade_map
        self.names = {name: at for at, name in enumerate(names)}
        self.answers: dict[Key, dict[str, Answer]] = {}
        self.trails: dict[str, dict[Key, None]] = {}
        """Each assessor's standing answers, the latest last."""
        self.records = 0
        self.strays: Counter[str] = Counter()
        """Records of topics that the track does not have."""
        self.judgments, self.untimed = [0] * len(topics), [0] * len(topics)
        self.seconds = [0.0] * len(topics)
        self._undone: dict[tuple[Key, str], float] = {}
        self._positions: dict[str, int] = {}

    def position(self, topic: str) -> int:
        """-1 for a topic that the track does not have."""
        if topic not in self._positions:
            self._positions[topic] = match_topics([topic], self.topics)[0]
        return self._positions[topic]

    def add(self, records: Iterable[Record]) -> list[Key]:
        """The pairs that they touch."""
        touched: dict[Key, None] = {}
        for record in records:
            self.records += 1
            if (topic := self.position(record.topic)) < 0:
                self.strays[record.topic] += 1
                continue
            touched[key := (topic, record.docid)] = None
            self._apply(key, record)
        return list(touched)

    def _apply(self, key: Key, record: Record) -> None:
        who, topic, seconds = record.assessor, key[0], record.seconds or 0.0
        self.names.setdefault(who, len(self.names))
        answers, trail = self.answers.setdefault(key, {}), self.trails.setdefault(who, {})
        self.seconds[topic] += seconds
        if old := answers.get(who):
            seconds += old.seconds
            self.judgments[topic] -= 1
            self.untimed[topic] -= old.untimed
            del trail[key]
        elif self._undone:
            seconds += self._undone.pop((key, who), 0)
        if record.kind == "undo":
            self._undone[key, who] = seconds
            answers.pop(who, None)
            if not answers:
                del self.answers[key]
            return
        untimed = old.untimed if old else record.seconds is None and record.origin != "model"
        first = old.first if old else self.records
        answers[who], trail[key] = Answer(record, seconds, untimed, first, self.records), None
        self.judgments[topic] += 1
        self.untimed[topic] += untimed

    def logged(self, keys: Collection[Key]) -> Logged:
        """A judgment's `pair` is its key's position in `keys`. Each key has an answer."""
        answers = [answer for key in keys for answer in self.answers[key].values()]
        pair = np.repeat(np.arange(len(keys)), [len(self.answers[key]) for key in keys])
        given = (answer.record.grade for answer in answers)
        mapped = self._grade_map
        grade = np.array([UNJUDGED if g is None else mapped.get(g, g) for g in given], np.int32)
        ruling = np.array([answer.record.kind == "ruling" for answer in answers], np.bool_)
        rulings = sorted(np.flatnonzero(ruling).tolist(), key=lambda row: answers[row].last)
        latest = {pair[row]: row for row in rulings}
        grade[[row for row in rulings if latest[pair[row]] != row]] = UNJUDGED  # overruled
        assessor = np.array([self.names[answer.record.assessor] for answer in answers], np.int64)
        seconds: Floats = np.array([answer.seconds for answer in answers], np.float64)
        return Logged(
            Judgments(pair, assessor, grade, seconds, ruling),
            np.array([answer.untimed for answer in answers], np.bool_),
            np.array([answer.first for answer in answers], np.int64),
        )

    def whole(self) -> tuple[Pairs, Ints, Logged]:
        """The table of answered pairs, each key's pair in it, and every standing answer."""
        table, pair = interned(self.topics, list(self.answers))
        logged = self.logged(self.answers)
        made = logged.judgments
        # Time spent on an answer that was undone is still owed: it joins the assessor's latest.
        owed = np.zeros(len(self.names))
        for (_, who), seconds in self._undone.items():
            owed[self.names[who]] += seconds
        for assessor in np.flatnonzero(owed) if len(made) else ():
            own = made.assessor == assessor
            made.seconds[(logged.number + own * self.records).argmax()] += owed[assessor]
        return table, pair, logged


def interned(topics: tuple[str, ...], keys: Sequence[Key]) -> tuple[Pairs, Ints]:
    topic = np.array([topic for topic, _ in keys], np.int64)
    return Pairs.intern(topics, topic, Strings.of(doc for _, doc in keys))


def standing(records: Sequence[Record]) -> list[Record]:
    """Each assessor's standing answer to each pair, with all the time that they spent on it."""
    worklog = Worklog(sorted_topics(record.topic for record in records))
    worklog.add(records)
    answers = (answer for pair in worklog.answers.values() for answer in pair.values())
    return [
        answer.record._replace(seconds=answer.seconds or answer.record.seconds)
        for answer in sorted(answers, key=lambda answer: answer.first)
    ]
