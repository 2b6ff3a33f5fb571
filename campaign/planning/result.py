"""What is asked of a plan, and what it holds."""

import math
from dataclasses import dataclass
from typing import Literal

from campaign.core.pairs import Pairs
from campaign.core.problems import Problem, refusal
from campaign.judging.cost import Cost
from campaign.planning.forecast import Forecast
from campaign.planning.outlook import TopicOutlook
from campaign.planning.trade_offs import TradeOff

Basis = Literal["simulated", "runs", "recorded", "truth"]
"""What the plan rests on: synthetic campaigns, runs alone, or runs with labels of either kind."""
Advice = Literal["pilot", "enough", "not established", "budget", "unaffordable"]
"""`enough` is a depth that ranks safely. Failing that, it is the deepest listed or affordable."""

_MOST_DEPTHS = 50


@dataclass(frozen=True)
class PlanOptions:
    """What the user asks of a plan."""

    depths: tuple[int, ...] = ()
    money: float | None = None
    hours: float | None = None
    """Like `money`, a limit on the whole pool, with whatever of it is already judged."""
    track: str | None = None
    seeds: int = 10
    """How many campaigns to simulate for a synthetic track."""
    miss: float = 0.2
    """The share of relevant documents that one assessor is taken to miss, for the trade-offs."""

    def __post_init__(self) -> None:
        limits = [limit for limit in (self.money, self.hours) if limit is not None]
        rules = {
            "Give a budget in money or in hours, not both.": len(limits) < 2,
            "Give a budget above 0.": all(0 < limit < math.inf for limit in limits),
            "Give depths from 1 to 1,000,000.": all(1 <= each <= 10**6 for each in self.depths),
            f"Give at most {_MOST_DEPTHS} depths.": len(set(self.depths)) <= _MOST_DEPTHS,
            "Give at least 2 seeds.": self.seeds >= 2,
            "Give a miss rate from 0 to 0.5.": 0 <= self.miss <= 0.5,
        }
        for remedy, holds in rules.items():
            if not holds:
                raise refusal("plan", "the plan's options do not fit", remedy)


@dataclass(frozen=True)
class Allowance:
    """An amount of hours or money."""

    unit: Literal["hours", "money"]
    amount: float


@dataclass(frozen=True)
class DepthRow:
    """What the pool to one depth costs, and what it buys."""

    depth: int
    cost: Cost
    """Of the whole pool. It is exact, but for a simulated plan, where it is the mean."""
    unjudged: int
    """The pairs still to judge."""
    forecast: Forecast | None
    """None without labels to learn from."""
    exact: bool
    """Every pair has a label, so the relevant documents and the left-out loss are counted."""


@dataclass(frozen=True)
class CapRow:
    """The pool when each group may pool only so many runs."""

    runs_per_group: int | None
    runs: int
    costs: list[Cost]
    """One for each of the plan's depths."""
    affordable: int | None
    """The deepest pool within the budget, 0 if there is none, or None without a budget."""


@dataclass(frozen=True)
class Recommendation:
    """The depth that a plan advises, and why."""

    reason: Advice
    row: DepthRow
    """If its depth is not among the plan's, it has no forecast."""
    ranks_from: int | None
    """The depth from which these runs are ranked safely, whatever a left-out group loses."""


@dataclass(frozen=True, eq=False)
class Plan:
    """One track's prices, forecasts and advice."""

    name: str
    basis: Basis
    options: PlanOptions
    topics: int
    runs: int
    pooled_runs: int
    grouped: bool
    """The runs have groups, without which the left-out loss says nothing of reusability."""
    labels: int
    labels_beyond: int
    """Those outside the deepest pool."""
    currency: str | None
    rows: list[DepthRow]
    caps: list[CapRow]
    budget: Allowance | None
    affordable: tuple[int, Cost] | None
    """The deepest pool within the budget, listed or not."""
    trade_budget: Allowance
    """The budget, or else what the pool that the plan aims at costs."""
    trade_offs: list[TradeOff]
    outlook: list[TopicOutlook]
    recommendation: Recommendation
    next_pool: Pairs | None
    """The unjudged pairs to the recommended depth. A simulated plan has none."""
    notices: list[Problem]
