"""The depth study: what a shallower pool would have given."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from campaign.core.arrays import Mask, ratio
from campaign.core.pool import Pool
from campaign.core.qrels import Qrels
from campaign.pooling.coverage import COVERED
from campaign.studies.levels import Level

_USUAL = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 200, 500, 1000)


def usual_depths(deepest: int) -> list[int]:
    return [*(depth for depth in _USUAL if depth < deepest), deepest]


def labelled_share(pool: Pool, depth: int, labelled: Mask) -> float:
    pooled = pool.to_depth(depth)
    return float(ratio(np.count_nonzero(pooled & labelled), np.count_nonzero(pooled)))


def depth_levels(
    depths: Sequence[int], pool: Pool, deepest: Qrels, labelled: Mask, *, pays_for_unjudged: bool
) -> list[Level]:
    """`deepest` holds the judgments for the deepest of these pools."""

    def view(depth: int) -> Qrels:
        return deepest.within(pool.to_depth(depth))

    return [
        Level(
            "depth",
            str(depth),
            partial(view, depth),
            strategy="depth",
            pays_for_unjudged=pays_for_unjudged,
            covered=labelled_share(pool, depth, labelled) >= COVERED,
        )
        for depth in sorted(set(depths))
    ]
