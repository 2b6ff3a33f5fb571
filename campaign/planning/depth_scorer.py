"""Every pool depth scored at once, for many labellings of the same pairs.

Which pairs a depth judges does not depend on their labels, so all that is counted once. That makes
this several times quicker than the Scorer, to whose numbers it is held.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, position_in_segment, ratio, sums_above
from campaign.core.matches import Matches, blocks_of
from campaign.core.pool import NEVER, Pool
from campaign.core.runs import RunMetadata
from campaign.core.workers import SERIAL, Workers

# Matches at a time. Few of them are hits, and it is the hits that should stay in cache.
_BLOCK = 2_000_000


@dataclass(frozen=True, eq=False)
class DepthScores:
    """One depth under one labelling."""

    relevant: int
    average_precision: Floats
    """(runs, topics)."""
    bpref: Floats
    """(runs,)."""
    left_out_loss: float
    """The pooled runs' mean loss of MAP without their group's unique pairs, over their mean MAP."""


@dataclass(frozen=True, eq=False)
class _Found:
    """What one depth finds under one labelling, whatever the run."""

    pairs: Mask
    relevant: Ints
    """(topics,)."""
    most_passed: Ints
    """(topics,): bpref's denominator."""
    owner: Ints
    """(pairs,): the only group that brought a relevant pair, or -1."""
    unique: Ints
    """(groups, topics)."""


@dataclass(frozen=True, eq=False)
class _Block:
    """A few runs."""

    matches: Matches
    group: Ints
    depths: Sequence[int]
    judged_above: Ints
    """(matches, depths): the judged pairs above each match, side by side for one fetch."""

    def scores(self, found: Mapping[int, _Found]) -> Floats:
        """(depths, 3, runs, topics): AP, bpref and left-out AP. Each depth lies within the last."""
        scores, hits, above = [], self.matches, self.judged_above
        for depth, each in found.items():
            kept = np.flatnonzero(each.pairs.take(hits.pair))
            hits, above = hits.take(kept), above.take(kept, axis=0)
            scores.append(self._at_depth(each, hits, above[:, self.depths.index(depth)]))
        return np.array(scores)

    def _at_depth(self, found: _Found, hits: Matches, judged_above: Ints) -> list[Floats]:
        counts, above = np.diff(hits.offsets), position_in_segment(hits.offsets)
        by_run, most = counts.reshape(hits.length.shape), found.most_passed
        passed = np.minimum(judged_above - above, np.repeat(np.tile(most, len(by_run)), counts))
        own = found.owner.take(hits.pair) == np.repeat(self.group, by_run.sum(axis=1))
        sums = hits.sums((above + 1) / hits.rank)
        without = _precision_sums(hits.where(~own)) if own.any() else sums
        return [
            ratio(sums, found.relevant),
            ratio(by_run - hits.sums(passed) / most, found.relevant),
            ratio(without, found.relevant - found.unique[self.group]),
        ]


class DepthScorer:
    """Scores the runs at fixed depths under many labellings, counting judged pairs once."""

    def __init__(
        self,
        pool: Pool,
        run_metadata: Sequence[RunMetadata],
        matches: Sequence[Matches],
        depths: Sequence[int],
        gradable: Mask,
        workers: Workers = SERIAL,
    ) -> None:
        """A pooled pair that is not `gradable` is paid for, but is never judged."""
        self.pool, self.depths = pool, depths
        group = np.unique([each.group_name for each in run_metadata], return_inverse=True)[1]
        self._groups = int(group.max()) + 1
        self._owner, self._shared_from = _ownership(pool, group, matches)
        self._judged = {depth: pool.to_depth(depth) & gradable for depth in depths}
        self._judged_count = {k: pool.pairs.per_topic(mask) for k, mask in self._judged.items()}

        def block(runs: slice) -> _Block:
            own = Matches.concat(matches[runs])
            above = np.column_stack([_above(own, self._judged[depth]) for depth in depths])
            return _Block(own, group[runs], depths, above)

        self._blocks = workers.map("Counting judged pairs", block, blocks_of(matches, _BLOCK))

    def score(self, relevant: Mask, depths: Sequence[int]) -> list[DepthScores]:
        """`depths` ascend."""
        if not depths:
            return []
        found = {depth: self._found(relevant, depth) for depth in reversed(depths)}
        scores = np.concatenate([block.scores(found) for block in self._blocks], axis=2)
        pooled, results = list(self.pool.contributors), []
        for each, (average, bpref, left_out) in zip(found.values(), scores, strict=True):
            loss = float(ratio((average - left_out)[pooled].sum(), average[pooled].sum()))
            results.append(
                DepthScores(int(each.relevant.sum()), average.copy(), bpref.mean(axis=1), loss)
            )
        return results[::-1]

    def average_precision(self, relevant: Mask) -> Floats:
        """(runs, topics), with all of these pairs judged relevant."""
        hits = (block.matches.where(relevant.take(block.matches.pair)) for block in self._blocks)
        sums = np.concatenate(list(map(_precision_sums, hits)))
        return ratio(sums, self.pool.pairs.per_topic(relevant))

    def _found(self, relevant: Mask, depth: int) -> _Found:
        pairs, found = self.pool.pairs, relevant & self._judged[depth]
        counts, topics = pairs.per_topic(found), len(pairs.topics)
        alone = np.flatnonzero(found & (self._shared_from > depth))
        owner = np.full(len(pairs), -1, np.int32)
        owner[alone] = self._owner[alone]
        cells = self._owner[alone] * topics + pairs.topic[alone]
        unique = np.bincount(cells, minlength=self._groups * topics).reshape(-1, topics)
        most = np.minimum(self._judged_count[depth] - counts, counts).clip(1)
        return _Found(found, counts, most, owner, unique)


def _above(matches: Matches, selected: Mask) -> Ints:
    """For each match, the selected pairs above it in its ranking."""
    # A running count that wraps around still gives the right differences.
    narrow = np.int16 if matches.length.max() < 2**15 else np.int32
    return sums_above(selected.take(matches.pair).astype(narrow), matches.offsets, narrow)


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
