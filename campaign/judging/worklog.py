"""Where a ledger's records leave things: the answers that stand, and the work that was done."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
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
from campaign.judging.standing import Account, settled

Key = tuple[int, str]
"""A topic's position in the track, and a document id."""
Subject = tuple[int, str, str, bool]
"""Whose account of what: a key, an assessor's name, and whether that is a model."""

_NO_ACCOUNT = Account()
# Grades that come quicker than this were piped in, and say nothing of the pace.
_LEAST_SECONDS = 0.1


class Answer(NamedTuple):
    """An answer that stands."""

    record: Record
    seconds: float
    """Over all of the assessor's records of the pair."""
    untimed: bool
    """It came without a time, so it is priced at the tariff's."""
    first: int
    """The number of the assessor's first answer to the pair."""
    number: int


@dataclass
class Work:
    """What people have done and are paid for, whether or not it still counts in the qrels."""

    judgments: int = 0
    seconds: float = 0
    untimed: int = 0
    """The judgments that came without their seconds."""
    untimed_adjudications: int = 0
    """Those of them that are adjudications, for which the tariff may allow another time."""

    def add(self, account: Account, sign: int = 1) -> None:
        self.judgments += sign * account.paid
        self.seconds += sign * account.seconds
        self.untimed += sign * account.untimed
        self.untimed_adjudications += sign * account.untimed_adjudication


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
        usual = meter.expected_seconds(made.pair, made.adjudication)
        return replace(made, seconds=made.seconds + usual * self.untimed)


