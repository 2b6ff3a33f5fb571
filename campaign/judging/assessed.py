"""Qrels together with what they cost."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from campaign.core.arrays import Floats, Mask
from campaign.core.qrels import UNJUDGED, Qrels


@dataclass(frozen=True, eq=False)
class Assessed:
    qrels: Qrels
    usage: Floats
    """(4, pairs): what judging each pair takes, in the rows that `cost` names."""
    paid: Mask

    @property
    def total(self) -> Floats:
        return self.usage @ self.paid.astype(np.float64)

    def within(self, pool: Mask) -> Self:
        """As if only `pool` had been pooled."""
        return replace(self, qrels=self.qrels.within(pool), paid=self.paid & pool)

    def sampling(self, sample: Mask) -> Self:
        """As if only `sample` had been judged, of the same pool."""
        grade = np.where(sample | ~self.qrels.pooled, self.qrels.grade, UNJUDGED)
        return replace(self, qrels=replace(self.qrels, grade=grade), paid=self.paid & sample)
