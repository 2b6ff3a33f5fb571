"""Qrels together with what they cost."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from campaign.core.arrays import Mask
from campaign.core.qrels import UNJUDGED, Qrels
from campaign.judging.usage import Usage


@dataclass(frozen=True, eq=False)
class Assessed:
    """Merged grades, with the pairs that were paid for and what each took."""

    qrels: Qrels
    usage: Usage
    """(pairs,): what judging each pair takes."""
    paid: Mask
    sunk: Usage | None = None
    """(topics + 1,): work that was paid for and left no grade, as it was undone or withdrawn.

    The last column is for topics that the track no longer has.
    """

    @property
    def total(self) -> Usage:
        total = Usage(self.usage.rows @ self.paid.astype(np.float64))
        return total if self.sunk is None else total + self.sunk.sum()

    def within(self, pool: Mask) -> Self:
        """As if only `pool` had been pooled."""
        return type(self)(self.qrels.within(pool), self.usage, self.paid & pool)

    def sampling(self, sample: Mask) -> Self:
        """As if only `sample` had been judged, of the same pool."""
        grade = np.where(sample | ~self.qrels.pooled, self.qrels.grade, UNJUDGED)
        return type(self)(replace(self.qrels, grade=grade), self.usage, self.paid & sample)
