from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign.cli.console import show_blocks, show_json, show_table, usage, working
from campaign.cli.options import (
    AllowMissing,
    ConfigArgument,
    Force,
    Format,
    FormatOption,
    TrackOption,
)
from campaign.cli.withdraw import recall, withdraw
from campaign.render.words import counted

judgments = typer.Typer(
    help="Move judgments in and out of a ledger, or see how far it is.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@judgments.command("import")
def import_(
    config: ConfigArgument,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A filled sheet (CSV or .xlsx), qrels or an export."),
    ],
    assessor: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who judged, unless the file says.")
    ] = None,
    model_labelled: Annotated[
        bool, typer.Option("--model-labelled", help="A model gave these grades, not a person.")
    ] = False,
    outside_pool: Annotated[
        bool, typer.Option("--outside-pool", help="Accept a sheet's pairs that are not pooled.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would happen, and change nothing.")
    ] = False,
    track: TrackOption = None,
) -> None:
    """Add a file's judgments to the ledger: all of them or none, and each once."""
    with working() as progress:
        done = campaign.Ledger(config, track, progress=progress).import_judgments(
            file,
            assessor,
            model_labelled=model_labelled,
            outside_pool=outside_pool,
            dry_run=dry_run,
        )
    counts = {
        "already in the ledger": done.known,
        "replacing an earlier grade": done.replaced,
        "stale, and not standing": done.stale,
        "paid for twice": done.doubles,
    }
    said = f"{'Would import' if dry_run else 'Imported'} {counted(len(done.added), 'record')}"
    said += "".join(f"; {count:,} {what}" for what, count in counts.items() if count) + "."
    if dry_run:
        said += " Nothing was changed."
    elif done.added and done.number:
        said += f" This is import {done.number}."
    typer.echo(said)


@judgments.command("export")
def export(
    config: ConfigArgument,
    current: Annotated[
        bool, typer.Option("--current", help="Only the answers that stand, with all their time.")
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="All that a backup needs.")] = False,
    sheet: Annotated[
        bool, typer.Option("--sheet", help="The pairs still to judge, to fill in.")
    ] = False,
    assessor: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only theirs. A sheet holds its pairs for them."),
    ] = None,
    topic: Annotated[
        list[str] | None, typer.Option(metavar="T", help="A topic for the sheet. May be repeated.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most pairs on the sheet.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="A new file: CSV, or .xlsx for a sheet."
        ),
    ] = None,
    allow_missing: AllowMissing = False,
    track: TrackOption = None,
    force: Force = False,
) -> None:
    """Print the ledger's records as CSV, or a sheet of the pairs still to judge."""
    if sheet and (current or full):
        raise typer.BadParameter("`--sheet` takes neither `--current` nor `--full`.")
    if not sheet and (topic or limit):
        raise typer.BadParameter("`--topic` and `--limit` go with `--sheet`.")
    forms = "name a .csv file, or with `--sheet` an .xlsx."
    with usage("output-form", "-o", forms), working() as progress:
        ledger = campaign.Ledger(config, track, progress=progress)
        if sheet:
            table = ledger.sheet(
                output,
                assessor=assessor,
                topics=topic or None,
                limit=limit,
                allow_missing=allow_missing,
                force=force,
            )
        else:
            table = ledger.export(
                output, assessor=assessor, current=current, full=full, force=force
            )
    if not output:
        show_table(Format.CSV, table, 0)


judgments.command("withdraw")(withdraw)
judgments.command("recall")(recall)


@judgments.command("status")
def status(
    config: ConfigArgument, track: TrackOption = None, style: FormatOption = Format.TABLE
) -> None:
    """Progress, spend, each assessor's work, disagreements, imports and withdrawals."""
    with working() as progress:
        found = campaign.Ledger(config, track, progress=progress).status()
    if style is Format.JSON:
        show_json(asdict(found))
    elif style is Format.CSV:
        show_table(style, found, 2)
    else:
        show_blocks(found.report())
