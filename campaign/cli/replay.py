import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from campaign import __version__
from campaign.cli.console import labelled, progress_bars, show_blocks, show_rows
from campaign.cli.options import LARGEST, Format, FormatOption, Jobs
from campaign.core.problems import InputError, counted, listing, refusal
from campaign.render.blocks import printable

if TYPE_CHECKING:
    from campaign.output.replay import Finished, Replay


def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The output of `campaign run`.")],
    timeline: Annotated[
        bool, typer.Option("--timeline", help="Play the judgments back in order.")
    ] = False,
    at: Annotated[
        int | None,
        typer.Option(min=0, max=LARGEST, metavar="N", help="Stop the timeline after N judgments."),
    ] = None,
    steps: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="The moments of the timeline.")
    ] = 10,
    config: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where the config now lies, if DIR has moved without it."
        ),
    ] = None,
    jobs: Jobs = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Run a finished campaign again, and say whether the results are identical."""
    from campaign.core.workers import Workers
    from campaign.output.replay import Finished

    finished = Finished.read(folder, config)
    if timeline or at is not None:
        _play(finished, steps, at, jobs, style)
        return
    with progress_bars() as progress:
        outcome = finished.replay(Workers(jobs, progress))
    _show(outcome, style)
    if not outcome.identical:
        raise typer.Exit(1)


def _show(outcome: Replay, style: Format) -> None:
    from campaign.formats.tables import format_json

    if outcome.version != __version__:
        labelled("notice", f"version {outcome.version} wrote the folder; this is {__version__}.")
    if outcome.config_edited:
        labelled("notice", "the config file is no longer as it was. The manifest's copy was used.")
    if outcome.edited_outputs:
        edited = listing(outcome.edited_outputs)
        labelled("notice", f"edited or deleted since the run: {edited}. The manifest was used.")
    if style is Format.JSON:
        facts = {"identical": outcome.identical, **vars(outcome)}
        if not outcome.changed_plugins:
            del facts["changed_plugins"]
        sys.stdout.write(format_json(facts))
    elif style is Format.CSV:
        inputs = [("input", *change) for change in outcome.changed_inputs.items()]
        inputs += [("plugin", *change) for change in outcome.changed_plugins.items()]
        outputs = [("output", name, "differs") for name in outcome.different]
        show_rows(style, ("role", "file", "state"), inputs + outputs, 3)
    else:
        for name, how in outcome.changed_inputs.items():
            typer.echo(printable(f"The input {name} {how}."))
        for name, how in outcome.changed_plugins.items():
            typer.echo(printable(f"The plugin {name} {how}."))
        files = counted(outcome.outputs, "file")
        if outcome.identical:
            typer.echo(f"The results are identical: all {files} match, byte for byte.")
        else:
            typer.echo(printable(f"The results differ in {listing(outcome.different, 20)}."))


def _play(finished: Finished, steps: int, at: int | None, jobs: int | None, style: Format) -> None:
    from campaign.core.workers import Workers
    from campaign.output.report.timeline import COLUMNS, timeline_report, timeline_rows
    from campaign.track.spec import TrackSpec
    from campaign.track.timeline import timeline

    if finished.is_sweep:
        remedy = "Run one of its cells as a campaign, and play that back."
        raise refusal("sweep", "a sweep has no one timeline", remedy, str(finished.folder))
    specs = TrackSpec.each(finished.config)
    try:
        with progress_bars() as progress:
            played = [timeline(spec, Workers(jobs, progress), steps, at) for spec in specs]
    except InputError as error:
        raise finished.explained(error) from None
    hashes = {path: sha for each in played for path, sha in each.input_hashes.items()}
    for name, how in finished.changed_inputs(hashes).items():
        labelled(
            "notice", f"the input {name} {how}. The timeline is of the inputs as they are now."
        )
    for name, how in finished.changed_plugins().items():
        labelled("notice", f"the plugin {name} {how}.")
    if style is Format.TABLE:
        show_blocks([block for each in played for block in timeline_report(each)])
    else:
        show_rows(style, COLUMNS, [row for each in played for row in timeline_rows(each)], 1)
