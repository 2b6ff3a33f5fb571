"""Every pool depth scored at once, for many labellings of the same pairs.

Which pairs a depth judges does not depend on their labels, so all that is counted once. That makes
this several times quicker than the Scorer, to whose numbers it is held.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, position_in_segment, ratio, sums_above
from campaign.core.matches import Matches
from campaign.core.pool import NEVER, Pool
from campaign.core.runs import Entrant
from campaign.core.workers import SERIAL, Workers


@dataclass(frozen=True, eq=False)
class Rung:
    """One depth under one labelling."""

    relevant: int
    average_precision: Floats
    """(runs, topics)."""
    bpref: Floats
    """(runs,)."""
    left_out_loss: float
    """The pooled runs' mean loss of MAP without their group's unique pairs, over their mean MAP."""


class Ladder:
    def __init__(
        self,
        pool: Pool,
        entrants: Sequence[Entrant],
        matches: Sequence[Matches],
        depths: Sequence[int],
        gradable: Mask,
        workers: Workers = SERIAL,
    ) -> None:
        """A pooled pair that is not `gradable` is paid for, but is never judged."""
        self.pool, self.depths, self.matches = pool, depths, Matches.concat(matches)
        self._topic, self._topics = pool.pairs.topic, len(pool.pairs.topics)
        self._group = np.unique([each.group_name for each in entrants], return_inverse=True)[1]
        self._owner, self._shared_from = _ownership(pool, self._group, matches)
        self._judged = {depth: pool.to_depth(depth) & gradable for depth in depths}
        self._judged_count = {k: pool.pairs.per_topic(mask) for k, mask in self._judged.items()}
        above = workers.map("Counting judged pairs", self._above, list(self._judged.values()))
        self._judged_above = dict(zip(self._judged, above, strict=True))

    def rungs(self, relevant: Mask, depths: Sequence[int]) -> list[Rung]:
        """`depths` ascend."""
        rungs, hits = [], self.matches
        rows: Ints | None = None
        for depth in reversed(depths):
            found = relevant & self._judged[depth]
            kept = np.flatnonzero(found.take(hits.pair))
            rows, hits = kept if rows is None else rows.take(kept), hits.take(kept)
            rungs.append(self._rung(depth, found, hits, self._judged_above[depth].take(rows)))
        return rungs[::-1]

    def average_precision(self, relevant: Mask) -> Floats:
        """(runs, topics), with all of these pairs judged relevant."""
        hits = self.matches.where(relevant.take(self.matches.pair))
        return ratio(_precision_sums(hits), self.pool.pairs.per_topic(relevant))

    def _rung(self, depth: int, found: Mask, hits: Matches, judged_above: Ints) -> Rung:
        pairs, counts = self.pool.pairs, np.diff(hits.offsets)
        relevant, above = pairs.per_topic(found), position_in_segment(hits.offsets)
        average = ratio(hits.sums((above + 1) / hits.rank), relevant)
        most = np.minimum(self._judged_count[depth] - relevant, relevant).clip(1)
        passed = np.minimum(
            judged_above - above, np.repeat(np.tile(most, len(self._group)), counts)
        )
        bpref = ratio(counts.reshape(average.shape) - hits.sums(passed) / most, relevant)

        owner = np.where(found & (self._shared_from > depth), self._owner, -1)
        unique = np.zeros((self._group.max() + 1, self._topics))
        np.add.at(unique, (owner[owner >= 0], self._topic[owner >= 0]), 1)
        group = np.repeat(self._group, counts.reshape(average.shape).sum(axis=1))
        without = hits.where(owner.take(hits.pair) != group)
        left_out = ratio(_precision_sums(without), relevant - unique[self._group])
        pooled = list(self.pool.contributors)
        loss = ratio((average - left_out)[pooled].sum(), average[pooled].sum())
        return Rung(int(relevant.sum()), average, bpref.mean(axis=1), float(loss))

    def _above(self, selected: Mask) -> Ints:
        """For each match, the selected pairs above it in its ranking."""
        matches = self.matches
        # A running count that wraps around still gives the right differences.
        narrow = np.int16 if matches.length.max() < 2**15 else np.int32
        return sums_above(selected.astype(narrow).take(matches.pair), matches.offsets, narrow)


def _ownership(pool: Pool, group: Ints, matches: Sequence[Matches]) -> tuple[Ints, Ints]:
    """For each pair, the group that ranks it best, and the best rank that any other gives it."""
    owner, shared_from = np.full(len(pool.pairs), -1), np.full(len(pool.pairs), NEVER)
    for at in pool.contributors:
        pair, rank = matches[at].pair, matches[at].rank
        owner[pair[rank == pool.best_rank[pair]]] = group[at]
    for at in pool.contributors:
        others = matches[at].where(owner[matches[at].pair] != group[at])
        shared_from[others.pair] = np.minimum(shared_from[others.pair], others.rank)
    return owner, shared_from


def _precision_sums(hits: Matches) -> Floats:
    return hits.sums((position_in_segment(hits.offsets) + 1) / hits.rank)
