"""The costly step: counting the documents above each hit, under several views at once.

Each view gets a 16-bit lane of a 64-bit word, so one running sum counts for four views. A carry
between lanes cancels when the sum at the start of the ranking is subtracted.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaign.core.arrays import Ints, Keys, Mask
from campaign.core.matches import Matches
from campaign.scoring.labels import Labels

Selector = Callable[[Labels], Mask]
"""Picks the pairs to count under one view."""


def lanes_for(longest_ranking: int) -> int:
    return 4 if longest_ranking < 1 << 16 else 2


@dataclass(frozen=True, eq=False)
class Reach:
    """The pairs to which any of some views gives at least `grade`."""

    grade: int
    pairs: Mask


class Lanes:
    """Views of one table, side by side."""

    def __init__(self, views: Sequence[Labels], count: int) -> None:
        self.views, self.count = views, count
        self.dtype = np.dtype(f"u{8 // count}")
        self._words: dict[Hashable, Keys] = {}
        self._reaches: dict[int, Reach] = {}
        self._within: dict[Reach, bool] = {}

    def words(self, name: Hashable, select: Selector) -> Keys:
        """(pairs,): 1 in the lane of each view that selects the pair."""
        if name not in self._words:
            flags = np.zeros((len(self.views[0].qrels.grade), self.count), self.dtype)
            for lane, view in enumerate(self.views):
                flags[:, lane] = select(view)
            self._words[name] = flags.view(np.uint64).ravel()
        return self._words[name]

    def reach(self, grade: int) -> Reach:
        if grade not in self._reaches:
            masks = [view.reaching(grade) for view in self.views]
            self._reaches[grade] = Reach(grade, np.logical_or.reduce(masks))
        return self._reaches[grade]

    def within(self, other: Reach) -> bool:
        """Whether `other` holds every pair that reaches its grade in these views."""
        if other not in self._within:
            self._within[other] = not (self.reach(other.grade).pairs & ~other.pairs).any()
        return self._within[other]


class Shortlist:
    """The matches that reach a grade in the first views scored.

    Those are a track's fullest, so the levels of its studies seldom need look at any other match.
    """

    def __init__(self, matches: Matches, first: Lanes, grade: int) -> None:
        self.matches, self._listed = matches, first.reach(grade)
        self._rows, self._pair = self._search(self._listed)

    def reaching(self, lanes: Lanes) -> tuple[Ints, Ints]:
        """The rows of the matches that reach the grade in any lane, and their pairs."""
        if (reach := lanes.reach(self._listed.grade)) is self._listed:
            return self._rows, self._pair
        if not lanes.within(self._listed):
            return self._search(reach)
        kept = np.flatnonzero(reach.pairs.take(self._pair))
        return self._rows.take(kept), self._pair.take(kept)

    def _search(self, reach: Reach) -> tuple[Ints, Ints]:
        rows = np.flatnonzero(reach.pairs.take(self.matches.pair))
        return rows, self.matches.pair.take(rows)


class Tally:
    """The matches that reach a grade in any lane, and what lies above each."""

    def __init__(self, shortlist: Shortlist, lanes: Lanes) -> None:
        self._matches = matches = shortlist.matches
        self._lanes, (self._rows, self.pair) = lanes, shortlist.reaching(lanes)
        self._counts: dict[Hashable, NDArray[Any]] = {}
        self.rank = matches.rank.take(self._rows)
        self.offsets = np.searchsorted(self._rows, matches.offsets)

    def above(self, name: Hashable, select: Selector, lane: int) -> Ints:
        """For each match, the selected documents above it in its ranking."""
        if name not in self._counts:
            running = np.empty(len(self._matches.pair) + 1, np.uint64)
            running[0] = 0
            self._lanes.words(name, select).take(self._matches.pair, out=running[1:], mode="clip")
            np.cumsum(running, out=running)
            counts = running.take(self._rows)
            counts -= np.repeat(running.take(self._matches.offsets[:-1]), np.diff(self.offsets))
            self._counts[name] = counts.view(self._lanes.dtype).reshape(-1, self._lanes.count)
        return self._counts[name][:, lane]
