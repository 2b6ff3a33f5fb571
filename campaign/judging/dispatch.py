"""Who is handed which pair next, under the track's strategy, overlap, budget and stopping rules."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from campaign.core.arrays import (
    Ints,
    Mask,
)
from campaign.core.records import ORGANISER
from campaign.judging.assessors import Panel
from campaign.judging.expenses import Expenses
from campaign.judging.limits import Budget, StoppingRules
from campaign.judging.loop import JudgingLoop
from campaign.judging.overlap import Overlap
from campaign.judging.queue import JudgingQueue
from campaign.judging.remaining import Remaining
from campaign.judging.spending import Spending
from campaign.judging.stopping import Stopping
from campaign.judging.worklog import Key, Worklog
from campaign.pooling.candidates import Candidates
from campaign.pooling.strategy import Strategy

Held = Sequence[tuple[str, int]]
"""Who has which candidate in hand."""
Idle = Literal["done", "wait", "budget"]


@dataclass(frozen=True, eq=False)
class Rules:
    """What the config says about who judges, and how much."""

    panel: Panel
    claimed: Mask
    """(topics,): the config names the owner, so nobody else gives a first judgment."""
    budget: Budget | None
    stop: StoppingRules | None


class Dispatcher:
    """Hands out pairs as a worklog grows. A step takes no longer for there being more records."""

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
        topics, meter = len(pairs.topics), loop.meter
        self.overlap = Overlap(self.wanted, topics)
        spending = Spending(rules.budget, meter, topics)
        self.expenses = Expenses(worklog, meter, spending, meter.usual(candidates.in_table))
        self.remaining = Remaining(self.queue, self.overlap, self.expenses, self.going, pairs.topic)
        self._stopping = Stopping(rules.stop, loop.threshold, topics) if rules.stop else None
        self.follow(worklog.answers)

    @property
    def disputes(self) -> Collection[int]:
        """The candidates that await an adjudication."""
        return self.overlap.disputes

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
            self.overlap.update(key[0], self.candidate[key], answers.get(key, {}))
        if self._stopping:
            for topic in {topic for topic, _ in keys}:
                self._stopping.recount(topic, list(self.queue.labels[topic].values()))
            self.going[:] = ~self._stopping.stopped()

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
            for at in self.overlap.open_to(name, tried):
                if at not in passed and self.overlap.lacking(at) > holders[at]:
                    if self.expenses.affordable(tried, self._by_topic(holders), 1, name):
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
        if key in self.worklog.answers:
            return self.overlap.lacking(candidate) > 0
        return bool(self.going[key[0]])

    def may_open(self, name: str, topic: int) -> bool:
        """Whether they may give a first judgment there."""
        panel, claimed = self.rules.panel, self.rules.claimed
        if claimed[topic]:
            return bool(panel.assessors[panel.owner[topic]].name == name)
        return not (claimed & self.dealt(name)).any()

    def topic_progress(self, topic: int) -> tuple[int, int]:
        """Its judgments, and the most that can follow."""
        due = self.queue.due_in(topic) if self.going[topic] else 0
        return self.worklog.judgments[topic], due + int(self.overlap.owed[topic])

    def idle_reason(self, name: str) -> Idle:
        """For someone who is handed nothing: whether more may come."""
        to_do, queue = self.remaining.to_do(), self.queue
        if self.adjudicates(name):
            return "wait" if to_do.any() or self.disputes else "done"
        may_open = np.array([self.may_open(name, at) for at in range(len(self.going))])
        open_to_them = (queue.due > 1) | ((queue.due > 0) & may_open[queue.topic])
        theirs = np.bincount(queue.topic[open_to_them], minlength=len(self.going)) > 0
        theirs &= self.going
        theirs |= [next(self.overlap.open_to(name, at), -1) >= 0 for at in range(len(theirs))]
        if not theirs.any():
            return "done"
        return "wait" if to_do[theirs].any() else "budget"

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
        # A pair is opened only if all its judgments can be paid for, and all that precede it.
        promised = self.overlap.owed + self._by_topic(
            Counter({at: self.wanted[at] for at in opened})
        )
        ahead = (
            0 if self.expenses.spending.by_topic else self.queue.ahead(first, self.going, opened)
        )
        more = ahead + self.wanted[first]
        return first if self.expenses.affordable(topic, promised, more, name) else None

    def _by_topic(self, counts: Counter[int]) -> Ints:
        totals = np.zeros(len(self.going), np.int64)
        for at, count in counts.items():
            totals[self.keys[at][0]] += count
        return totals
