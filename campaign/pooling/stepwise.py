"""The frame of a strategy that picks one pair a topic, learns its label, and picks again."""

from abc import ABC, abstractmethod

import numpy as np

from campaign.core.arrays import Ints, Mask, offsets_of, position_in_segment, spans
from campaign.core.judge import Judgments
from campaign.pooling.candidates import Candidates


class Stepwise(ABC):
    """All topics advance together, so a step is a few array operations."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        self.judged = np.zeros(len(candidates) + 1, np.bool_)
        """The extra last element stands for no candidate."""
        self.steps = np.zeros(len(candidates.per_topic), np.int64)
        self._next = np.full(len(self.steps), -1)
        self._by_candidate = np.argsort(candidates.candidate, kind="stable")
        self._entry_offsets = offsets_of(np.bincount(candidates.candidate))

    @abstractmethod
    def choose(self, topics: Ints) -> Ints:
        """The next candidate of each topic. It is called once for each step of a topic."""

    @abstractmethod
    def learn(self, topics: Ints, chosen: Ints, relevant: Mask) -> None:
        """One label for each topic. A pair that could not be judged counts as not relevant."""

    def entries(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The entries of these candidates, and for each entry its position in `chosen`."""
        starts = self._entry_offsets[chosen]
        counts = self._entry_offsets[chosen + 1] - starts
        return self._by_candidate[spans(starts, counts)], np.repeat(np.arange(len(chosen)), counts)

    def propose(self, n: int, topics: Mask | None = None) -> Ints:
        unfinished = self.steps < self.candidates.per_topic
        waiting = np.flatnonzero(unfinished if topics is None else unfinished & topics)
        return self._upcoming(waiting[np.argsort(self.steps[waiting], kind="stable")[:n]])

    def observe(self, judgments: Judgments) -> None:
        new = ~self.judged[judgments.pair]
        pair, grade = judgments.pair[new], judgments.grade[new]
        topic = self.candidates.pairs.topic[pair]
        turn = np.empty(len(pair), np.int64)
        turn[np.argsort(topic, kind="stable")] = position_in_segment(offsets_of(np.bincount(topic)))
        for rows in np.split(np.argsort(turn, kind="stable"), np.cumsum(np.bincount(turn))[:-1]):
            topics = topic[rows]
            self._upcoming(topics)  # a replay makes the same choices, and so the same draws
            self.judged[pair[rows]] = True
            self.learn(topics, pair[rows], grade[rows] >= self.candidates.threshold)
            self.steps[topics] += 1
            self._next[topics] = -1

    def _upcoming(self, topics: Ints) -> Ints:
        if len(undecided := topics[self._next[topics] < 0]):
            self._next[undecided] = self.choose(undecided)
        upcoming: Ints = self._next[topics]
        return upcoming
