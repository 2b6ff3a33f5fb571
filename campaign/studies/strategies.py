"""The strategies study: how far each strategy gets on a budget."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import partial

from campaign.judging.loop import Trace
from campaign.studies.levels import Level


def strategy_levels(
    traces: Mapping[str, Sequence[Trace]], budgets: Sequence[Decimal], topics: int, covered: bool
) -> list[Level]:
    """Each trial was judged once, to the largest budget. A smaller budget is its beginning."""
    return [
        Level(
            "strategies",
            f"{budget:f}",
            partial(trace.first, float(budget * topics)),
            trial,
            name,
            covered,
        )
        for name, trials in traces.items()
        for budget in sorted(set(budgets))
        for trial, trace in enumerate(trials, 1)
    ]
