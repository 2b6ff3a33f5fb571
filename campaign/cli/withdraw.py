"""`judgments withdraw` and `judgments recall`."""

from typing import Annotated

import typer

import campaign
from campaign.cli.console import usage, working
from campaign.cli.options import ConfigArgument, TrackOption
from campaign.render.blocks import printable
from campaign.render.words import counted


def withdraw(
    config: ConfigArgument,
    assessor: Annotated[str | None, typer.Option(metavar="NAME", help="Whose answers.")] = None,
    topic: Annotated[
        list[str] | None, typer.Option(metavar="T", help="Only on this topic. May be repeated.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Only from then on, as 2030-01-31T09:30Z.")
    ] = None,
    import_number: Annotated[
        int | None, typer.Option("--import", min=1, metavar="N", help="A whole import.")
    ] = None,
    undo: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Take withdrawal N back.")
    ] = None,
    track: TrackOption = None,
) -> None:
    """Stop an assessor's answers, or an import, from counting. Their pairs return to the queue."""
    if sum(each is not None for each in (assessor, import_number, undo)) != 1:
        raise typer.BadParameter("give one of `--assessor`, `--import` and `--undo`.")
    if assessor is None and (topic or since):
        raise typer.BadParameter("`--topic` and `--since` go with `--assessor`.")
    with usage("time", "--since"), working() as progress:
        ledger = campaign.Ledger(config, track, progress=progress)
        if undo:
            done = ledger.take_back(undo)
        elif import_number:
            done = ledger.withdraw_import(import_number)
        else:
            done = ledger.withdraw(assessor or "", topics=topic or None, since=since)
    if undo:
        typer.echo(f"Withdrawal {undo} is taken back, for {counted(done.answers, 'answer')}.")
        return
    spend = "It now costs nothing." if import_number else "The work stays in the spend."
    withdrew = f"Withdrew {counted(done.answers, 'answer')}: {done.source}."
    typer.echo(printable(f"{withdrew} {spend} To take this back, pass `--undo {done.number}`."))


def recall(
    config: ConfigArgument,
    assessor: Annotated[str, typer.Option(metavar="NAME", help="Whose sheets.")],
    track: TrackOption = None,
) -> None:
    """Return the pairs that an assessor's sheets hold to the queue."""
    with working() as progress:
        count = campaign.Ledger(config, track, progress=progress).recall(assessor)
    typer.echo(f"Returned {counted(count, 'pair')} to the queue.")
