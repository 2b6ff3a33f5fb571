"""What each pool depth will cost and buy."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from campaign.api import arguments
from campaign.api.campaigns import framed, loaded
from campaign.api.data import AnyPath, Data, Runs, warn
from campaign.api.steps import in_hand
from campaign.core.problems import quoted, refusal, suggestion
from campaign.core.qrels import Qrels
from campaign.core.tabular import DataTable
from campaign.planning.planner import plan_campaign
from campaign.planning.report import plan_page
from campaign.planning.result import Plan, PlanOptions
from campaign.planning.rows import COLUMNS, plan_records
from campaign.planning.sentences import recommendation
from campaign.runtime.cluster import executor


@dataclass(frozen=True, eq=False, repr=False)
class PlanResult(Plan):
    """One track's plan. It prints as its recommendation, and shows whole in a notebook."""

    @property
    def depth(self) -> int:
        return self.recommendation.row.depth

    def table(self, name: str = "depths") -> DataTable:
        """`depths`, `caps`, `trade-offs` or `topics`."""
        if name not in COLUMNS:
            raise refusal("table", f"there is no table {quoted(name)}", suggestion(name, COLUMNS))
        records = plan_records(self, name)
        header = list(records[0]) if records else COLUMNS[name].split()
        return DataTable(header, [list(record.values()) for record in records])

    def __repr__(self) -> str:
        return recommendation(self)

    def _repr_html_(self) -> str:
        return framed(plan_page([self]))


def plan(
    runs: Runs | None = None,
    *,
    config: AnyPath | None = None,
    truth: Data | Qrels | None = None,
    recorded: Data | Qrels | None = None,
    depths: Iterable[int] = (),
    money: float | None = None,
    hours: float | None = None,
    track: str | None = None,
    seeds: int = PlanOptions.seeds,
    miss: float = PlanOptions.miss,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> PlanResult:
    """`plan(runs, recorded=pilot, hours=300)`, or `plan(config=FILE)` for a track of a config."""
    if config is None:
        described = in_hand(runs, truth, recorded, seed or 0, settings)
    elif settings or any(data is not None for data in (runs, truth, recorded)):
        raise refusal("setting", "a config names its own runs, judgments and settings")
    else:
        described = loaded(arguments.path("config", config)).with_seed(seed)
    several = isinstance(depths, Iterable) and not isinstance(depths, str | bytes)
    options = PlanOptions(
        tuple(
            arguments.whole_number("depths", depth) for depth in (depths if several else [depths])
        ),
        None if money is None else arguments.number("money", money),
        None if hours is None else arguments.number("hours", hours),
        str(track or described.campaign.tracks[0].name),
        arguments.whole_number("seeds", seeds),
        arguments.number("miss", miss),
    )
    with executor(jobs, None, scheduler) as workers:
        (made,) = plan_campaign(described, options, workers)
    warn(made.notices)
    return PlanResult(**vars(made))
