"""A level is one view of the qrels, under which every run is scored again."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from campaign.core.arrays import Floats
from campaign.core.problems import refusal
from campaign.judging.assessed import Assessed
from campaign.render.figures import Axis


@dataclass(frozen=True, eq=False)
class Level:
    """One trial of one level of a study."""

    label: str
    view: Callable[[], Assessed]
    """Made when it is needed, so that a study never holds all its views at once."""
    _: KW_ONLY
    trial: int = 1
    strategy: str | None = None
    covered: bool = True
    """The labels cover its pool. A level that is not covered supports no finding."""
    left_out: tuple[int, ...] = ()
    """The runs whose own contribution it lacks."""
    simulation: Hashable = None
    """The same for levels whose views come from one costly simulation."""
    study: str = ""
    """Filled in when the study is run."""

    def __post_init__(self) -> None:
        view: object = self.view
        if not callable(view):
            remedy = (
                "Give a function that makes them, such as `partial(context.final.within, mask)`."
            )
            raise refusal("plugin", "a level is given its qrels ready made", remedy)


Observer = Callable[[Level, Floats], Iterable[Any]]
"""From a level and its (measures, runs, topics) scores, small records to keep. It must pickle."""


@dataclass(frozen=True, kw_only=True)
class LevelScale:
    """What a study's levels measure, in the words of its sentences, tables and charts."""

    quantity: str
    """Completes a chart's title, "τ by …"."""
    axis: Axis
    column: str
    """Heads the levels in a table."""
    condition: str
    """Opens a sentence: "With fewer groups pooled"."""
    reach: str = "down to {}"
    """How far τ holds, around a level's label."""
    listed: str = "levels {}"
    """Around a list of labels."""
    headline: str = ""
    """If given, the headline on MAP and bpref says which is steadier "Under …"."""
    higher_is_poorer: bool = False
    varies_pool: bool = False
    """The fullest level is then the largest pool tried, rather than the final qrels."""


def usual_levels(most: int) -> list[int]:
    usual = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 200, 500, 1000, 2000, 5000)
    return [*(level for level in usual if level < most), most]
