"""What judging uses up, before a tariff prices it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from campaign.core.arrays import Floats, Ints


class _Row:
    """One row of a `Usage`, by name."""

    def __init__(self, at: int) -> None:
        self._at = at

    def __get__(self, usage: Usage, owner: type) -> Floats:
        row: Floats = usage.rows[self._at]
        return row

    def __set__(self, usage: Usage, values: Floats | float) -> None:
        usage.rows[self._at] = values


@dataclass(eq=False, slots=True)
class Usage:
    """Five amounts that add up: one set, or one for each judgment, pair, topic or depth.

    Indexing and arithmetic act on all five, as they would on an array of such sets.
    """

    rows: Floats
    """(5, ...): one array, so that a study totals a pool with one product."""

    judgments = _Row(0)
    seconds = _Row(1)
    tokens = _Row(2)
    squared_seconds = _Row(3)
    """Of the expected times, for the interval."""
    extra_pay = _Row(4)
    """What assessors with rates of their own get above the track's tariff, or below it."""

    @classmethod
    def zeros(cls, *shape: int) -> Self:
        return cls(np.zeros((5, *shape)))

    def __len__(self) -> int:
        return int(self.rows.shape[1])

    def __getitem__(self, index: Any) -> Usage:
        return Usage(self.rows[:, index])

    def __setitem__(self, index: Any, other: Usage) -> None:
        self.rows[:, index] = other.rows

    def __add__(self, other: Usage) -> Usage:
        return Usage(self.rows + other.rows)

    def __mul__(self, factor: Floats | Ints | float) -> Usage:
        return Usage(self.rows * factor)

    def __truediv__(self, divisor: float | np.integer) -> Usage:
        return Usage(self.rows / divisor)

    def copy(self) -> Usage:
        return Usage(self.rows.copy())

    def sum(self) -> Usage:
        return Usage(self.rows.sum(axis=1))

    def cumsum(self) -> Usage:
        return Usage(np.cumsum(self.rows, axis=1))

    def map(self, function: Callable[[Floats], Any]) -> Usage:
        """With `function` applied to each of the five."""
        return Usage(np.array([function(row) for row in self.rows], np.float64))
