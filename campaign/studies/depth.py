"""The depth study: what a shallower pool would have given."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from campaign.core.arrays import Mask, ratio
from campaign.core.pool import Pool
from campaign.judging.assessed import Assessed
from campaign.pooling.coverage import COVERED
from campaign.studies.levels import Level


def labelled_share(pool: Pool, depth: int, labelled: Mask) -> float:
    pooled = pool.to_depth(depth)
    return float(ratio(np.count_nonzero(pooled & labelled), np.count_nonzero(pooled)))


def depth_levels(
    depths: Sequence[int], pool: Pool, deepest: Assessed, labelled: Mask
) -> list[Level]:
    """`deepest` holds the judgments for the deepest of these pools."""

    def view(depth: int) -> Assessed:
        return deepest.within(pool.to_depth(depth))

    return [
        Level(
            "depth",
            str(depth),
            partial(view, depth),
            strategy="depth",
            covered=labelled_share(pool, depth, labelled) >= COVERED,
        )
        for depth in sorted(set(depths))
    ]
