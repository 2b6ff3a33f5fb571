import sys
from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign import Invalid, Order
from campaign.cli import options as shared
from campaign.cli.console import (
    usage,
    working,
)
from campaign.render.words import counted


def pool(
    depth: Annotated[
        int,
        typer.Option("--depth", "-k", min=1, max=shared.LARGEST, metavar="K", help="Pool depth."),
    ],
    runs: Annotated[
        list[str] | None, typer.Argument(metavar="RUN...", help="Run files or folders.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write here, not to stdout."),
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A run table, for groups and priorities.")
    ] = None,
    runs_per_group: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Pool at most N runs of a group.")
    ] = None,
    exclude: Annotated[
        Path | None, typer.Option(metavar="QRELS", help="Leave out the pairs that these judge.")
    ] = None,
    invalid: shared.InvalidOption = Invalid.FAIL,
    order: shared.OrderOption = Order.SCORE,
    force: shared.Force = False,
) -> None:
    """List the pairs in the top K of any run."""
    no_runs = "give run files, or a --table with a `file` column."
    with usage("no-run-files", said=no_runs), working() as progress:
        found = campaign.pool(
            runs or [],
            depth,
            table=table,
            runs_per_group=runs_per_group,
            exclude=exclude,
            invalid=invalid,
            order=order,
            output=output,
            force=force,
            progress=progress,
        )
    if not output:
        sys.stdout.write(found.to_text())
    pairs, pooled = counted(len(found), "pair"), counted(len(found.contributors), "run")
    typer.echo(f"{pairs} from {pooled} on {counted(len(found.pairs.topics), 'topic')}", err=True)
