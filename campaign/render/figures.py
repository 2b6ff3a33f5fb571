"""What a chart holds, apart from how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Axis:
    title: str
    """With its unit."""
    log: bool = False
    reverse: bool = False
    from_zero: bool = False
    whole: bool = False
    """Only whole numbers get a tick."""


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    tip: str
    low: float | None = None
    high: float | None = None
    doubtful: bool = False
    """Drawn hollow."""


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]
    style: Literal["line", "points", "backdrop"] = "line"


@dataclass(frozen=True)
class Chart:
    name: str
    """For its file."""
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    note: str = ""
    rule: float | None = None
    """A level to mark across the chart."""
    diagonal: bool = False


@dataclass(frozen=True)
class HeatMap:
    name: str
    title: str
    unit: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]
    note: str = ""


Figure = Chart | HeatMap
