import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from campaign.cli.console import progress_bars, show_blocks, show_notices, show_rows
from campaign.cli.options import ConfigArgument, Force, Format, FormatOption, Jobs, Scheduler, Seed
from campaign.core.problems import InputError, counted, refusal
from campaign.render.blocks import printable

if TYPE_CHECKING:
    from campaign.config.loading import Config
    from campaign.planning.result import Plan


class Part(StrEnum):
    DEPTHS = "depths"
    CAPS = "caps"
    TRADE_OFFS = "trade-offs"
    TOPICS = "topics"


def plan(
    config: ConfigArgument,
    depths: Annotated[
        str | None, typer.Option(metavar="5,10,20", help="The pool depths to compare.")
    ] = None,
    budget: Annotated[
        float | None, typer.Option(metavar="MONEY", help="For the whole pool, pilot included.")
    ] = None,
    hours: Annotated[float | None, typer.Option(metavar="H", help="The budget in hours.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write the pool to judge next."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write the plan as a page with charts.")
    ] = None,
    track: Annotated[str | None, typer.Option(metavar="NAME", help="Plan only this one.")] = None,
    seeds: Annotated[
        int, typer.Option(min=2, max=1000, metavar="N", help="Campaigns for a synthetic track.")
    ] = 10,
    miss: Annotated[
        float, typer.Option(metavar="P", help="An assessor's miss rate, for the trade-offs.")
    ] = 0.2,
    style: FormatOption = Format.TABLE,
    table: Annotated[Part | None, typer.Option(help="Print this table alone.")] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Say what each pool depth will cost and buy, and recommend one."""
    from campaign.config.loading import load_config
    from campaign.formats.qrels import format_pool
    from campaign.formats.writing import real_path
    from campaign.output.inputs import Inputs
    from campaign.output.plan_page import plan_page_file
    from campaign.output.pool_file import PoolFile
    from campaign.planning.planner import plan_campaign
    from campaign.planning.report import plan_page, plan_report
    from campaign.planning.result import PlanOptions
    from campaign.runtime.cluster import executor

    try:
        options = PlanOptions(_depths(depths), budget, hours, track, seeds, miss)
    except InputError as error:
        raise typer.BadParameter(error.problems[0].remedy) from None
    if html and html.suffix.lower() != ".html":
        raise typer.BadParameter("name a file that ends in .html.", param_hint="--html")
    if html and output and real_path(html) == real_path(output):
        raise typer.BadParameter("give `-o` and `--html` a file each.")
    loaded = load_config(config).with_seed(seed)
    if output:
        _check_has_pool(loaded, track)
    inputs = Inputs.of(loaded) if output or html else Inputs()
    pool = PoolFile(output, inputs, force) if output else None
    page = plan_page_file(html, inputs, force) if html else None
    with progress_bars() as progress, executor(jobs, progress, scheduler) as workers:
        plans = plan_campaign(loaded, options, workers, pool.check_runs if pool else None)
    # Files come before printing, which ends the command if nobody is reading.
    pairs = plans[0].next_pool
    if pool and pairs is not None:
        pool.write(format_pool(pairs))
    if page:
        page.write(plan_page(plans))
    show_notices(notice for each in plans for notice in each.notices)
    if style is Format.TABLE and table is None:
        show_blocks(block for each in plans for block in plan_report(each))
    else:
        _show_records(plans, style, table or Part.DEPTHS)
    if pool and pairs is not None:
        typer.echo(printable(f"Wrote {counted(len(pairs), 'pair')} to {output}"), err=True)


def _depths(text: str | None) -> tuple[int, ...]:
    items = [] if text is None else text.replace(" ", "").split(",")
    if not all(re.fullmatch(r"[0-9]{1,18}", item) for item in items):
        raise typer.BadParameter("write whole numbers, as in 5,10,20.", param_hint="--depths")
    return tuple(map(int, items))


def _check_has_pool(config: Config, track: str | None) -> None:
    tracks = [each for each in config.campaign.tracks if track in (None, each.name)]
    if len(tracks) > 1:
        raise refusal("output", "a pool is for one track", "Choose it with `--track`.")
    if any(each.runs.synthetic for each in tracks):
        raise refusal("output", "a synthetic track has no pool to judge", "Leave out `-o`.")


def _show_records(plans: list[Plan], style: Format, table: Part) -> None:
    from campaign.planning.rows import COLUMNS, plan_records
    from campaign.planning.sentences import basis, recommendation, within_budget

    records = [record for each in plans for record in plan_records(each, table)]
    header = COLUMNS[table].split() + ["track"] * (len(plans) > 1)
    if style is Format.JSON and records:
        header = list(records[0])
    show_rows(style, header, ([record[name] for name in header] for record in records), 1)
    for each in plans:
        budget = [within_budget(each, each.budget)] if each.budget else []
        text = " ".join([f"{each.name}:", basis(each), *budget, recommendation(each)])
        typer.echo(printable(text), err=True)
