from pathlib import Path
from typing import Annotated

import typer

from campaign.cli.console import progress_bars, show_blocks, show_notices
from campaign.cli.options import Jobs, Out, Seed
from campaign.report.blocks import printable


def run(
    config: Annotated[Path, typer.Argument(metavar="CONFIG", help="The campaign's YAML file.")],
    out: Out = None,
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Pool, judge, score and study a campaign."""
    from campaign import api
    from campaign.report.layout import report
    from campaign.storage.folder import replaceable_files

    folder = out or Path("results", config.stem)
    replaceable_files(folder)  # refuse before the work, not after it
    with progress_bars() as progress:
        result = api.run(config, seed=seed, jobs=jobs, progress=progress)
        api.save(result, folder)
    for track in result.tracks:
        show_notices(track.notices)
    show_blocks(report(result, brief=True))
    typer.echo(printable(f"The report and its tables are in {folder}"), err=True)
