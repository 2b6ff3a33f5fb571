"""How labels are obtained: by asking for them, and paying."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Protocol, Self

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Judgments:
    """One element a judgment. Those of one pair stand together, in the order they were made."""

    pair: Ints
    assessor: Ints
    grade: Ints
    """UNJUDGED where the assessor could give none."""
    seconds: Floats
    adjudication: Mask
    """Made by the adjudicator, to settle a disagreement."""
    stands: Mask = field(default_factory=lambda: np.zeros(0, np.bool_))
    """False for one that is paid for and does not count, such as a replaced adjudication."""

    def __post_init__(self) -> None:
        if not len(self.stands):  # by default, every judgment stands
            object.__setattr__(self, "stands", np.ones(len(self.pair), np.bool_))

    def __len__(self) -> int:
        return len(self.pair)

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        columns = (np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls))
        return parts[0] if len(parts) == 1 else cls(*columns)

    def take(self, rows: Ints | Mask) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    @property
    def offsets(self) -> Ints:
        """One segment a pair."""
        return np.flatnonzero(np.concatenate(([-1], self.pair)) != np.append(self.pair, -2))


class Judge(Protocol):
    """Whoever grades the pairs that a strategy proposes."""

    def judge(self, pairs: Ints) -> Judgments:
        """At least one judgment of each pair, in the order of `pairs`."""
