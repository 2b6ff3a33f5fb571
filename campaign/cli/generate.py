from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign.cli.console import (
    working,
)
from campaign.cli.options import ConfigArgument, Jobs, Seed
from campaign.render.blocks import printable


def generate(
    config: ConfigArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Write a campaign's runs, qrels and topics as plain TREC files."""
    with working() as progress:
        made = campaign.generate(config, out, seed=seed, jobs=jobs, progress=progress)
    typer.echo(printable(f"Wrote {out}. To replay it: campaign run {made.config}"))
