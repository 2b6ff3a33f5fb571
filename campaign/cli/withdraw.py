"""`judgments withdraw` and `judgments recall`."""

from contextlib import closing
from typing import Annotated

import typer

from campaign.cli.live import TrackOption, read_track
from campaign.cli.options import ConfigArgument
from campaign.core.problems import counted, refusal
from campaign.render.blocks import printable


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
    from campaign.formats.sheets import read_time
    from campaign.ledger.assignments import Assignments

    if sum(each is not None for each in (assessor, import_number, undo)) != 1:
        raise typer.BadParameter("give one of `--assessor`, `--import` and `--undo`.")
    if assessor is None and (topic or since):
        raise typer.BadParameter("`--topic` and `--since` go with `--assessor`.")
    try:
        start = since and read_time(since)
    except ValueError as error:
        raise typer.BadParameter(". ".join(error.args), param_hint="--since") from None
    live = read_track(config, track)
    if not live.worklog.records:
        raise refusal("withdrawal", "the ledger is empty", "Check the config.", str(live.path))
    with closing(Assignments(live, "terminal")) as assignments:
        if undo:
            done = assignments.take_back(undo)
            typer.echo(f"Withdrawal {undo} is taken back, for {counted(done.answers, 'answer')}.")
            return
        if import_number:
            done, spend = assignments.withdraw_import(import_number), "It now costs nothing."
        else:
            done = assignments.withdraw_answers(assessor or "", topic or (), start)
            spend = "The work stays in the spend."
    withdrew = f"Withdrew {counted(done.answers, 'answer')}: {done.source}."
    typer.echo(printable(f"{withdrew} {spend} To take this back, pass `--undo {done.number}`."))


def recall(
    config: ConfigArgument,
    assessor: Annotated[str, typer.Option(metavar="NAME", help="Whose sheets.")],
    track: TrackOption = None,
) -> None:
    """Return the pairs that an assessor's sheets hold to the queue."""
    from campaign.ledger.assignments import Assignments

    live = read_track(config, track)
    with closing(Assignments(live, "terminal")) as assignments:
        count = assignments.recall_sheets(live.assessor(assessor))
    typer.echo(f"Returned {counted(count, 'pair')} to the queue.")