class Worklog:
    """A ledger's answers and work, updated record by record. `standing.py` has the rules."""

    def __init__(
        self, topics: tuple[str, ...], names: Iterable[str] = (), grade_map: Mapping[int, int] = {}
    ) -> None:
        self.topics, self.grade_map = topics, grade_map
        self.names = {name: at for at, name in enumerate(names)}
        """The people."""
        self.records: list[Record] = []
        self.accounts: dict[Subject, Account] = {}
        self.answers: dict[Key, dict[str, Answer]] = {}
        """People's, on the track's topics."""
        self.model_labels: dict[Key, dict[str, Answer]] = {}
        self.trails: dict[str, dict[Key, None]] = {}
        """Each person's standing answers, the latest last."""
        self.judgments = [0] * len(topics)
        """People's standing answers, by topic."""
        self.work = [Work() for _ in range(len(topics) + 1)]
        """By topic. The last is for all the topics that the track no longer has."""
        self.work_of: dict[str, dict[int, Work]] = defaultdict(lambda: defaultdict(Work))
        """By person, and then by topic as in `work`."""
        self.timed = Work()
        """The standing answers that someone timed, from which the pace is known."""
        self.strays: Counter[str] = Counter()
        """Records of topics that the track does not have."""
        self._positions: dict[str, int] = {}

    def position(self, topic: str) -> int:
        """Each topic that the track does not have gets a negative number of its own."""
        if topic not in self._positions:
            at = match_topics([topic], self.topics)[0]
            self._positions[topic] = at if at >= 0 else -1 - len(self._positions)
        return self._positions[topic]

    def subject(self, record: Record) -> Subject:
        return self.position(record.topic), record.docid, record.assessor, record.origin == "model"

    def account(self, record: Record) -> Account:
        """The one that `record` belongs to."""
        return self.accounts.get(self.subject(record), _NO_ACCOUNT)

    def add(self, records: Iterable[Record]) -> list[Key]:
        """The pairs of the track that they touch."""
        touched: dict[Key, None] = {}
        for record in records:
            self.records.append(record)
            topic, doc, who, is_model = subject = self.subject(record)
            old = self.accounts.get(subject, _NO_ACCOUNT)
            new = self.accounts[subject] = settled((*old.numbers, len(self.records)), self.records)
            if not is_model:
                self.names.setdefault(who, len(self.names))
                for work in (self.work[max(topic, -1)], self.work_of[who][max(topic, -1)]):
                    if old.numbers:
                        work.add(old, -1)
                    work.add(new)
            if topic < 0:
                self.strays[record.topic] += 1
            elif is_model:
                self._file(self.model_labels, (topic, doc), who, new)
            else:
                touched[key := (topic, doc)] = None
                self._file(self.answers, key, who, new)
                for account, sign in ((old, -1), (new, 1)):
                    if (
                        account.answers
                        and not account.untimed
                        and account.seconds >= _LEAST_SECONDS
                    ):
                        self.timed.add(account, sign)
                self.judgments[topic] += bool(new.answers) - bool(old.answers)
                if new.answers != old.answers:
                    self.trails.setdefault(who, {}).pop(key, None)
                    if new.answers:
                        self.trails[who][key] = None
        return list(touched)

    def _file(
        self, answers: dict[Key, dict[str, Answer]], key: Key, who: str, account: Account
    ) -> None:
        if number := account.standing:
            answers.setdefault(key, {})[who] = Answer(
                self.records[number - 1],
                account.seconds,
                account.untimed,
                account.answers[0],
                number,
            )
        elif answers.get(key, {}).pop(who, None) and not answers[key]:
            del answers[key]

    def adjudication(self, key: Key) -> Answer | None:
        """The one that stands."""
        made = (each for each in self.answers.get(key, {}).values() if each.record.kind == "ruling")
        return max(made, key=lambda each: each.number, default=None)

    def adjudication_over(self, key: Key, name: str) -> Record | None:
        """Someone else's, which an adjudicator's next answer to the pair would replace."""
        standing, own = self.adjudication(key), self.answers.get(key, {}).get(name)
        if standing is None or own is None or own is standing or own.record.kind != "ruling":
            return None
        return standing.record

    def logged(self, keys: Collection[Key]) -> Logged:
        """A judgment's `pair` is its key's position in `keys`. Each key has an answer."""
        # A tie can go to the earliest answer. One that was withdrawn and put back keeps its place.
        first = attrgetter("first")
        answers = [each for key in keys for each in sorted(self.answers[key].values(), key=first)]
        pair = np.repeat(np.arange(len(keys)), [len(self.answers[key]) for key in keys])
        given = (answer.record.grade for answer in answers)
        mapped = self.grade_map
        grades = [UNJUDGED if g is None else mapped.get(int(g), g) for g in given]
        adjudication = np.array([answer.record.kind == "ruling" for answer in answers], np.bool_)
        adjudications = sorted(
            np.flatnonzero(adjudication).tolist(), key=lambda row: answers[row].number
        )
        latest = {pair[row]: row for row in adjudications}
        stands = np.ones(len(answers), np.bool_)
        stands[[row for row in adjudications if latest[pair[row]] != row]] = False  # overruled
        grade = np.where(stands, np.array(grades, np.int32), UNJUDGED)
        assessor = np.array([self.names[answer.record.assessor] for answer in answers], np.int64)
        seconds: Floats = np.array([answer.seconds for answer in answers], np.float64)
        return Logged(
            Judgments(pair, assessor, grade, seconds, adjudication, stands),
            np.array([answer.untimed for answer in answers], np.bool_),
            np.array([answer.first for answer in answers], np.int64),
        )

    def sunk(self) -> dict[tuple[str, int], Work]:
        """By person and topic, the work that left no standing answer on the track's topics."""
        sunk: dict[tuple[str, int], Work] = defaultdict(Work)
        for (topic, _, who, is_model), account in self.accounts.items():
            if not is_model and (topic < 0 or not account.answers):
                sunk[who, max(topic, -1)].add(account)
        return sunk


def interned(topics: tuple[str, ...], keys: Sequence[Key]) -> tuple[Pairs, Ints]:
    topic = np.array([topic for topic, _ in keys], np.int64)
    return Pairs.intern(topics, topic, Strings.of(doc for _, doc in keys))


def worklog_of(records: Sequence[Record]) -> Worklog:
    """On the records' own topics, for when no config is at hand."""
    worklog = Worklog(sorted_topics(record.topic for record in records))
    worklog.add(records)
    return worklog
