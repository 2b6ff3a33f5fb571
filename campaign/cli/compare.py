from typing import Annotated

import typer

from campaign.cli import options as shared
from campaign.cli.console import progress_bars, show_blocks, show_notices, show_rows
from campaign.cli.scoring import eval_options, named_measures
from campaign.core.choices import Correction, Invalid, Order, SignificanceTest


def compare(
    qrels: shared.QrelsArgument,
    runs: shared.RunsArgument,
    measure: shared.Measures = None,
    test: Annotated[SignificanceTest, typer.Option(help="The test.")] = SignificanceTest.T,
    alpha: shared.Alpha = 0.05,
    correction: Annotated[
        Correction, typer.Option(help="For the number of pairs; tukey needs none.")
    ] = Correction.HOLM,
    trials: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=shared.LARGEST,
            metavar="N",
            help="Random trials. [default: 10000, or more if the correction needs them]",
        ),
    ] = None,
    seed: shared.DrawSeed = 0,
    baseline: Annotated[
        str | None, typer.Option(metavar="RUN", help="Test against this one run, by name or file.")
    ] = None,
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
    """Test which runs differ significantly."""
    from campaign.core.workers import Workers
    from campaign.evaluation import comparison
    from campaign.evaluation.comparison_report import PAIR_COLUMNS, comparison_blocks, pair_rows
    from campaign.scoring.significance import Criterion

    criterion = Criterion(test, alpha, correction, trials)
    options = eval_options(judged_only, threshold, top, gains, grade_map, compat, invalid, order)
    measures = named_measures(measure or ["map"])
    with progress_bars() as progress:
        files, workers = shared.run_files(runs), Workers(jobs, progress)
        evaluation = comparison.evaluate_paired(qrels, files, measures, options, workers)
        names = evaluation.scores.runs
        base = None if baseline is None else comparison.find_run(baseline, names, files)
        result = comparison.compare(evaluation, criterion, seed, base, workers)
    show_notices(result.notices)
    if style is shared.Format.TABLE:
        show_blocks(comparison_blocks(result), unwrapped_in_pipes=True)
    else:
        show_rows(style, PAIR_COLUMNS, pair_rows(result), 3)
