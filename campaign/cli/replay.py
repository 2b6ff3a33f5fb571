from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign.cli.console import show_blocks, show_json, show_table, working
from campaign.cli.options import LARGEST, Format, FormatOption, Jobs
from campaign.render.blocks import printable
from campaign.render.words import counted, listing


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
    if timeline or at is not None:
        with working() as progress:
            played = campaign.timeline(
                folder, steps=steps, at=at, config=config, jobs=jobs, progress=progress
            )
        if style is Format.TABLE:
            show_blocks(played.report())
        else:
            show_table(style, played, 1)
        return
    with working() as progress:
        outcome = campaign.replay(folder, config=config, jobs=jobs, progress=progress)
    _show(outcome, style)
    if not outcome.identical:
        raise typer.Exit(1)


def _show(outcome: campaign.Replay, style: Format) -> None:
    if style is Format.JSON:
        facts = {"identical": outcome.identical, **vars(outcome)}
        if not outcome.changed_plugins:
            del facts["changed_plugins"]
        show_json(facts)
    elif style is Format.CSV:
        show_table(style, outcome, 3)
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
