from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign.cli.console import (
    show_table,
    working,
)
from campaign.cli.options import ConfigArgument, Force, Format, FormatOption, Jobs, Scheduler
from campaign.render.blocks import printable


def calibrate(
    config: ConfigArgument,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", "--out", metavar="FILE", help="[default: NAME-synthetic.yaml]"
        ),
    ] = None,
    groups: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="N", help="Scale the field to N groups.")
    ] = None,
    style: FormatOption = Format.TABLE,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Fit the generator to a real track, and write a config for its synthetic twin."""
    target = output or Path(f"{config.stem}-synthetic.yaml")
    with working() as progress:
        fitted = campaign.calibrate(
            config,
            target,
            groups=groups,
            force=force,
            jobs=jobs,
            progress=progress,
            scheduler=scheduler,
        )
    show_table(style, fitted, 2)
    typer.echo(printable(f"Wrote {target}"), err=True)
