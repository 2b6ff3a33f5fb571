from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign import Order
from campaign.cli import options as shared
from campaign.cli.console import (
    show_problems,
    show_table,
    usage,
    working,
)
from campaign.render.words import counted, listing


def check(
    files: Annotated[
        list[str], typer.Argument(metavar="CONFIG | RUN...", help="A YAML config, or run files.")
    ],
    topics: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The topics that runs must answer.")
    ] = None,
    max_documents: Annotated[
        int | None, typer.Option(min=1, max=shared.LARGEST, metavar="N", help="The most a topic.")
    ] = None,
    id_pattern: Annotated[
        str | None, typer.Option(metavar="REGEX", help="What each document id must match.")
    ] = None,
    order: shared.OrderOption = Order.SCORE,
    style: shared.FormatOption = shared.Format.TABLE,
) -> None:
    """List everything wrong with a config or with runs."""
    with usage("id-pattern", "--id-pattern"), usage("config-alone"), working() as progress:
        checked = campaign.check(
            files,
            topics=topics,
            max_documents=max_documents,
            id_pattern=id_pattern,
            order=order,
            progress=progress,
        )
    if style is shared.Format.TABLE:
        show_problems(checked.problems, err=False)
        severities = [problem.severity for problem in checked.problems]
        tally = [counted(severities.count(kind), kind) for kind in ("error", "notice", "note")]
        typer.echo(f"{counted(checked.files, 'run file')} checked: {listing(tally)}.")
    else:
        show_table(style, checked, 3)
    if not checked.ok:
        raise typer.Exit(1)
