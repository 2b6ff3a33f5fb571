from pathlib import Path

import typer

import campaign
from campaign.cli.console import (
    labelled,
    show_blocks,
    show_notices,
    working,
)
from campaign.cli.options import ConfigArgument, Exports, Jobs, Out, Scheduler, Seed
from campaign.render.blocks import printable
from campaign.render.words import counted
lazy from campaign.api.campaigns import output_folder
lazy from campaign.api.process import stopping_cleanly


def run(
    config: ConfigArgument,
    out: Out = None,
    seed: Seed = None,
    jobs: Jobs = None,
    export: Exports = None,
    scheduler: Scheduler = None,
) -> None:
    """Pool, judge, score and study a campaign, or every cell of its sweep."""
    settings = campaign.load_config(config)
    folder = output_folder(settings, out, export or ())
    if settings.campaign.sweep:
        with stopping_cleanly():  # its idle workers last until the program ends
            _sweep(settings, folder, seed, jobs, scheduler)
    else:
        with working() as progress:
            result = campaign.run(
                settings, seed=seed, jobs=jobs, progress=progress, scheduler=scheduler
            )
            result.save(folder, export or ())
        for track in result.tracks:
            show_notices(track.notices)
        show_blocks(result.report(brief=True))
    page = folder / ("sweep.csv" if settings.campaign.sweep else "report.html")
    typer.echo(printable(f"Open {page}. The other files are beside it."), err=True)


def _sweep(
    config: campaign.Config, folder: Path, seed: int | None, jobs: int | None, scheduler: str | None
) -> None:
    with working() as progress:
        result = campaign.sweep(
            config, folder, seed=seed, jobs=jobs, progress=progress, scheduler=scheduler
        )
    for line in result.notices:
        labelled("notice", line)
    if result.resumed:
        labelled("notice", f"{counted(result.resumed, 'cell')} came from an interrupted sweep.")
    show_blocks(result.report())
