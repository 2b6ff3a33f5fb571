"""All that a strategy may know: where the runs put each pair. It holds no label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from campaign.core.arrays import Floats, Ints, grouped, segment_index, stable_order
from campaign.core.matches import Matches
from campaign.core.pairs import Pairs
from campaign.core.pool import NEVER
from campaign.core.randomness import uniform
from campaign.core.runs import Run


@dataclass(frozen=True, eq=False)
class Candidates:
    """An *entry* is one run's placing of one candidate. Entries go by topic, run and rank."""

    pairs: Pairs
    in_table: Ints
    """(candidates,): their numbers in the track's table."""
    candidate: Ints
    ranking: Ints
    """An entry's place in `length.ravel()`."""
    rank: Ints
    score: Floats
    length: Ints
    """(topics, runs)."""
    matches: Sequence[Matches]
    """One a run, to its full length, by the numbers of the track's table."""
    threshold: int = 1
    seed: tuple[int, ...] = ()
    budgeted: bool = False
    """A budget will end the judging, so a sample need not end itself."""

    @classmethod
    def of(cls, table: Pairs, runs: Sequence[Run], matches: Sequence[Matches], depth: int) -> Self:
        """`table` holds every pair in the top `depth` of `runs`."""
        tops = [each.where(each.rank <= depth) for each in matches]
        topic = np.concatenate([segment_index(top.offsets) for top in tops])
        run = np.repeat(np.arange(len(tops)), [len(top.pair) for top in tops])
        order = grouped(np.arange(len(topic)), topic)
        pair = np.concatenate([top.pair for top in tops])[order]
        inside = np.bincount(pair, minlength=len(table)) > 0
        return cls(
            table.subset(inside),
            np.flatnonzero(inside),
            (np.cumsum(inside) - 1)[pair],
            (topic * len(tops) + run)[order],
            np.concatenate([top.rank for top in tops])[order].astype(np.int64),
            np.concatenate([each.top(depth).scores for each in runs])[order],
            np.array([np.diff(top.offsets) for top in tops]).T.copy(),
            matches,
        )

    def __len__(self) -> int:
        return len(self.pairs)

    def total(self, values: Floats | None = None) -> Floats:
        """For each candidate, the sum of a value over its entries; without one, their number."""
        return np.bincount(self.candidate, values, len(self)).astype(np.float64)

    @cached_property
    def best_rank(self) -> Ints:
        best = np.full(len(self), NEVER)
        np.minimum.at(best, self.candidate, self.rank)
        return best

    @cached_property
    def per_topic(self) -> Ints:
        return np.diff(self.pairs.offsets)

    @cached_property
    def lot(self) -> Floats:
        """A seeded draw for each candidate, which breaks ties."""
        return uniform(self.pairs.text_keys, "lot", *self.seed)

    @cached_property
    def by_lot(self) -> Ints:
        return stable_order(self.lot)
