"""Which topics have met their stopping rule, in a simulation or among people."""

import numpy as np

from campaign.core.arrays import Ints, Mask
from campaign.judging.limits import StoppingRules


class Stopping:
    """Each topic's counts of judged and relevant pairs, held against the rules."""

    def __init__(self, rules: StoppingRules, threshold: int, topics: int) -> None:
        self._rules, self._threshold = rules, threshold
        self._judged, self._relevant, self._last_relevant = np.zeros((3, topics), np.int64)

    def add(self, topics: Ints, grades: Ints) -> None:
        """`grades` is (topics, pairs): the next pairs of each of these topics, in order."""
        relevant, count = grades >= self._threshold, grades.shape[1]
        place = self._judged[topics, None] + np.arange(1, count + 1)
        last = (place * relevant).max(axis=1, initial=0)
        self._last_relevant[topics] = np.maximum(self._last_relevant[topics], last)
        self._judged[topics] += count
        self._relevant[topics] += relevant.sum(axis=1)

    def recount(self, topic: int, grades: list[int]) -> None:
        """Start a topic again from all its grades, as people can correct and undo them."""
        self._judged[topic] = self._relevant[topic] = self._last_relevant[topic] = 0
        self.add(np.array([topic]), np.array([grades], np.int64))

    def stopped(self) -> Mask:
        rules, judged, relevant = self._rules, self._judged, self._relevant
        met = (
            (relevant >= (rules.relevant or np.inf))
            | (judged - self._last_relevant >= (rules.nonrelevant_in_a_row or np.inf))
            | (relevant < (rules.density_below or 0) * judged)
        )
        return met & (judged >= rules.at_least)
