from functools import partial
from typing import Annotated

import typer

from campaign.cli import options as shared
from campaign.cli.console import progress_bars, show_notices, show_rows
from campaign.core.choices import Invalid, Order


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
    from campaign.core.workers import Workers
    from campaign.evaluation.scores import EvalOptions, curves_of_files
    from campaign.scoring.curves import Curves
    from campaign.scoring.scorer import Conventions

    conventions = Conventions(threshold, compat=compat, condensed=judged_only)
    options = EvalOptions(conventions, top=top, invalid=invalid, order=order)
    points = partial(Curves.raw if raw else Curves.interpolated, by_topic=by_topic)
    with progress_bars() as progress:
        found, notices = curves_of_files(
            qrels, shared.run_files(runs), points, options, Workers(None, progress)
        )
    show_notices(notices)
    rows = ((run, *point) for run, curve in found.items() for point in curve)
    show_rows(style, ("run", "topic", "rank", "recall", "precision"), rows, 2)
