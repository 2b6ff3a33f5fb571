"""Charts as SVG, for the page and for export.

They are drawn here because Vega's renderer takes longer to start than a whole study takes to run.
"""

import math
import textwrap
from collections.abc import Iterator, Sequence

from campaign.render.blocks import markup_text
from campaign.render.figures import Chart, Figure, HeatMap, Point, Series
from campaign.render.scales import Scale

# Okabe and Ito's colour-blind safe palette. Series differ in shape too, for print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c7a00")
_SHAPES = (
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
    "m-3-3h6v6h-6z",
    "m0-4.2l4 7h-8z",
    "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
    "m0 4.2l4-7h-8z",
)
_DASHES = ("none", "6 3", "2 3")
_GREY, _INK = "#8a929b", "#1f2933"
_WIDTH, _LEFT, _RIGHT, _PLOT_HEIGHT, _LINE = 480, 62, 466, 230, 16
_LETTER = 6.3
"""The usual width of a character, for laying out legends and labels."""
_LIGHT, _DARK = (247, 251, 255), (8, 48, 107)


def to_svg(figure: Figure) -> str:
    width = _WIDTH if isinstance(figure, Chart) else 2 * _WIDTH
    parts = [_text(0, 14, figure.title, 'font-size="14" font-weight="bold"')]
    bottom = _chart(figure, parts) if isinstance(figure, Chart) else _heat_map(figure, parts)
    for line in textwrap.wrap(figure.note, int(width / 5.6)):
        bottom += 14
        parts.append(_text(0, bottom, line, 'font-size="11" fill="#52606d"'))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 6}" role="img" '
        f'aria-label="{markup_text(figure.title)}" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="12" fill="{_INK}">{"".join(parts)}</svg>'
    )


