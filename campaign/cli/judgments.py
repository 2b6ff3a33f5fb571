import sys
from pathlib import Path
from typing import Annotated

import typer

from campaign.cli.console import (
    labelled,
    progress_bars,
    show_blocks,
    show_notices,
    show_problems,
    show_rows,
)
from campaign.cli.live import AllowMissing, TrackOption, read_track
from campaign.cli.options import ConfigArgument, Force, Format, FormatOption
from campaign.cli.withdraw import recall, withdraw
from campaign.core.problems import counted, quoted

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
    from campaign.formats.sheets import read_import
    from campaign.ledger.importing import import_judgments

    source, live = read_import(file), read_track(config, track)
    done = import_judgments(
        live,
        source,
        assessor,
        model_labelled=model_labelled,
        outside_pool=outside_pool,
        dry_run=dry_run,
    )
    show_problems(done.notices)
    counts = {
        "already in the ledger": done.known,
        "replacing an earlier grade": done.replaced,
        "stale, and not standing": done.stale,
        "paid for twice": done.doubles,
    }
    said = f"{'Would import' if dry_run else 'Imported'} {counted(len(done.records), 'record')}"
    said += "".join(f"; {count:,} {what}" for what, count in counts.items() if count) + "."
    if dry_run:
        said += " Nothing was changed."
    elif done.records and done.number:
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
    from campaign.config.loading import load_config
    from campaign.core.workers import Workers
    from campaign.formats.sheets import SHEET_COLUMNS, is_fragile_in_csv
    from campaign.formats.tables import format_csv
    from campaign.ledger.sheet import sheet_rows
    from campaign.output.inputs import Inputs
    from campaign.output.output_file import OutputFile

    if sheet and (current or full):
        raise typer.BadParameter("`--sheet` takes neither `--current` nor `--full`.")
    if not sheet and (topic or limit):
        raise typer.BadParameter("`--topic` and `--limit` go with `--sheet`.")
    suffix = output.suffix.lower() if output else ""
    if suffix in (".xls", ".ods") or (suffix == ".xlsx" and not sheet):
        raise typer.BadParameter("name a .csv file, or with `--sheet` an .xlsx.", param_hint="-o")
    # No earlier export counts as this command's own: it may be a sheet that someone has filled in.
    target = OutputFile(output, Inputs.of(load_config(config)), force) if output else None
    live = read_track(config, track) if sheet else None
    if live:
        name = assessor and live.assessor(assessor)
        with progress_bars() as progress:
            texts = live.texts(Workers(None, progress), allow_missing=allow_missing)
        rows = sheet_rows(live, texts, name, topic or (), limit)
        text = format_csv(SHEET_COLUMNS, rows)
    else:
        text = _records(config, track, assessor, current, full)
    if target and live and suffix == ".xlsx":
        from campaign.formats.workbook_writing import sheet_workbook

        target.write(sheet_workbook(rows, live.settings.grades, live.guidelines))
    elif target:
        target.write(f"\ufeff{text}")  # the mark tells Excel that it is UTF-8
    if live:
        show_notices(live.notices)
        held = f"held for {name} for up to {live.settings.sheet_days:g} days"
        if not name:
            held = "held for nobody, so others may judge them too. `--assessor` holds them"
        if not rows:
            held = "as the rest are judged, held by others, or beyond the budget"
        labelled("notice", f"the sheet has {counted(len(rows), 'pair')}, {held}.")
        if not live.dispatcher.looks_ahead:
            labelled("notice", "each answer decides what follows, so a topic has one new pair.")
        ids = (str(cell) for row in rows for cell in row[:2])
        if suffix != ".xlsx" and (fragile := next(filter(is_fragile_in_csv, ids), None)):
            cause = f"a spreadsheet may take an id such as {quoted(fragile)} for a number or a date"
            labelled("notice", f"{cause}, and change it. `-o sheet.xlsx` keeps ids as they are.")
    if not target:
        sys.stdout.write(text)


def _records(config: Path, track: str | None, name: str | None, current: bool, full: bool) -> str:
    """It reads no run, so the judgments can be got out whatever else is broken."""
    from campaign.config.loading import load_config
    from campaign.formats.ledger import read_ledger
    from campaign.ledger.backups import export_text
    from campaign.ledger.live import ledger_spec

    records = read_ledger(ledger_spec(load_config(config), track).ledger_path)[0]
    return export_text(records, name, current=current, full=full)


judgments.command("withdraw")(withdraw)
judgments.command("recall")(recall)


@judgments.command("status")
def status(
    config: ConfigArgument, track: TrackOption = None, style: FormatOption = Format.TABLE
) -> None:
    """Progress, spend, each assessor's work, disagreements, imports and withdrawals."""
    from dataclasses import asdict, astuple, fields

    from campaign.formats.tables import format_json
    from campaign.ledger.status import TopicStatus, status_of
    from campaign.ledger.status_report import status_report

    live = read_track(config, track)
    found = status_of(live)
    show_notices(live.notices)
    if style is Format.JSON:
        sys.stdout.write(format_json(asdict(found)))
    elif style is Format.CSV:
        show_rows(style, [each.name for each in fields(TopicStatus)], map(astuple, found.topics), 2)
    else:
        show_blocks(status_report(found))
