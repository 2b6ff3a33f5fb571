"""What each pool depth will cost and buy."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Unpack

from campaign.api import arguments
from campaign.api.configs import AnyConfig, load_config
from campaign.api.data import AnyPath, Data, Runs
from campaign.api.notebooks import framed
from campaign.api.notices import warn
from campaign.config.loading import Config
from campaign.core.problems import InputError, quoted, refusal, suggestion
from campaign.core.qrels import Qrels
from campaign.core.tabular import DataTable, Row, Tabular
from campaign.core.workers import Progress
from campaign.formats.qrels import format_pool
from campaign.formats.writing import real_path
from campaign.output.inputs import Inputs
from campaign.output.plan_page import plan_page_file
from campaign.output.pool_file import PoolFile
from campaign.planning.planner import plan_campaign
from campaign.planning.report import plan_page, plan_report
from campaign.planning.result import Plan, PlanOptions
from campaign.planning.rows import COLUMNS, plan_records
from campaign.planning.sentences import basis, recommendation, within_budget
from campaign.render.blocks import Block
from campaign.runtime.cluster import executor
lazy from campaign.api.settings import TrackSettings
lazy from campaign.api.steps import in_hand

_ANY_SIZE = -(10**18), 10**18
"""`PlanOptions` has the limits."""


@dataclass(frozen=True, eq=False, repr=False)
class PlanResult(Plan, Tabular):
    """One track's plan. It prints as its recommendation, and shows whole in a notebook."""

    @property
    def depth(self) -> int:
        return self.recommendation.row.depth

    def table(self, name: str = "depths") -> DataTable:
        """`depths`, `caps`, `trade-offs` or `topics`."""
        return Plans([self]).table(name)

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return self.table().records()

    def summary(self) -> str:
        """What the plan rests on, what the budget buys, and the recommendation."""
        budget = [within_budget(self, self.budget)] if self.budget else []
        return " ".join([f"{self.name}:", basis(self), *budget, recommendation(self)])

    def __repr__(self) -> str:
        return recommendation(self)

    def _repr_html_(self) -> str:
        return framed(plan_page([self]))


@dataclass(frozen=True)
class Plans(Tabular):
    """A plan for each track of a config."""

    tracks: list[PlanResult]

    def table(self, name: str = "depths", *, brief: bool = False) -> DataTable:
        """As `PlanResult.table`, for all the tracks. `brief` keeps to the command's CSV columns."""
        if name not in COLUMNS:
            raise refusal("table", f"there is no table {quoted(name)}", suggestion(name, COLUMNS))
        records = [record for each in self.tracks for record in plan_records(each, name)]
        header = COLUMNS[name].split()
        if records and not brief:
            header = list(records[0])
        elif len(self.tracks) > 1:
            header.append("track")
        return DataTable(header, [[record[column] for column in header] for record in records])

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return self.table().records()

    def report(self) -> Iterator[Block]:
        return (block for each in self.tracks for block in plan_report(each))

    def _repr_html_(self) -> str:
        return framed(plan_page(self.tracks))


def plan(
    runs: Runs | None = None,
    *,
    config: AnyConfig | None = None,
    truth: Data | Qrels | None = None,
    recorded: Data | Qrels | None = None,
    depths: int | Iterable[int] = (),
    money: float | None = None,
    hours: float | None = None,
    track: str | None = None,
    seeds: int = PlanOptions.seeds,
    miss: float = PlanOptions.miss,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Unpack[TrackSettings],
) -> PlanResult:
    """`plan(runs, recorded=pilot, hours=300)`, or `plan(config=FILE)` for a track of a config."""
    if config is None:
        described = in_hand(runs, truth, recorded, seed or 0, settings)
    elif settings or any(data is not None for data in (runs, truth, recorded)):
        raise refusal("setting", "a config names its own runs, judgments and settings")
    else:
        described = load_config(config).with_seed(seed)
    return plan_tracks(
        described,
        depths=depths,
        money=money,
        hours=hours,
        track=str(track or described.campaign.tracks[0].name),
        seeds=seeds,
        miss=miss,
        jobs=jobs,
        scheduler=scheduler,
    ).tracks[0]


def plan_tracks(
    config: AnyConfig,
    *,
    depths: int | Iterable[int] = (),
    money: float | None = None,
    hours: float | None = None,
    track: str | None = None,
    seeds: int = PlanOptions.seeds,
    miss: float = PlanOptions.miss,
    seed: int | None = None,
    output: AnyPath | None = None,
    html: AnyPath | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> Plans:
    """Plan every track of a config, or the one named.

    `output` is a file for the pool to judge next, and `html` for the plan's page.
    """
    options = _options(depths, money, hours, track, seeds, miss)
    pool_path = None if output is None else arguments.path("output", output)
    page_path = None if html is None else arguments.path("html", html)
    if pool_path and page_path and real_path(pool_path) == real_path(page_path):
        raise refusal("same-output", "`output` and `html` are one file", "Give them a file each.")
    loaded = load_config(config).with_seed(seed)
    if pool_path:
        _check_has_pool(loaded, track)
    inputs = Inputs.of(loaded) if pool_path or page_path else Inputs()
    pool = PoolFile(pool_path, inputs, force) if pool_path else None
    page = plan_page_file(page_path, inputs, force) if page_path else None
    with executor(jobs, progress, scheduler) as workers:
        plans = plan_campaign(loaded, options, workers, pool.check_runs if pool else None)
    if pool and plans[0].next_pool is not None:
        pool.write(format_pool(plans[0].next_pool))
    if page:
        page.write(plan_page(plans))
    warn(notice for each in plans for notice in each.notices)
    return Plans([PlanResult(**vars(each)) for each in plans])


def _options(
    depths: object, money: object, hours: object, track: str | None, seeds: object, miss: object
) -> PlanOptions:
    listed = arguments.one_or_more(depths)
    checked = (
        tuple(arguments.whole_number("depths", depth, *_ANY_SIZE) for depth in listed),
        None if money is None else arguments.number("money", money),
        None if hours is None else arguments.number("hours", hours),
        track,
        arguments.whole_number("seeds", seeds),
        arguments.number("miss", miss),
    )
    try:
        return PlanOptions(*checked)
    except InputError as error:
        raise refusal("plan-options", error.problems[0].cause, error.problems[0].remedy) from None


def _check_has_pool(config: Config, track: str | None) -> None:
    tracks = [each for each in config.campaign.tracks if track in (None, each.name)]
    if len(tracks) > 1:
        raise refusal("output", "a pool is for one track", "Choose it with `--track`.")
    if any(each.runs.synthetic for each in tracks):
        raise refusal("output", "a synthetic track has no pool to judge", "Leave out `-o`.")
