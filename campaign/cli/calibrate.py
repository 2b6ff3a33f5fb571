from pathlib import Path
from typing import Annotated

import typer

from campaign.cli.console import progress_bars, show_notices, show_rows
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
    from campaign.config.loading import load_config
    from campaign.output.calibrated import calibrated_config, calibrated_file
    from campaign.output.inputs import Inputs
    from campaign.runtime.cluster import executor
    from campaign.track.calibration import calibrate as calibrate_track
    from campaign.track.spec import TrackSpec

    loaded, target = load_config(config), output or Path(f"{config.stem}-synthetic.yaml")
    file = calibrated_file(target, Inputs.of(loaded), force)
    with progress_bars() as progress, executor(jobs, progress, scheduler) as workers:
        fits = [calibrate_track(spec, workers) for spec in TrackSpec.each(loaded)]
    tracks = [(fit.name, fit.with_groups(groups or fit.field.groups), fit.depth) for fit in fits]
    file.write(calibrated_config(loaded.campaign.name, tracks))
    show_notices(notice for fit in fits for notice in fit.notices)
    rows = (
        (
            fit.name,
            figure,
            real,
            fit.simulated[figure],
            fit.simulated[figure] / real if real else None,
        )
        for fit in fits
        for figure, real in fit.real.items()
    )
    show_rows(style, ("track", "figure", "real", "simulated", "ratio"), rows, 2)
    typer.echo(printable(f"Wrote {target}"), err=True)
