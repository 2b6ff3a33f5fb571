from typing import Annotated

import typer

from campaign.cli import options as shared
from campaign.cli.console import progress_bars, show_blocks, show_notices, show_rows
from campaign.cli.scoring import eval_options, named_measures
from campaign.core.choices import Invalid, Order


def reliability(
    qrels: shared.QrelsArgument,
    runs: shared.RunsArgument,
    measure: shared.Measures = None,
    difference: Annotated[
        list[float] | None, typer.Option(metavar="D", help="A difference to size a topic set for.")
    ] = None,
    alpha: shared.Alpha = 0.05,
    power: Annotated[
        float,
        typer.Option(callback=shared.probability, metavar="P", help="The chance of detecting it."),
    ] = 0.8,
    trials: Annotated[
        int, typer.Option(min=1, max=shared.LARGEST, metavar="N", help="Draws of each size.")
    ] = 50,
    bin_width: Annotated[
        float | None,
        typer.Option(metavar="D", help="For swap rates. [default: 0.01 for scores from 0 to 1]"),
    ] = None,
    seed: shared.DrawSeed = 0,
    judged_only: shared.JudgedOnly = False,
    threshold: shared.Threshold = 1,
    top: shared.Top = None,
    gains: shared.Gains = "",
    grade_map: shared.GradeMap = "",
    compat: shared.CompatOption = None,
    invalid: shared.InvalidOption = Invalid.FAIL,
    order: shared.OrderOption = Order.SCORE,
    style: shared.FormatOption = shared.Format.TABLE,
    jobs: shared.Jobs = None,
) -> None:
    """Estimate swap rates, and how many topics a comparison needs."""
    from campaign.core.workers import Workers
    from campaign.evaluation.comparison import evaluate_paired
    from campaign.evaluation.reliability import ReliabilityOptions, assess
    from campaign.evaluation.reliability_report import (
        RELIABILITY_COLUMNS,
        reliability_blocks,
        reliability_rows,
    )

    for option, values in (("--difference", difference or []), ("--bin-width", [bin_width])):
        if not all(value is None or 1e-9 <= value <= shared.LARGEST for value in values):
            raise typer.BadParameter("give a number from 1e-9 to 1e9.", param_hint=option)
    design = ReliabilityOptions(difference or (), alpha, power, trials, bin_width, seed)
    options = eval_options(judged_only, threshold, top, gains, grade_map, compat, invalid, order)
    measures = named_measures(measure or ["map"])
    with progress_bars() as progress:
        files, workers = shared.run_files(runs), Workers(jobs, progress)
        result = assess(evaluate_paired(qrels, files, measures, options, workers), design, workers)
    show_notices(result.notices)
    if style is shared.Format.TABLE:
        show_blocks(reliability_blocks(result), unwrapped_in_pipes=True)
    else:
        show_rows(style, RELIABILITY_COLUMNS, reliability_rows(result), 2)
