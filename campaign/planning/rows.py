"""A plan's tables as records, for CSV and JSON."""

from collections.abc import Iterator

from campaign.core.interval import Interval
from campaign.formats.tables import Cell
from campaign.planning.result import DepthRow, Plan

Record = dict[str, Cell]

COLUMNS = {
    "depths": "depth judgments hours cost relevant relevant_low relevant_high tau tau_low tau_high",
    "caps": "runs_per_group runs depth judgments hours days cost affordable_depth",
    "trade-offs": "depth double topics tau tau_low tau_high",
    "topics": "topic judged relevant unjudged relevant_left next_yield doubt pays",
}
"""Of each table's CSV. JSON has every key of the records."""

_FORECAST = ("relevant", "tau", "tau_bpref", "left_out_loss", "tau_fullest")


def plan_records(plan: Plan, table: str) -> list[Record]:
    records = {"depths": _depths, "caps": _caps, "trade-offs": _trade_offs, "topics": _topics}
    return [{**record, "track": plan.name} for record in records[table](plan)]


def status(plan: Plan, row: DepthRow) -> str | None:
    """Of the row's relevant documents and left-out loss. τ is exact only if the deepest row is."""
    if row.forecast is None:
        return None
    return "simulated" if plan.basis == "simulated" else "exact" if row.exact else "forecast"


def _depths(plan: Plan) -> Iterator[Record]:
    for row in plan.rows:
        cost = row.cost
        record: Record = {
            "depth": row.depth,
            "judgments": cost.judgments,
            "hours": cost.hours,
            "cost": cost.money,
        }
        for name in _FORECAST:
            record |= _ends(name, getattr(row.forecast, name, None))
        yield record | {
            "days": cost.days,
            "calendar_days": cost.calendar_days,
            "unjudged": row.unjudged,
            "relevant_is": status(plan, row),
            "tau_is": status(plan, plan.rows[-1]),
            "recommended": row.depth == plan.recommendation.row.depth,
        }


def _caps(plan: Plan) -> Iterator[Record]:
    for cap in plan.caps:
        for row, cost in zip(plan.rows, cap.costs, strict=True):
            figures = cost.judgments, cost.hours, cost.days, cost.money, cap.affordable
            cells = cap.runs_per_group, cap.runs, row.depth, *figures
            yield dict(zip(COLUMNS["caps"].split(), cells, strict=True))


def _trade_offs(plan: Plan) -> Iterator[Record]:
    return ({**vars(each), **_ends("tau", each.tau)} for each in plan.trade_offs)


def _topics(plan: Plan) -> Iterator[Record]:
    return (dict(vars(each)) for each in plan.outlook)


def _ends(name: str, interval: Interval | None) -> Record:
    ends = (None,) * 3 if interval is None else (interval.value, interval.low, interval.high)
    return dict(zip((name, f"{name}_low", f"{name}_high"), ends, strict=True))
