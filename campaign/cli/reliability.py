from typing import Annotated

import typer

import campaign
from campaign import Invalid, Order
from campaign.cli import options as shared
from campaign.cli.console import (
    show_blocks,
    show_table,
    usage,
    working,
)
from campaign.cli.scoring import scoring_options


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
    for option, values in (("--difference", difference or []), ("--bin-width", [bin_width])):
        if not all(value is None or 1e-9 <= value <= shared.LARGEST for value in values):
            raise typer.BadParameter("give a number from 1e-9 to 1e9.", param_hint=option)
    options = scoring_options(judged_only, threshold, top, gains, grade_map, compat, invalid, order)
    with usage("measure-name", "-m"), working() as progress:
        options |= {"jobs": jobs, "progress": progress}
        result = campaign.reliability(
            qrels,
            runs,
            measure or "map",
            differences=difference or (),
            alpha=alpha,
            power=power,
            trials=trials,
            bin_width=bin_width,
            seed=seed,
            **options,
        )
    if style is shared.Format.TABLE:
        show_blocks(result.report(), unwrapped_in_pipes=True)
    else:
        show_table(style, result, 2)
