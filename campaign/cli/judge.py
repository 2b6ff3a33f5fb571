from contextlib import closing
from typing import Annotated

import typer

import campaign
from campaign.cli.console import (
    working,
)
from campaign.cli.options import AllowMissing, ConfigArgument, TrackOption
lazy from campaign.cli.terminal_judging import TerminalJudging


def judge(
    config: ConfigArgument,
    assessor: Annotated[str, typer.Option(metavar="NAME", help="Who is judging.")],
    allow_missing: AllowMissing = False,
    track: TrackOption = None,
) -> None:
    """Judge in the terminal: one key a grade, or one grade a line from a pipe."""
    with working() as progress:
        ledger = campaign.Ledger(config, track, progress=progress)
        name, session = ledger.assessor(assessor), ledger.session(allow_missing=allow_missing)
    with closing(session):
        TerminalJudging(session, name).run()
