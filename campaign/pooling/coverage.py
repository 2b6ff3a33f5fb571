"""Working out, from the labels that a past campaign left, how it was pooled."""

from collections.abc import Sequence

import numpy as np

from campaign.core.arrays import Ints, Mask, position_in_segment, ratio
from campaign.core.pairs import Pairs, pair_keys
from campaign.core.pool import NEVER, Pool
from campaign.core.runs import RunSet
from campaign.pooling.depth import depth_pool

COVERED = 0.99
"""The share of a pool that must be labelled for its depth to count as covered."""


def labelled_share(pool: Pool, depth: int, labelled: Mask) -> float:
    pooled = pool.to_depth(depth)
    return float(ratio(np.count_nonzero(pooled & labelled), np.count_nonzero(pooled)))


def covered_depth(runs: RunSet, contributors: Sequence[int], labelled: Pairs) -> tuple[int, int]:
    """The deepest pool that the labels cover, or 0, and the labels within it."""
    longest = max(int(runs.runs[at].lengths.max()) for at in contributors)
    depth = 16
    while True:
        pool = depth_pool(runs, contributors, depth)
        known = labelled.locate(pool.pairs) >= 0
        # A deeper pool keeps these unlabelled pairs. With this many, none can be covered.
        hopeless = len(labelled) < COVERED * (len(labelled) + np.count_nonzero(~known))
        if hopeless or depth >= longest:
            return _deepest(pool.best_rank[known], pool.best_rank[~known], min(depth, longest))
        depth *= 3


def infer_contributors(runs: RunSet, labelled: Pairs) -> tuple[int, ...]:
    """The runs that were probably pooled.

    A pooled run is labelled down to the pool's depth. So runs join in order of how deep their
    labels reach, and the set whose covered pool accounts for the most labels wins.
    """
    found = [labelled.find(run.topic, run.docs, run.doc_keys) for run in runs.runs]
    ranks = [position_in_segment(run.offsets) + 1 for run in runs.runs]
    longest = runs.longest
    reach = np.array(
        [_reach(rank, pair >= 0, longest) for rank, pair in zip(ranks, found, strict=True)]
    )
    best_rank = np.full(len(labelled), NEVER)
    holes: dict[int, int] = {}
    chosen_depth, most = NEVER, 0
    for depth in np.unique(reach[reach > 0])[::-1].tolist():
        for at in np.flatnonzero(reach == depth):
            run, pair, rank = runs.runs[at], found[at], ranks[at]
            np.minimum.at(best_rank, pair[pair >= 0], rank[pair >= 0])
            hole = (pair < 0) & (rank <= depth)
            keys = pair_keys(run.topic[hole], run.docs.take(np.flatnonzero(hole)).keys())
            for key, place in zip(keys.tolist(), rank[hole].tolist(), strict=True):
                holes[key] = min(place, holes.get(key, place))
        _, accounted = _deepest(best_rank, np.fromiter(holes.values(), np.int64), depth)
        if accounted > most:
            chosen_depth, most = depth, accounted
    return tuple(np.flatnonzero(reach >= chosen_depth).tolist())


def _deepest(known_ranks: Ints, hole_ranks: Ints, limit: int) -> tuple[int, int]:
    """The deepest covered depth up to `limit`, and the labels within it."""
    known, holes = (
        np.cumsum(np.bincount(ranks[ranks <= limit], minlength=limit + 1))
        for ranks in (known_ranks, hole_ranks)
    )
    depth = np.flatnonzero(ratio(known, known + holes) >= COVERED).max(initial=0)
    # A deep pool is still 99% labelled a rank or two past its true depth. Step back over the
    # ranks that add only unlabelled pairs.
    while depth and known[depth] == known[depth - 1] and holes[depth] > holes[depth - 1]:
        depth -= 1
    return int(depth), int(known[depth])


def _reach(rank: Ints, known: Mask, longest: int) -> int:
    """The last rank before a run's labelled share first falls short, if it ever does."""
    retrieved, holes = np.cumsum(np.bincount(rank)), np.cumsum(np.bincount(rank, ~known))
    # Near the top of a run one unlabelled pair is already over 1%. Real pools have a few, so one
    # is allowed from the 20th document on.
    short = holes > np.maximum((1 - COVERED) * retrieved, retrieved >= 20)
    return int(short.argmax()) - 1 if short.any() else longest
