"""The charts of figures by level."""

import re
from collections.abc import Callable

from campaign.render.blocks import with_interval
from campaign.render.figures import Axis, Chart, Point, Series
from campaign.studies.context import TrackFacts
from campaign.studies.findings import SAFE_TAU
from campaign.studies.levels.results import LevelSummary

Lines = dict[str, list[LevelSummary]]
"""The levels along each line of a chart, by the line's name."""

TAU = Axis("Kendall's τ")


def tau_chart(
    track: TrackFacts,
    quantity: str,
    axis: Axis,
    lines: Lines,
    x: Callable[[LevelSummary], float] = lambda level: level.number,
) -> Chart:
    def point(level: LevelSummary) -> Point:
        tau = level.tau_fullest
        tip = f"{level.measure} at {level.level}: τ {with_interval(tau)}"
        return Point(x(level), tau.value, tip, tau.low, tau.high, doubtful=not level.covered)

    note = f"Against {track.reference}, with 95% intervals. The dashed line is {SAFE_TAU}."
    if not all(level.covered for levels in lines.values() for level in levels):
        note += " The labels do not cover the hollow points."
    series = [Series(name, list(map(point, levels))) for name, levels in lines.items()]
    name = "tau-by-" + re.sub(r"\W+", "-", quantity)
    return Chart(name, f"τ by {quantity}", axis, TAU, series, note, rule=SAFE_TAU)


def relevant_chart(quantity: str, axis: Axis, lines: Lines) -> Chart:
    series = series_of(
        lines,
        lambda level: level.relevant,
        lambda level: f"{level.relevant:,.0f} relevant in {level.judgments:,.0f}",
    )
    y = Axis("Relevant documents, all topics", from_zero=True, whole=True)
    title = f"Relevant documents found by {quantity}"
    return Chart(f"relevant-by-{quantity}", title, axis, y, series)


def series_of(
    lines: Lines, y: Callable[[LevelSummary], float], words: Callable[[LevelSummary], str]
) -> list[Series]:
    def point(name: str, level: LevelSummary) -> Point:
        tip = f"{name} at {level.level}: {words(level)}".strip()
        return Point(level.number, y(level), tip, doubtful=not level.covered)

    return [Series(name, [point(name, each) for each in levels]) for name, levels in lines.items()]
