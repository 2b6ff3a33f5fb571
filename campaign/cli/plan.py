import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign.cli.console import (
    show_blocks,
    show_table,
    usage,
    working,
)
from campaign.cli.options import ConfigArgument, Force, Format, FormatOption, Jobs, Scheduler, Seed
from campaign.render.blocks import printable
from campaign.render.words import counted


class Part(StrEnum):
    """A table of the plan."""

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
    chosen = _depths(depths)
    if html and html.suffix.lower() != ".html":
        raise typer.BadParameter("name a file that ends in .html.", param_hint="--html")
    with (
        usage("plan-options", said="{remedy}"),
        usage("same-output", said="give `-o` and `--html` a file each."),
        working() as progress,
    ):
        plans = campaign.plan_tracks(
            config,
            depths=chosen,
            money=budget,
            hours=hours,
            track=track,
            seeds=seeds,
            miss=miss,
            seed=seed,
            output=output,
            html=html,
            force=force,
            jobs=jobs,
            progress=progress,
            scheduler=scheduler,
        )
    if style is Format.TABLE and table is None:
        show_blocks(plans.report())
    else:
        show_table(style, plans.table(table or Part.DEPTHS, brief=style is not Format.JSON), 1)
        for each in plans.tracks:
            typer.echo(printable(each.summary()), err=True)
    if output and (pairs := plans.tracks[0].next_pool) is not None:
        typer.echo(printable(f"Wrote {counted(len(pairs), 'pair')} to {output}"), err=True)


def _depths(text: str | None) -> tuple[int, ...]:
    items = [] if text is None else text.replace(" ", "").split(",")
    if not all(re.fullmatch(r"[0-9]{1,18}", item) for item in items):
        raise typer.BadParameter("write whole numbers, as in 5,10,20.", param_hint="--depths")
    return tuple(map(int, items))
