"""What a chart holds, apart from how it is drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from campaign.core.tabular import Row, Tabular


@dataclass(frozen=True)
class Axis:
    """The title and the scale of one side of a chart."""

    title: str
    """With its unit."""
    log: bool = False
    reverse: bool = False
    from_zero: bool = False
    whole: bool = False
    """Only whole numbers get a tick."""


@dataclass(frozen=True)
class Point:
    """A value, with the words shown on hovering and the ends of its interval."""

    x: float
    y: float
    tip: str
    low: float | None = None
    high: float | None = None
    doubtful: bool = False
    """Drawn hollow."""


@dataclass(frozen=True)
class Series:
    """Points that share a colour and a name in the legend."""

    name: str
    points: Sequence[Point]
    style: Literal["line", "points", "backdrop"] = "line"


@dataclass(frozen=True)
class Chart(Tabular):
    """Series on two axes. As a table, it has a row for each point."""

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

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return ("series", "x", "y", "low", "high", "doubtful", "tip"), (
            (series.name, point.x, point.y, point.low, point.high, point.doubtful, point.tip)
            for series in self.series
            for point in series.points
        )


@dataclass(frozen=True)
class HeatMap(Tabular):
    """A grid of shaded values. As a table, it has a row for each cell."""

    name: str
    title: str
    unit: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]
    note: str = ""

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return ("row", "column", "value"), (
            (row, column, value)
            for row, values in zip(self.rows, self.values, strict=True)
            for column, value in zip(self.columns, values, strict=True)
        )


Figure = Chart | HeatMap
