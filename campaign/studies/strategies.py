"""The strategies study: how far each strategy gets on a budget."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial

from campaign.judging.assessed import Assessed
from campaign.judging.loop import Trace
from campaign.studies.levels import Level


@dataclass(frozen=True, eq=False)
class _Trial:
    """It is judged once, to the largest budget. A smaller budget is its beginning."""

    judge: Callable[[], Trace]

    @cached_property
    def _trace(self) -> Trace:
        return self.judge()

    def first(self, judgments: float) -> Assessed:
        return self._trace.first(judgments)


def strategy_levels(
    names: Iterable[str],
    trials: int,
    judge: Callable[[str, int], Trace],
    budgets: Sequence[Decimal],
    topics: int,
    covered: bool,
) -> list[Level]:
    """`judge` takes a strategy's name and a trial."""
    levels = []
    for name in names:
        own = [_Trial(partial(judge, name, number)) for number in range(1, trials + 1)]
        for budget in sorted(set(budgets)):
            for number, trial in enumerate(own, 1):
                view = partial(trial.first, float(budget * topics))
                levels.append(
                    Level("strategies", f"{budget:f}", view, number, name, covered, (), trial)
                )
    return levels
