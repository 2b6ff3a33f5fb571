"""A study is a list of levels, and each level is a view of the qrels."""

from collections.abc import Callable
from dataclasses import dataclass

from campaign.core.qrels import Qrels


@dataclass(frozen=True, eq=False)
class Level:
    study: str
    label: str
    view: Callable[[], Qrels]
    """Made when it is needed, so that a study never holds all its views at once."""
    trial: int = 1
    strategy: str | None = None
    pays_for_unjudged: bool = False
    """Its unjudged pairs were put to an assessor, rather than set aside."""
    covered: bool = True
    """The labels cover its pool. A level that is not covered supports no finding."""
    left_out: tuple[int, ...] = ()
    """The runs whose own contribution it lacks."""
