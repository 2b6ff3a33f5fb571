"""A study is a list of levels, and each level is a view of the qrels."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from campaign.judging.assessed import Assessed


@dataclass(frozen=True, eq=False)
class Level:
    study: str
    label: str
    view: Callable[[], Assessed]
    """Made when it is needed, so that a study never holds all its views at once."""
    trial: int = 1
    strategy: str | None = None
    covered: bool = True
    """The labels cover its pool. A level that is not covered supports no finding."""
    left_out: tuple[int, ...] = ()
    """The runs whose own contribution it lacks."""
    simulation: Hashable = None
    """The same for levels whose views come from one costly simulation."""


def usual_levels(most: int) -> list[int]:
    usual = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 200, 500, 1000, 2000, 5000)
    return [*(level for level in usual if level < most), most]
