from typing import Annotated

import typer

import campaign
from campaign import Correction, Invalid, Order, SignificanceTest
from campaign.cli import options as shared
from campaign.cli.console import (
    show_blocks,
    show_table,
    usage,
    working,
)
from campaign.cli.scoring import scoring_options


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
    options = scoring_options(judged_only, threshold, top, gains, grade_map, compat, invalid, order)
    with usage("measure-name", "-m"), working() as progress:
        options |= {"jobs": jobs, "progress": progress}
        result = campaign.compare(
            qrels,
            runs,
            measure or "map",
            test=test,
            alpha=alpha,
            correction=correction,
            trials=trials,
            seed=seed,
            baseline=baseline,
            **options,
        )
    if style is shared.Format.TABLE:
        show_blocks(result.report(), unwrapped_in_pipes=True)
    else:
        show_table(style, result, 3)
