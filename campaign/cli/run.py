from pathlib import Path
from typing import TYPE_CHECKING

import typer

from campaign.cli.console import labelled, progress_bars, show_blocks, show_notices
from campaign.cli.options import ConfigArgument, Exports, Jobs, Out, Scheduler, Seed
from campaign.core.problems import counted, refusal
from campaign.core.signals import stopping_cleanly
from campaign.render.blocks import printable

if TYPE_CHECKING:
    from campaign.config.loading import Config


def run(
    config: ConfigArgument,
    out: Out = None,
    seed: Seed = None,
    jobs: Jobs = None,
    export: Exports = None,
    scheduler: Scheduler = None,
) -> None:
    """Pool, judge, score and study a campaign, or every cell of its sweep."""
    import campaign.api as api
    from campaign.config.loading import load_config
    from campaign.output.documents import check_exports
    from campaign.output.report.layout import report

    settings = load_config(config)
    folder = output_folder(settings, out)
    check_exports(export or ())
    if settings.campaign.sweep:
        with stopping_cleanly():  # its idle workers last until the program ends
            _sweep(settings, folder, seed, jobs, scheduler)
    else:
        with progress_bars() as progress:
            result = api.run(settings, seed=seed, jobs=jobs, progress=progress, scheduler=scheduler)
            result.save(folder, export or ())
        for track in result.tracks:
            show_notices(track.notices)
        show_blocks(report(result, brief=True))
    page = folder / ("sweep.csv" if settings.campaign.sweep else "report.html")
    typer.echo(printable(f"Open {page}. The other files are beside it."), err=True)


def _sweep(
    config: Config, folder: Path, seed: int | None, jobs: int | None, scheduler: str | None
) -> None:
    import campaign.api as api
    from campaign.output.report.sweep import sweep_report

    with progress_bars() as progress:
        result = api.sweep(
            config, folder, seed=seed, jobs=jobs, progress=progress, scheduler=scheduler
        )
    for line in result.notices:
        labelled("notice", line)
    if result.resumed:
        labelled("notice", f"{counted(result.resumed, 'cell')} came from an interrupted sweep.")
    show_blocks(sweep_report(result))


def output_folder(config: Config, out: Path | None) -> Path:
    """Refuses before the work, not after it."""
    from campaign.output.demo import is_demo
    from campaign.output.folder import OutputFolder
    from campaign.output.inputs import Inputs

    own, stem = config.file.resolve(), config.file.stem
    path = out or Path("results", own.parent.name if stem == "campaign" else stem)
    folder = OutputFolder(path, "sweep" if config.campaign.sweep else "run", own, Inputs.of(config))
    folder.check()
    if out:
        return out
    for manifest in folder.manifests():
        earlier, settings = folder.config_of(manifest), manifest.get("config")
        name = settings.get("name") if isinstance(settings, dict) else None
        if earlier != own and not (
            is_demo(own, config.sha256, config.campaign.name)
            and is_demo(earlier, manifest.get("config_sha256"), name)
        ):
            cause = "it holds the results of another config"
            raise refusal("output", cause, "Name the folder with `--out`.", str(path))
    return path