def _chart(chart: Chart, parts: list[str]) -> float:
    drawn = [[p for p in each.points if math.isfinite(p.x + p.y)] for each in chart.series]
    if not any(drawn):
        parts.append(_text(0, 40, "There is nothing to draw: the runs cannot be ranked."))
        return 50
    top = _legend(chart.series, parts) + 8
    bottom = top + _PLOT_HEIGHT
    xs = [point.x for points in drawn for point in points]
    ys = [y for points in drawn for point in points for y in (point.y, *_band(point))]
    ys += [] if chart.rule is None else [chart.rule]
    if chart.diagonal:
        xs = ys = xs + ys
    x, y = Scale(chart.x, xs, _LEFT, _RIGHT), Scale(chart.y, ys, bottom, top)
    for tick in x.ticks:
        parts.append(f'<path d="M{x(tick)} {top}V{bottom}" stroke="#e8ebee"/>')
        parts.append(_text(x(tick), bottom + 15, _number(tick), 'text-anchor="middle"'))
    for tick in y.ticks:
        parts.append(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#e8ebee"/>')
        parts.append(_text(_LEFT - 6, y(tick) + 4, _number(tick), 'text-anchor="end"'))
    parts.append(f'<path d="M{_LEFT} {top}V{bottom}H{_RIGHT}" fill="none" stroke="{_GREY}"/>')
    parts.append(_text((_LEFT + _RIGHT) / 2, bottom + 32, chart.x.title, 'text-anchor="middle"'))
    turned = 'text-anchor="middle" transform="rotate(-90)"'
    parts.append(_text(-(top + bottom) / 2, 11, chart.y.title, turned))
    guide = f'stroke="{_INK}" stroke-dasharray="4 4" stroke-opacity=".6"'
    if chart.rule is not None:
        parts.append(f'<path d="M{_LEFT} {y(chart.rule)}H{_RIGHT}" {guide}/>')
    if chart.diagonal:
        parts.append(f'<path d="M{x(min(xs))} {y(min(xs))}L{x(max(xs))} {y(max(xs))}" {guide}/>')
    layers = [list(_marks(at, each, drawn[at], x, y)) for at, each in enumerate(chart.series)]
    parts += (part for layer in zip(*layers, strict=True) for part in layer)
    return bottom + 38


def _marks(at: int, series: Series, points: Sequence[Point], x: Scale, y: Scale) -> Iterator[str]:
    """A series' band, line and points, so that no band hides another series' points."""
    colour = _colour(at, series)
    points = points if series.style == "points" else sorted(points, key=lambda point: point.x)
    banded = [point for point in points if _band(point)]
    edge = [(p.x, _band(p)[0]) for p in banded] + [(p.x, _band(p)[1]) for p in reversed(banded)]
    outline = " ".join(f"{x(a)},{y(b)}" for a, b in edge)
    band = f'<polygon points="{outline}" fill="{colour}" opacity=".14" stroke="{colour}"/>'
    yield band if edge else ""
    path = " ".join(f"{x(point.x)},{y(point.y)}" for point in points)
    stroke = f'stroke="{colour}" stroke-width="1.8" stroke-dasharray="{_dash(at)}"'
    yield f'<polyline points="{path}" fill="none" {stroke}/>' if series.style != "points" else ""
    yield "".join(
        _marker(at, x(p.x), y(p.y), colour, p.doubtful, f"<title>{markup_text(p.tip)}</title>")
        for p in points
        if series.style != "backdrop"
    )


def _legend(series: Sequence[Series], parts: list[str]) -> float:
    left, line = 0.0, 34
    for at, each in enumerate(series if len(series) > 1 else ()):
        name = _cut(each.name, 34)
        width = 36 + _LETTER * len(name)
        if left + width > _WIDTH:
            left, line = 0, line + _LINE
        colour = _colour(at, each)
        if each.style != "points":
            stroke = f'stroke="{colour}" stroke-width="1.8" stroke-dasharray="{_dash(at)}"'
            parts.append(f'<path d="M{left} {line - 4}h16" {stroke}/>')
        if each.style != "backdrop":
            parts.append(_marker(at, left + 8, line - 4, colour))
        parts.append(_text(left + 19, line, name))
        left += width
    return line + 2 if len(series) > 1 else 20


def _heat_map(heat: HeatMap, parts: list[str]) -> float:
    low, high = min(map(min, heat.values)), max(map(max, heat.values))
    left = 12 + _LETTER * 0.85 * min(max(map(len, heat.rows)), 28)
    top, tall = 50, max(min(18, 560 // len(heat.rows)), 4)
    wide = round(min((2 * _WIDTH - left) / len(heat.columns), 48), 2)
    shades = [
        "#"
        + "".join(f"{round(a + (b - a) * n / 32):02x}" for a, b in zip(_LIGHT, _DARK, strict=True))
        for n in range(33)
    ]
    parts.append(_text(left - 6, 38, f"{heat.unit}  {_number(round(low, 2))}", 'text-anchor="end"'))
    parts += (_cell(left + 5 * n, 28, 5.3, 12, shade, "") for n, shade in enumerate(shades))
    parts.append(_text(left + 172, 38, _number(round(high, 2))))
    columns = [markup_text(column) for column in heat.columns]
    for row, (name, values) in enumerate(zip(heat.rows, heat.values, strict=True)):
        y, run = top + row * tall, markup_text(name)
        if row % math.ceil(11 / tall) == 0:
            parts.append(
                _text(
                    left - 6, y + tall / 2 + 3, _cut(name, 28), 'font-size="10" text-anchor="end"'
                )
            )
        for at, (column, value) in enumerate(zip(columns, values, strict=True)):
            shade = shades[round(32 * (value - low) / (high - low or 1))]
            tip = f"<title>{run}, topic {column}: {value:.3f}</title>"
            parts.append(_cell(round(left + at * wide, 1), y, wide, tall, shade, tip))
    bottom = top + tall * len(heat.rows)
    every = math.ceil(_LETTER * (max(map(len, heat.columns)) + 0.5) / wide)
    for at in range(0, len(columns), every):
        where = left + (at + 0.5) * wide
        parts.append(
            _text(where, bottom + 13, heat.columns[at], 'font-size="10" text-anchor="middle"')
        )
    parts.append(
        _text(left + wide * len(columns) / 2, bottom + 30, "Topic", 'text-anchor="middle"')
    )
    return bottom + 36


def _cell(x: float, y: float, width: float, height: float, fill: str, tip: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}">{tip}</rect>'


def _marker(at: int, x: float, y: float, colour: str, hollow: bool = False, tip: str = "") -> str:
    fill = f'fill="{"#fff" if hollow else colour}" fill-opacity=".85" stroke="{colour}"'
    return f'<path d="M{x} {y}{_SHAPES[at % len(_SHAPES)]}" {fill}>{tip}</path>'


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{markup_text(text)}</text>'


def _band(point: Point) -> tuple[float, ...]:
    if point.low is None or point.high is None or math.isnan(point.low + point.high):
        return ()
    return point.low, point.high


def _colour(at: int, series: Series) -> str:
    return _GREY if series.style == "backdrop" else _COLOURS[at % len(_COLOURS)]


def _dash(at: int) -> str:
    return _DASHES[at // len(_COLOURS) % len(_DASHES)]


def _number(value: float) -> str:
    return f"{value + 0:,.10g}"


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
