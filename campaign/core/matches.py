"""Runs joined with a table of pairs, once, so that all later work is on integers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Self

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, offsets_of, reduce_segments
from campaign.core.pairs import Pairs
from campaign.core.runs import Run


@dataclass(frozen=True, eq=False)
class Matches:
    """The retrieved documents that are in the table, ranking after ranking."""

    pair: Ints
    rank: Ints
    offsets: Ints
    """One segment a ranking: run by run, and topic by topic within a run."""
    length: Ints
    """(runs, topics): all the documents retrieved, in the table or not."""

    @classmethod
    def of(cls, run: Run, pairs: Pairs) -> Self:
        pair = pairs.find(run.topic, run.docs, run.doc_keys)
        rows = np.flatnonzero(pair >= 0)
        offsets = np.searchsorted(rows, run.offsets)
        rank = rows + 1 - np.repeat(run.offsets[:-1], np.diff(offsets))
        return cls(pair[rows], rank.astype(np.int32), offsets, run.lengths[np.newaxis])

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.pair for part in parts]),
            np.concatenate([part.rank for part in parts]),
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.length for part in parts]),
        )

    def by_run(self) -> list[Self]:
        """The opposite of `concat`, without a copy."""
        topics, parts = self.length.shape[1], []
        for at in range(len(self.length)):
            offsets = self.offsets[at * topics : (at + 1) * topics + 1]
            rows = slice(offsets[0], offsets[-1])
            parts.append(
                type(self)(
                    self.pair[rows], self.rank[rows], offsets - offsets[0], self.length[at : at + 1]
                )
            )
        return parts

    def where(self, keep: Mask) -> Self:
        return self.take(np.flatnonzero(keep))

    def take(self, rows: Ints) -> Self:
        """`rows` ascend."""
        offsets = np.searchsorted(rows, self.offsets)
        return type(self)(self.pair.take(rows), self.rank.take(rows), offsets, self.length)

    def sums(self, values: Floats | Ints) -> Floats:
        """(runs, topics), from a value for each match."""
        return reduce_segments(np.add, values, self.offsets).reshape(self.length.shape)


def blocks_of(matches: Sequence[Matches], size: int) -> list[slice]:
    """Consecutive runs with about `size` matches between them."""
    block = np.cumsum([len(each.pair) + each.length.size for each in matches]) // size
    starts = [0, *(np.flatnonzero(np.diff(block)) + 1).tolist(), len(matches)]
    return list(starmap(slice, pairwise(starts)))
