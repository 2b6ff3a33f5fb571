"""How labels are obtained: by asking for them, and paying."""

from dataclasses import dataclass
from typing import Protocol

from campaign.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Judgments:
    """One element a judgment."""

    pair: Ints
    assessor: Ints
    grade: Ints
    """UNJUDGED where the assessor could give none."""


class Judge(Protocol):
    def judge(self, pairs: Ints) -> Judgments: ...
