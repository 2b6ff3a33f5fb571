from typing import Annotated

import typer

from campaign.cli.live import AllowMissing, TrackOption, read_texts, read_track
from campaign.cli.options import ConfigArgument


def judge(
    config: ConfigArgument,
    assessor: Annotated[str, typer.Option(metavar="NAME", help="Who is judging.")],
    allow_missing: AllowMissing = False,
    track: TrackOption = None,
) -> None:
    """Judge in the terminal: one key a grade, or one grade a line from a pipe."""
    from contextlib import closing

    from campaign.cli.terminal_judging import TerminalJudging
    from campaign.ledger.assignments import Assignments

    live = read_track(config, track)
    name, texts = live.assessor(assessor), read_texts(live, allow_missing)
    with closing(Assignments(live, "terminal")) as assignments:
        TerminalJudging(assignments, name, texts).run()
