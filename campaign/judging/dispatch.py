"""Who is handed which pair next, under the track's strategy, overlap, budget and stopping rules."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Literal

import numpy as np

from campaign.core.arrays import (
    Floats,
    Ints,
    Mask,
    offsets_of,
    position_in_segment,
    reduce_segments,
)
from campaign.core.records import ORGANISER
from campaign.judging.assessors import Panel
from campaign.judging.cost import ANYONE, EXTRA_PAY, JUDGMENTS, SECONDS
from campaign.judging.limits import Budget, StoppingRules
from campaign.judging.loop import JudgingLoop, Spending
from campaign.judging.queue import JudgingQueue
from campaign.judging.worklog import Key, Worklog
from campaign.pooling.candidates import Candidates
from campaign.pooling.strategy import Strategy

Held = Sequence[tuple[str, int]]
"""Who has which candidate in hand."""
Idle = Literal["done", "wait", "budget"]


@dataclass(frozen=True, eq=False)
class Rules:
    panel: Panel
    claimed: Mask
    """(topics,): the config names the owner, so nobody else gives a first opinion."""
    budget: Budget | None
    stop: StoppingRules | None


class Dispatcher:
    """It follows a worklog. The work of a step does not grow with the number of records."""

    def __init__(
        self,
        worklog: Worklog,
        loop: JudgingLoop,
        candidates: Candidates,
        begin: Callable[[], Strategy],
        rules: Rules,
    ) -> None:
        self.worklog, self.loop, self.rules, pairs = worklog, loop, rules, candidates.pairs
        self.keys: list[Key] = list(zip(pairs.topic.tolist(), pairs.docs.tolist(), strict=True))
        self.candidate = {key: at for at, key in enumerate(self.keys)}
        self.wanted = rules.panel.judgments_wanted(pairs.text_keys, candidates.seed)
        self.queue = JudgingQueue(begin, candidates, self.wanted)
        self.going = np.ones(len(pairs.topics), np.bool_)
        self.disputes: dict[int, None] = {}
        self.owed = np.zeros(len(pairs.topics), np.int64)
        """Further opinions that judged pairs still need."""
        # By topic and then by who has spoken, so that nobody wades through their own pairs.
        self._short: list[dict[frozenset[str], dict[int, None]]] = [{} for _ in pairs.topics]
        self._spoken: dict[int, frozenset[str]] = {}
        self._spending = Spending(rules.budget, loop.meter, len(pairs.topics))
        self.usual = loop.meter.usual(candidates.in_table)
        self.follow(worklog.answers)

    @property
    def looks_ahead(self) -> bool:
        """The next pair does not depend on the answer to this one."""
        return not (self.queue.adaptive or self.rules.stop)

    def adjudicates(self, name: str) -> bool:
        panel = self.rules.panel
        named = panel.adjudicator is not None and panel.assessors[panel.adjudicator].name == name
        return named or name == ORGANISER

    def follow(self, touched: Iterable[Key]) -> None:
        """Take in the worklog's changes to these pairs."""
        keys, answers = [key for key in touched if key in self.candidate], self.worklog.answers
        if not keys:
            return
        answered = [key for key in keys if key in answers]
        made = self.worklog.logged(answered).judgments
        topic_of = np.array([topic for topic, _ in answered], np.int64)[made.pair]
        grades = self.loop.merged(made, topic_of, self.loop.interim_merge).tolist()
        labels = dict(zip(answered, grades, strict=True))
        for key in keys:
            self.queue.label(key[0], self.candidate[key], labels.get(key))
            self._file(key)
        if stop := self.rules.stop:
            for topic in {topic for topic, _ in keys}:
                hits = [g >= self.loop.threshold for g in self.queue.labels[topic].values()]
                nonrelevant_streak = sum(1 for _ in takewhile(lambda hit: not hit, reversed(hits)))
                counts = np.array([[len(hits)], [sum(hits)], [nonrelevant_streak]])
                self.going[topic] = not stop.met(*counts)[0]

    def next_for(
        self, name: str, held: Held, avoided: Collection[int], topic: int | None
    ) -> int | None:
        """`topic` is the one that they are in, and stay in while it has work."""
        passed = {*avoided, *(at for who, at in held if who == name)}
        holders = Counter(at for _, at in held)
        if self.adjudicates(name):
            free = (at for at in self.disputes if at not in passed and not holders[at])
            return min(free, key=lambda at: (self.keys[at][0] != topic, at), default=None)
        for tried in self._topics(name, topic, holders):
            for at in self._second_judgments(name, tried):
                if at not in passed and self.lacking(at) > holders[at]:
                    if self._affordable(tried, self._by_topic(holders), 1, name):
                        return at
                    break
            if self.may_open(name, tried):
                first = self._first_judgment(name, tried, passed, holders)
                if first is not None:
                    return first
        return None

    def still_wants(self, name: str, candidate: int) -> bool:
        key = self.keys[candidate]
        if name in self.worklog.answers.get(key, ()):
            return False
        if self.adjudicates(name):
            return candidate in self.disputes
        return (
            self.lacking(candidate) > 0 if key in self.worklog.answers else bool(self.going[key[0]])
        )

    def may_open(self, name: str, topic: int) -> bool:
        """Whether they may give a first opinion there."""
        panel, claimed = self.rules.panel, self.rules.claimed
        if claimed[topic]:
            return bool(panel.assessors[panel.owner[topic]].name == name)
        return not (claimed & self.dealt(name)).any()

    def lacking(self, candidate: int) -> int:
        """How many more opinions a judged pair needs."""
        spoken = self._spoken.get(candidate)
        return int(self.wanted[candidate]) - len(spoken) if spoken else 0

    def topic_progress(self, topic: int) -> tuple[int, int]:
        """Its judgments, and the most that can follow."""
        due = self.queue.due_in(topic) * bool(self.going[topic]) + int(self.owed[topic])
        return self.worklog.judgments[topic], due

    def second_judgments_due(self) -> list[int]:
        """The judged pairs that need more opinions, unless the budget pays for none."""
        paid = self._owed_within_budget()
        return sorted(at for at in self._spoken if paid[self.keys[at][0]])

    def idle_reason(self, name: str) -> Idle:
        """For someone who is handed nothing: whether more may come."""
        to_do, queue = self.to_do(), self.queue
        if self.adjudicates(name):
            return "wait" if to_do.any() or self.disputes else "done"
        may_open = np.array([self.may_open(name, at) for at in range(len(self.going))])
        open_to_them = (queue.due > 1) | ((queue.due > 0) & may_open[queue.topic])
        theirs = np.bincount(queue.topic[open_to_them], minlength=len(self.going)) > 0
        theirs &= self.going
        theirs |= [any(name not in spoken for spoken in short) for short in self._short]
        if not theirs.any():
            return "done"
        return "wait" if to_do[theirs].any() else "budget"

    @property
    def pace(self) -> Floats:
        """(rows,): the usual judgment, at the mean time of the answers that stand."""
        timed, usage = self.worklog.timed, self.usual.copy()
        if timed.judgments:
            usage[SECONDS] = timed.seconds / timed.judgments
            usage[EXTRA_PAY] = self._extra_pay(ANYONE, usage)
        return usage

    def turns_to_come(self, pace: Floats | None = None) -> Ints:
        """Those that the budget reaches, at the tariff's time or at `pace`, unless topics stop."""
        queue, pace = self.queue, self.usual if pace is None else pace
        turns = np.flatnonzero((queue.due > 0) & self.going[queue.topic])
        spent, topic = self._spent(), queue.topic[turns]
        spent[:, :-1] += pace[:, None] * self.owed
        due = queue.due[turns].astype(np.int64)
        if self._spending.by_topic:
            order = np.argsort(topic, kind="stable")
            turns, topic, due = turns[order], topic[order], due[order]
            offsets = np.searchsorted(topic, np.arange(len(self.going) + 1))
            totals = reduce_segments(np.add, due, offsets, np.int64)
            before, running = spent[:, topic], np.cumsum(due) - (np.cumsum(totals) - totals)[topic]
        else:
            before, running = spent.sum(axis=1, keepdims=True), np.cumsum(due)
        # When its turn comes, a pair is priced at the tariff, and those before it as they went.
        cost = before + pace[:, None] * (running - due) + self.usual[:, None] * due
        return turns[self._spending.within(cost)]

    def to_do(self) -> Ints:
        """(topics,): the judgments that will still be made at the present pace, rulings aside."""
        turns, queue = self.turns_to_come(self.pace), self.queue
        firsts = np.bincount(queue.topic[turns], queue.due[turns], len(self.going))
        return np.asarray(firsts + self._owed_within_budget(), np.int64)

    def wanted_still(self) -> int:
        """The judgments that would be made if there were no budget."""
        queue = self.queue
        return int(queue.due[self.going[queue.topic]].sum(dtype=np.int64) + self.owed.sum())

    def _owed_within_budget(self) -> Ints:
        """(topics,): the further opinions that can be paid for."""
        if self.rules.budget is None:
            return self.owed
        spent, pace = self._spent(), self.pace
        topic = np.repeat(np.arange(len(self.owed)), self.owed)
        if self._spending.by_topic:
            before, earlier = spent[:, topic], position_in_segment(offsets_of(self.owed))
        else:
            before, earlier = spent.sum(axis=1, keepdims=True), np.arange(len(topic))
        paid = self._spending.within(before + pace[:, None] * earlier + self.usual[:, None])
        return np.bincount(topic[paid], minlength=len(self.owed))

    def _file(self, key: Key) -> None:
        """Note whether a pair needs another opinion, or a ruling."""
        topic, at, answers = key[0], self.candidate[key], self.worklog.answers.get(key, {})
        if at in self._spoken:
            self.owed[topic] -= self.lacking(at)
            del self._short[topic][spoken := self._spoken.pop(at)][at]
            if not self._short[topic][spoken]:
                del self._short[topic][spoken]
        records = [answer.record for answer in answers.values()]
        unadjudicated = all(record.kind == "opinion" for record in records)
        if unadjudicated and 0 < len(records) < self.wanted[at]:
            self._spoken[at] = frozenset(answers)
            self._short[topic].setdefault(self._spoken[at], {})[at] = None
            self.owed[topic] += self.lacking(at)
        if (
            unadjudicated
            and at not in self._spoken
            and len({r.grade for r in records} - {None}) > 1
        ):
            self.disputes[at] = None
        else:
            self.disputes.pop(at, None)

    def _topics(self, name: str, current: int | None, holders: Counter[int]) -> Iterator[int]:
        """Their own first, then those that nobody is in."""
        if current is not None:
            yield current
        yield from np.lexsort((self._by_topic(holders), ~self.dealt(name))).tolist()

    def dealt(self, name: str) -> Mask:
        """(topics,): those that are their own."""
        panel = self.rules.panel
        dealt: Mask = np.array([each.name == name for each in panel.assessors])[panel.owner]
        return dealt

    def _second_judgments(self, name: str, topic: int) -> Iterator[int]:
        for spoken, pairs in self._short[topic].items():
            if name not in spoken:
                yield from pairs

    def _first_judgment(
        self, name: str, topic: int, passed: set[int], holders: Counter[int]
    ) -> int | None:
        if not self.going[topic]:
            return None
        opened = [at for at in holders if self.keys[at] not in self.worklog.answers]
        if not self.looks_ahead and any(self.keys[at][0] == topic for at in opened):
            return None  # the answer to that one decides what comes next
        free = (at for at in self.queue.upcoming(topic) if at not in passed and not holders[at])
        if (first := next(free, None)) is None or self.rules.budget is None:
            return first
        # A pair is opened only if all its opinions can be paid for, and all that precede it.
        promised = self.owed + self._by_topic(Counter({at: self.wanted[at] for at in opened}))
        ahead = 0 if self._spending.by_topic else self.queue.ahead(first, self.going, opened)
        return (
            first if self._affordable(topic, promised, ahead + self.wanted[first], name) else None
        )

    def _by_topic(self, counts: Counter[int]) -> Ints:
        totals = np.zeros(len(self.going), np.int64)
        for at, count in counts.items():
            totals[self.keys[at][0]] += count
        return totals

    def _spent(self) -> Floats:
        """(rows, topics + 1): what the records cost. The last is for topics that are gone."""
        log, meter = self.worklog, self.loop.meter
        totals = np.array([[*vars(each).values()] for each in log.work])
        judgments, seconds, untimed, untimed_adjudications = totals.T
        usage: Floats = self.usual[:, None] * judgments
        usage[SECONDS], usage[EXTRA_PAY] = seconds + self.usual[SECONDS] * untimed, 0
        usage[SECONDS] += meter.adjudication_extra_seconds * untimed_adjudications
        for name, at in islice(log.names.items(), len(meter.rates)):
            for topic, work in log.work_of.get(name, {}).items() if meter.rates[at] else ():
                usage[EXTRA_PAY, topic] += meter.usage_of(at, *vars(work).values())[EXTRA_PAY]
        return usage

    def _affordable(self, topic: int, promised: Ints, more: int, name: str) -> bool:
        """Whether the budget covers the `promised` judgments, and `more` of which one is theirs."""
        if self.rules.budget is None:
            return True
        spent = self._spent()
        spent[:, :-1] += self.usual[:, None] * promised
        total = (
            spent[:, topic] if self._spending.by_topic else spent.sum(axis=1)
        ) + self.usual * more
        theirs = self._extra_pay(self.worklog.names.get(name, ANYONE), self.usual)
        total[EXTRA_PAY] += theirs - self.usual[EXTRA_PAY]
        return bool(self._spending.within(total[:, None])[0])

    def _extra_pay(self, assessor: int, usage: Floats) -> float:
        meter = self.loop.meter
        return float(meter.extra_pay(np.array(assessor), usage[JUDGMENTS], usage[SECONDS]))
