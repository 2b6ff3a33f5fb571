"""Depth-k pooling (Spärck Jones and van Rijsbergen 1975)."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from campaign.core.arrays import Ints, position_in_segment
from campaign.core.pairs import Pairs
from campaign.core.pool import NEVER, Pool
from campaign.core.problems import refusal
from campaign.core.runs import Run, RunMetadata, RunSet
from campaign.core.strings import Strings


def contributors(
    run_metadata: Sequence[RunMetadata],
    runs_per_group: int | None = None,
    exclude_types: Collection[str] = (),
) -> tuple[int, ...]:
    """The runs to pool: within a group by priority, and then in the order listed."""
    excluded = {kind.casefold() for kind in exclude_types}
    willing = [
        at
        for at, metadata in enumerate(run_metadata)
        if metadata.pooled is not False and (metadata.type or "").casefold() not in excluded
    ]
    willing.sort(key=lambda at: (run_metadata[at].priority is None, run_metadata[at].priority))
    taken: Counter[str] = Counter()
    chosen = []
    for at in willing:
        taken[run_metadata[at].group_name] += 1
        if runs_per_group is None or taken[run_metadata[at].group_name] <= runs_per_group:
            chosen.append(at)
    if not chosen:
        raise refusal(
            "no-pool", "no run is pooled", "Check the `pooled` column and `exclude_types`."
        )
    return tuple(sorted(chosen))


def intern_tops(topics: tuple[str, ...], tops: Sequence[Run]) -> tuple[Pairs, Ints]:
    topic = np.concatenate([top.topic for top in tops])
    return Pairs.intern(topics, topic, Strings.concat([top.docs for top in tops]))


def depth_pool(runs: RunSet, contributors: Sequence[int], depth: int) -> Pool:
    tops = [runs.runs[at].top(depth) for at in contributors]
    pairs, pair = intern_tops(runs.topics, tops)
    rank = np.concatenate([position_in_segment(top.offsets) for top in tops]) + 1
    best_rank = np.full(len(pairs), NEVER)
    np.minimum.at(best_rank, pair, rank)
    return Pool(pairs, best_rank, tuple(contributors))
