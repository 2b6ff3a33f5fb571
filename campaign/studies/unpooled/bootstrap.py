"""nDCG with grades drawn for the unjudged documents."""

import numpy as np

from campaign.core.arrays import Floats, Ints, ratio, segment_index
from campaign.core.matches import Matches
from campaign.core.qrels import Qrels
from campaign.scoring.labels import Gains, Labels


class NdcgBootstrap:
    """Fröbe et al.'s (2023) bootstrap of nDCG@k.

    Each unjudged document in the top k draws a grade from the mean of the topic's and the ranking's
    judged shares. A draw uses up a judged document of that grade from outside the top k, or steps
    down a grade if none is left, so the ideal ranking stays as it is.
    """

    def __init__(self, qrels: Qrels, gains: Gains, cutoff: int) -> None:
        self._qrels, self._cutoff = qrels, cutoff
        self._grades = np.union1d(qrels.grade[qrels.judged], [0])
        self._gain = gains.of(self._grades)
        self._in_topic = self._counts(qrels.pairs.topic[qrels.judged], qrels.grade[qrels.judged])
        self._ideal = Labels(qrels).ideal_dcg(gains, cutoff)

    def draw(self, matches: Matches, samples: int, random: np.random.Generator) -> Floats:
        """(topics, samples) of nDCG."""
        top = matches.where((matches.rank <= self._cutoff) & self._qrels.judged[matches.pair])
        topic, grade = segment_index(top.offsets), self._qrels.grade[top.pair]
        in_run = self._counts(topic, grade)
        shares = sum(ratio(n, n.sum(axis=1, keepdims=True)) for n in (self._in_topic, in_run))
        bounds = np.cumsum(ratio(shares, np.sum(shares, axis=1, keepdims=True)), axis=1)[:, :-1]
        discount = 1 / np.log2(np.arange(self._cutoff) + 2)
        gain = self._gain[np.searchsorted(self._grades, grade)] * discount[top.rank - 1]
        dcg = np.tile(np.bincount(topic, gain, len(bounds))[:, None] * 1.0, samples)
        hole = np.arange(self._cutoff) < matches.length.T
        hole[topic, top.rank - 1] = False
        spare = np.repeat((self._in_topic - in_run).T[:, :, None], samples, axis=2)
        for rank in range(self._cutoff):
            rows = np.flatnonzero(hole[:, rank])
            drawn = (random.random((len(rows), samples))[..., None] > bounds[rows, None]).sum(
                axis=2
            )
            for level in range(len(self._grades) - 1, 0, -1):
                drawn -= (drawn == level) & (spare[level, rows] <= 0)
                spare[level, rows] -= drawn == level
            dcg[rows] += self._gain[drawn] * (drawn > 0) * discount[rank]
        return ratio(dcg, self._ideal[:, None])

    def _counts(self, topic: Ints, grade: Ints) -> Ints:
        """(topics, grades)."""
        counts = np.zeros((len(self._qrels.topics), len(self._grades)), np.int64)
        np.add.at(counts, (topic, np.searchsorted(self._grades, grade)), 1)
        return counts
