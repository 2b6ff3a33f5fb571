"""What the commands that score runs share."""

import re

import typer

from campaign import Compat, Invalid, Order
lazy from campaign import ScoringOptions


def scoring_options(
    judged_only: bool,
    threshold: int,
    top: int | None,
    gains: str,
    grade_map: str,
    compat: Compat | None,
    invalid: Invalid,
    order: Order,
) -> ScoringOptions:
    """From the options of every command that scores runs as `eval` does."""
    worth = _assignments(gains, "--gains", r"\d{1,6}=\d{1,6}(\.\d*)?")
    mapping = _assignments(grade_map, "--map", r"-?\d{1,6}=-?\d{1,6}")
    return {
        "judged_only": judged_only,
        "threshold": threshold,
        "top": top,
        "gains": {int(grade): float(gain) for grade, gain in worth.items()},
        "grade_map": {int(old): int(new) for old, new in mapping.items()},
        "compat": compat,
        "invalid": invalid,
        "order": order,
    }


def _assignments(text: str, option: str, pattern: str) -> dict[str, str]:
    items = text.replace(" ", "").split(",") if text else []
    if not all(re.fullmatch(pattern, item) for item in items):
        raise typer.BadParameter("write grades and values as in 1=1,2=3.", param_hint=option)
    return dict(item.split("=") for item in items)
