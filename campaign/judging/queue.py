"""A strategy's order, kept up to date while people answer, correct and undo."""

from collections.abc import Callable, Collection, Iterator

import numpy as np

from campaign.core.arrays import Ints, Mask, offsets_of
from campaign.core.judge import Judgments
from campaign.pooling.candidates import Candidates
from campaign.pooling.strategy import FixedOrder, Strategy, in_turns


class JudgingQueue:
    """The candidates that await a first judgment, in the strategy's order.

    A *turn* is a place in the order over all topics, which decides what a budget reaches.
    An adaptive strategy's order is not known ahead, so there the topics take turns, and each turn
    is held by a stand-in for whichever candidate will be chosen.
    """

    def __init__(self, begin: Callable[[], Strategy], candidates: Candidates, wanted: Ints) -> None:
        self._begin, self._candidates, self._strategy = begin, candidates, begin()
        self.adaptive = not isinstance(self._strategy, FixedOrder)
        self.order = (
            in_turns(candidates, candidates.lot)
            if self.adaptive
            else self._strategy.propose(len(candidates))
        )
        self.topic = candidates.pairs.topic[self.order]
        self._wanted = wanted[self.order].astype(np.int8)
        self.due = self._wanted.copy()
        """(turns,): the judgments that each will take, or 0 once it has its first."""
        self._turn = np.full(len(candidates), -1)
        self._turn[self.order] = np.arange(len(self.order))
        topics = len(candidates.per_topic)
        offsets = offsets_of(np.bincount(self.topic, minlength=topics))
        self._turns = np.split(np.argsort(self.topic, kind="stable"), offsets[1:-1])
        self._cursor = [0] * topics
        self.labels: list[dict[int, int]] = [{} for _ in range(topics)]
        """For each topic, the grade of each judged candidate, in the order judged."""
        self._unobserved: list[tuple[int, int]] = []
        self._outdated = False

    def label(self, topic: int, candidate: int, grade: int | None) -> None:
        """None takes the label back."""
        labels = self.labels[topic]
        before = labels.get(candidate)
        if grade == before:
            return
        if grade is None:
            del labels[candidate]
            self._cursor[topic] = 0
        else:
            labels[candidate] = grade
        if self.adaptive:
            if before is None and grade is not None:
                self._unobserved.append((candidate, grade))
            else:
                self._outdated = True
            turn = self._turns[topic][len(labels) - (grade is not None)]
        elif (turn := self._turn[candidate]) < 0:  # outside the sample
            return
        self.due[turn] = self._wanted[turn] if grade is None else 0

    def upcoming(self, topic: int) -> Iterator[int]:
        """A topic's unjudged candidates, as far ahead as the strategy can say."""
        if self.adaptive:
            proposed = self._informed().propose(1, np.arange(len(self._turns)) == topic)
            if not len(proposed):  # it has ended the topic, which then has no claim on the budget
                self.due[self._turns[topic]] = 0
            yield from proposed.tolist()
            return
        turns = self._turns[topic]
        while self._cursor[topic] < len(turns) and not self.due[turns[self._cursor[topic]]]:
            self._cursor[topic] += 1
        yield from (int(self.order[t]) for t in turns[self._cursor[topic] :] if self.due[t])

    def due_in(self, topic: int) -> int:
        return int(self.due[self._turns[topic]].sum(dtype=np.int64))

    def ahead(self, candidate: int, going: Mask, in_hand: Collection[int]) -> int:
        """The judgments that come before this candidate's and are not yet handed out."""
        turn = self._turn_of(candidate)
        due = self.due[:turn] if going.all() else self.due[:turn] * going[self.topic[:turn]]
        taken = (at for at in map(self._turn_of, in_hand) if 0 <= at < turn)
        return int(due.sum(dtype=np.int64)) - sum(int(due[at]) for at in taken)

    def _turn_of(self, candidate: int) -> int:
        if not self.adaptive:
            return int(self._turn[candidate])
        topic = self._candidates.pairs.topic[candidate]
        return int(self._turns[topic][len(self.labels[topic])])

    def _informed(self) -> Strategy:
        """A strategy cannot unlearn, so after a correction a new one is told everything."""
        if self._outdated:
            self._strategy, self._outdated = self._begin(), False
            self._unobserved = [each for labels in self.labels for each in labels.items()]
        if self._unobserved:
            pair, grade = np.array(self._unobserved).T
            blank = np.zeros(len(pair), np.int64)
            self._strategy.observe(Judgments(pair, blank, grade, np.zeros(len(pair)), blank > 0))
            self._unobserved = []
        return self._strategy
