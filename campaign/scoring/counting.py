"""The costly step: counting the documents above each hit, under several views at once.

Each view gets a 16-bit lane of a 64-bit word, so one running sum counts for four views. A carry
between lanes cancels when the sum at the start of the ranking is subtracted.
"""

from collections.abc import Callable, Hashable, Sequence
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


class Lanes:
    """Views of one table, side by side."""

    def __init__(self, views: Sequence[Labels], count: int) -> None:
        self.views, self.count = views, count
        self.dtype = np.dtype(f"u{8 // count}")
        self._words: dict[Hashable, Keys] = {}
        self._reaching: dict[int, Mask] = {}

    def words(self, name: Hashable, select: Selector) -> Keys:
        """(pairs,): 1 in the lane of each view that selects the pair."""
        if name not in self._words:
            flags = np.zeros((len(self.views[0].qrels.grade), self.count), self.dtype)
            for lane, view in enumerate(self.views):
                flags[:, lane] = select(view)
            self._words[name] = flags.view(np.uint64).ravel()
        return self._words[name]

    def reaching(self, grade: int) -> Mask:
        """(pairs,): whether any view gives the pair at least `grade`."""
        if grade not in self._reaching:
            masks = [view.qrels.grade >= grade for view in self.views]
            self._reaching[grade] = np.logical_or.reduce(masks)
        return self._reaching[grade]


class Tally:
    """The matches that reach a grade in any lane, and what lies above each."""

    def __init__(self, matches: Matches, lanes: Lanes, grade: int) -> None:
        self._matches, self._lanes = matches, lanes
        self._rows = np.flatnonzero(lanes.reaching(grade).take(matches.pair))
        self._counts: dict[Hashable, NDArray[Any]] = {}
        self.pair = matches.pair.take(self._rows)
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
