"""Who found what, and how much may still be unfound."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Ints, offsets_of, ratio, slices
from campaign.core.pool import Pool
from campaign.core.qrels import UNJUDGED, UNPOOLED
from campaign.core.runs import RunSet
from campaign.pooling.coverage import COVERED
from campaign.pooling.depth import intern_tops
from campaign.studies.leave_out import Contributions

_FEWEST_DEPTHS_TO_FIT = 3


@dataclass(frozen=True)
class GroupShare:
    group: str
    runs: int
    judged: int
    relevant: int
    unique_judged: int
    unique_relevant: int


@dataclass(frozen=True)
class Extrapolation:
    """Zobel's (1998) fit: depth p adds C·p^s − 1 relevant documents."""

    scale: float
    exponent: float
    relevant_at: dict[int, float]


@dataclass(frozen=True, eq=False)
class Bias:
    groups: list[GroupShare]
    overlap: Floats
    """(runs, runs): the pairs in both tops, over those in either, at the pool's depth."""
    found: int
    """The relevant documents that the pooled runs brought."""
    relevant_floor: float
    """Chao's capture-recapture estimate of all the relevant documents. It runs low."""
    extrapolation: Extrapolation | None


def bias(
    runs: RunSet, contributions: Contributions, pool: Pool, threshold: int, depths: Sequence[int]
) -> Bias:
    qrels, members = contributions.final.qrels, contributions.members("group")
    relevant = (qrels.grade >= threshold) & (contributions.by_all > 0)
    finders = np.zeros(len(relevant), np.int64)
    groups = []
    for name, own in members.items():
        times = contributions.times_brought(own)
        finders += times > 0
        brought, unique = times > 0, (times > 0) & (times == contributions.by_all)
        counts = (
            int(np.count_nonzero(a & b))
            for a in (brought, unique)
            for b in (qrels.judged, relevant)
        )
        groups.append(GroupShare(name, len(own), *counts))
    once, twice = (qrels.pairs.per_topic(relevant & (finders == n)) for n in (1, 2))
    found = int(np.count_nonzero(relevant))
    unseen = (1 - 1 / len(members)) * once * (once - 1) / (2 * twice + 2)
    deepest = min(contributions.depth, runs.longest)
    new_relevant = np.bincount(pool.best_rank[relevant], minlength=deepest + 1)[1:]
    # Under a budget or a sample, the deeper ranks would seem to add nothing.
    answered = np.isin(qrels.grade[pool.to_depth(deepest)], (UNJUDGED, UNPOOLED), invert=True)
    return Bias(
        sorted(groups, key=lambda group: -group.unique_relevant),
        _overlap(runs, contributions.depth),
        found,
        found + float(unseen.sum()),
        extrapolate(new_relevant, depths) if answered.mean() >= COVERED else None,
    )


def extrapolate(new_relevant: Ints, depths: Sequence[int]) -> Extrapolation | None:
    """`new_relevant` counts what depth 1, 2, 3… added."""
    pooled = len(new_relevant)
    if pooled < _FEWEST_DEPTHS_TO_FIT:
        return None
    exponent, log_scale = np.polyfit(np.log(np.arange(1, pooled + 1)), np.log(new_relevant + 1), 1)
    later = np.exp(log_scale) * np.arange(pooled + 1, max(depths) + 1) ** exponent - 1
    total = np.cumsum(np.append(new_relevant, later.clip(0)))
    at_depths = {depth: float(total[depth - 1]) for depth in sorted(depths)}
    return Extrapolation(float(np.exp(log_scale)), float(exponent), at_depths)


def _overlap(runs: RunSet, depth: int) -> Floats:
    from scipy.sparse import csr_array

    tops = [run.top(depth) for run in runs.runs]
    _, pair = intern_tops(runs.topics, tops)
    sizes = np.array([len(top.docs) for top in tops])
    has = csr_array((np.ones(len(pair), np.float32), pair, offsets_of(sizes))).T.tocsr()
    # A sparse product takes time by the square of the runs that share a pair.
    common = np.diff(has.indptr) > len(tops) / 30
    rare, rows = has[~common].astype(np.float64), np.flatnonzero(common)
    both = (rare.T @ rare).toarray()
    for some in slices(len(rows), 4096):
        dense = has[rows[some]].toarray()
        both += dense.T @ dense
    return ratio(both, sizes[:, None] + sizes - both)
