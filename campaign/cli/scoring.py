"""What the commands that score runs share."""

import re
from typing import TYPE_CHECKING

import typer

from campaign.cli.console import labelled
from campaign.core.choices import Compat, Invalid, Order

if TYPE_CHECKING:
    from campaign.evaluation.scores import EvalOptions
    from campaign.scoring.registry import Measure


def eval_options(
    judged_only: bool,
    threshold: int,
    top: int | None,
    gains: str,
    grade_map: str,
    compat: Compat | None,
    invalid: Invalid,
    order: Order,
) -> EvalOptions:
    """From the options of every command that scores runs as `eval` does."""
    from campaign.evaluation.scores import EvalOptions
    from campaign.scoring.parameters import gains_of
    from campaign.scoring.scorer import Conventions

    worth = gains_of(_assignments(gains, "--gains", r"\d{1,6}=\d{1,6}(\.\d*)?"))
    mapping = _assignments(grade_map, "--map", r"-?\d{1,6}=-?\d{1,6}")
    return EvalOptions(
        Conventions(threshold, worth, compat, judged_only),
        {int(old): int(new) for old, new in mapping.items()},
        top,
        invalid=invalid,
        order=order,
    )


def named_measures(names: list[str]) -> list[Measure]:
    """A trec_eval command line keeps working even if it names a measure that is not offered."""
    from campaign.scoring.names import NOT_OFFERED, MeasureError, parse_measures

    wanted = [name for name in names if name.partition(".")[0] not in ("runid", *NOT_OFFERED)]
    try:
        measures = parse_measures(wanted or names)
    except MeasureError as error:
        raise typer.BadParameter(str(error), param_hint="-m") from None
    for name in sorted(set(names) - {"runid", *wanted}):
        labelled("notice", f"`{name}` is not offered, and is left out.")
    return measures


def _assignments(text: str, option: str, pattern: str) -> dict[str, str]:
    items = text.replace(" ", "").split(",") if text else []
    if not all(re.fullmatch(pattern, item) for item in items):
        raise typer.BadParameter("write grades and values as in 1=1,2=3.", param_hint=option)
    return dict(item.split("=") for item in items)
