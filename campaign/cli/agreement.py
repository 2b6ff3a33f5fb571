from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign.cli.console import (
    show_table,
    working,
)
from campaign.cli.options import Format, FormatOption, Threshold


def agreement(
    files: Annotated[list[Path], typer.Argument(metavar="QRELS...", help="One file an assessor.")],
    matrix: Annotated[
        bool, typer.Option("--matrix", help="Print how the second file grades the first's grades.")
    ] = False,
    threshold: Threshold = 1,
    style: FormatOption = Format.TABLE,
) -> None:
    """Measure how far qrels files agree."""
    if len(files) < 2 or (matrix and len(files) > 2):
        raise typer.BadParameter("give two qrels files, or without --matrix two or more.")
    with working():
        found = (
            campaign.confusion(*files) if matrix else campaign.agreement(files, threshold=threshold)
        )
    show_table(style, found, 1 if matrix else 2)
