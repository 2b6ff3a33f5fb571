from pathlib import Path
from typing import Annotated

import typer

from campaign.cli.console import progress_bars
from campaign.core.problems import refusal
from campaign.report.blocks import printable


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where the files are.")] = Path(),
) -> None:
    """Write campaign.yaml for the files in a folder."""
    from campaign.core.workers import Workers
    from campaign.pipeline.scaffold import NO_QRELS, scaffold
    from campaign.storage.folder import write_file

    config = folder / "campaign.yaml"
    if not folder.is_dir():
        raise refusal("no-file", "there is no such folder", "Check the path.", str(folder))
    if config.exists():
        raise refusal("output", "the file exists", "Rename or delete it first.", str(config))
    with progress_bars() as progress:
        text = scaffold(folder, Workers(None, progress))
    write_file(config, text)
    command = "plan" if NO_QRELS in text else "run"
    typer.echo(printable(f"Wrote {config}. Read it, then: campaign {command} {config}"))
