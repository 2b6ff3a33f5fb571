import sys
from enum import StrEnum
from typing import Annotated

import typer

import campaign
from campaign import Invalid, Order
from campaign.cli import options as shared
from campaign.cli.console import (
    show_table,
    usage,
    working,
)
from campaign.cli.scoring import scoring_options


class EvalFormat(StrEnum):
    """The usual formats, and trec_eval's."""

    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    TREC = "trec"


def evaluate(
    qrels: shared.QrelsArgument,
    runs: shared.RunsArgument,
    measure: shared.Measures = None,
    by_topic: shared.ByTopic = False,
    all_topics: Annotated[
        bool, typer.Option("-c", "--all-topics", help="Score missing topics 0 under --compat too.")
    ] = False,
    judged_only: shared.JudgedOnly = False,
    threshold: shared.Threshold = 1,
    top: shared.Top = None,
    gains: shared.Gains = "",
    grade_map: shared.GradeMap = "",
    compat: shared.CompatOption = None,
    invalid: shared.InvalidOption = Invalid.FAIL,
    order: shared.OrderOption = Order.SCORE,
    style: Annotated[EvalFormat, typer.Option("--format", help="How to print.")] = EvalFormat.TABLE,
    jobs: shared.Jobs = None,
) -> None:
    """Score runs against qrels."""
    names = measure or (["official"] if style is EvalFormat.TREC else None)
    options = scoring_options(judged_only, threshold, top, gains, grade_map, compat, invalid, order)
    with usage("measure-name", "-m"), working() as progress:
        options |= {"jobs": jobs, "progress": progress}
        scores = campaign.evaluate(
            qrels, runs, names, all_topics=all_topics, by_topic=by_topic, **options
        )
    if style is EvalFormat.TREC:
        sys.stdout.write(scores.to_trec())
    elif style is EvalFormat.TABLE:
        show_table(shared.Format.TABLE, scores.wide(), 2 if by_topic else 1)
    else:
        show_table(shared.Format(style.value), scores.long(), 3)
