"""A plan's forecasts against the judgments that each depth takes."""

from collections.abc import Iterator

from campaign.planning.result import Plan
from campaign.planning.rows import status
from campaign.planning.sentences import ranged
from campaign.render.figures import Axis, Chart, Point, Series
from campaign.studies.findings import SAFE_TAU


def plan_charts(plan: Plan) -> Iterator[Chart]:
    def curve(name: str, figure: str, digits: int, scale: int = 1) -> Series:
        points = []
        for row in plan.rows:
            found = getattr(row.forecast, figure)
            basis = status(plan, plan.rows[-1] if figure.startswith("tau") else row)
            tip = f"Depth {row.depth}, {name}: {ranged(found, digits, scale=scale)}, {basis}"
            value, low, high = (scale * end for end in (found.value, found.low, found.high))
            points.append(Point(row.cost.judgments, value, tip, low, high, basis != "exact"))
        return Series(name, points)

    if any(row.forecast is None for row in plan.rows):
        return
    x = Axis("Judgments", from_zero=True, whole=True)
    note = "One point a depth. Hollow points are forecast, with 90% intervals."
    yield Chart(
        "plan-relevant",
        "Relevant documents that each depth finds",
        x,
        Axis("Relevant documents", from_zero=True, whole=True),
        [curve("Relevant", "relevant", 0)],
        note,
    )
    yield Chart(
        "plan-tau",
        f"Agreement with the ranking at depth {plan.rows[-1].depth}",
        x,
        Axis("Kendall's τ"),
        [curve("MAP", "tau", 3), curve("bpref", "tau_bpref", 3)],
        note,
        SAFE_TAU,
    )
    yield Chart(
        "plan-left-out",
        f"What a {'group' if plan.grouped else 'run'} loses when left out of the pool",
        x,
        Axis("MAP lost (%)", from_zero=True),
        [curve("Loss", "left_out_loss", 1, 100)],
        note,
    )
