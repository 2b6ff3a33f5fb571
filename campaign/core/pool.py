"""Pools."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from campaign.core.arrays import Ints, Mask
from campaign.core.pairs import Pairs
from campaign.core.tabular import Row, Tabular

NEVER = 2**31 - 1
"""The best rank of a pair that no contributing run brought."""


@dataclass(frozen=True, eq=False)
class Pool(Tabular):
    """The best rank of each pair in a contributing run, which gives every depth at once."""

    pairs: Pairs
    best_rank: Ints
    contributors: tuple[int, ...]
    """Positions in the RunSet."""

    def __len__(self) -> int:
        return len(self.pairs)

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        rows = zip(self.pairs, self.best_rank.tolist(), strict=True)
        return ("query_id", "doc_id", "best_rank"), ((*pair, rank) for pair, rank in rows)

    def to_depth(self, depth: int) -> Mask:
        return self.best_rank <= min(depth, NEVER - 1)

    def on(self, pairs: Pairs) -> Self:
        """The same pool over a larger table."""
        best_rank = np.append(self.best_rank, NEVER)[self.pairs.locate(pairs)]
        return replace(self, pairs=pairs, best_rank=best_rank)
