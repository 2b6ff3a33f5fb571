from typing import Annotated

import typer

import campaign
from campaign import Invalid, Order
from campaign.cli import options as shared
from campaign.cli.console import show_table, working


def curves(
    qrels: shared.QrelsArgument,
    runs: shared.RunsArgument,
    raw: Annotated[bool, typer.Option("--raw", help="A point at each hit, not 11 levels.")] = False,
    by_topic: shared.ByTopic = False,
    judged_only: shared.JudgedOnly = False,
    threshold: shared.Threshold = 1,
    top: shared.Top = None,
    compat: shared.CompatOption = None,
    invalid: shared.InvalidOption = Invalid.FAIL,
    order: shared.OrderOption = Order.SCORE,
    style: shared.FormatOption = shared.Format.TABLE,
) -> None:
    """Print precision-recall curves."""
    with working() as progress:
        points = campaign.curves(
            qrels,
            runs,
            raw=raw,
            by_topic=by_topic,
            judged_only=judged_only,
            threshold=threshold,
            top=top,
            compat=compat,
            invalid=invalid,
            order=order,
            progress=progress,
        )
    show_table(style, points, 2)
