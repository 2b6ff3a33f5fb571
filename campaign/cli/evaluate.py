import sys
from dataclasses import replace
from enum import StrEnum
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from campaign.cli import options as shared
from campaign.cli.console import Cell, progress_bars, show_notices, show_rows
from campaign.cli.scoring import eval_options, named_measures
from campaign.core.choices import Compat, Invalid, Order

if TYPE_CHECKING:
    from campaign.evaluation.scores import Evaluation


class EvalFormat(StrEnum):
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
    from campaign.core.workers import Workers
    from campaign.evaluation.scores import evaluate_files
    from campaign.evaluation.trec_layout import trec_lines
    from campaign.scoring.names import DEFAULT_MEASURES, SETS

    names = measure or (["official"] if style is EvalFormat.TREC else list(DEFAULT_MEASURES))
    options = eval_options(judged_only, threshold, top, gains, grade_map, compat, invalid, order)
    options = replace(options, all_topics=all_topics, by_topic=by_topic)
    measures = named_measures(names)
    if compat is Compat.V9 and names == ["all_trec"]:  # version 9's set ends before these
        measures = [m for m in measures if m.definition.name not in ("rbp", "rbp_resid", "unj")]
    with progress_bars() as progress:
        files = shared.run_files(runs)
        evaluation = evaluate_files(qrels, files, measures, options, Workers(jobs, progress))
    show_notices(evaluation.notices)
    if style is EvalFormat.TREC:
        run_ids = len(evaluation.scores.runs) > 1 or bool({"runid", *SETS} & set(names))
        lines = trec_lines(evaluation, options, by_topic=by_topic, run_ids=run_ids)
        sys.stdout.write("".join(f"{line}\n" for line in lines))
    elif style is EvalFormat.TABLE:
        _show_table(evaluation, by_topic)
    else:
        scores = evaluation.scores
        rows = (
            (run, *row)
            for at, run in enumerate(scores.runs)
            for row in scores.rows(at, topics=by_topic, overall=True)
        )
        show_rows(shared.Format(style.value), ("run", "topic", "measure", "value"), rows, 3)


def _show_table(evaluation: Evaluation, by_topic: bool) -> None:
    scores = evaluation.scores
    counts = {m.name for m in evaluation.measures if m.definition.total == "sum"}
    rows: list[list[Cell]] = []
    for at, run in enumerate(scores.runs):
        found = scores.rows(at, topics=by_topic, overall=True)
        for topic, own in groupby(found, key=lambda row: row[0]):
            cells = {name: round(value) if name in counts else value for _, name, value in own}
            names = [run, topic] if by_topic else [run]
            rows.append([*names, *map(cells.get, scores.measures)])
    names = ["run", "topic"] if by_topic else ["run"]
    show_rows(shared.Format.TABLE, [*names, *scores.measures], rows, len(names))
