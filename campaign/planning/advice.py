"""What a plan advises: one depth, and other ways to spend the same budget."""

import math
from collections.abc import Callable, Sequence
from itertools import takewhile

from campaign.core.arrays import Mask
from campaign.planning.inputs import PlanInputs
from campaign.planning.prices import PriceList
from campaign.planning.result import Advice, Allowance, DepthRow, Recommendation
from campaign.planning.trade_offs import TradeOff, judgments_if_doubled, rated
from campaign.pooling.coverage import COVERED
from campaign.studies.findings import SAFE_TAU, TOLERATED_MEAN_LOSS

PILOT_SHARE = 0.2
_TOPIC_RANGE = 3
"""A trade-off has at most this many times more, or fewer, topics than the track."""


def recommend(
    rows: Sequence[DepthRow], row_at: Callable[[int], DepthRow], aim: int, grouped: bool
) -> Recommendation:
    """`aim` is the deepest depth that is wanted and can be paid for, or 0."""

    def advise(reason: Advice, depth: int) -> Recommendation:
        listed = (row for row in rows if row.depth == depth)
        return Recommendation(
            reason, next(listed, None) or row_at(depth), _safe_from(rows, math.inf)
        )

    if not aim:
        return advise("unaffordable", 1)
    if rows[-1].forecast is None:
        most = PILOT_SHARE * row_at(aim).cost.judgments
        small = takewhile(lambda depth: row_at(depth).cost.judgments <= most, range(1, aim))
        depth = max(small, default=1)
        while depth < aim and not row_at(depth).unjudged:  # an earlier pilot taught nothing
            depth += 1
        return advise("pilot", depth)
    safe = _safe_from(rows, TOLERATED_MEAN_LOSS if grouped else math.inf)
    if safe is not None and safe <= aim:
        return advise("enough", safe)
    cut_short = row_at(aim).cost.judgments < rows[-1].cost.judgments
    return advise("budget" if cut_short else "not established", aim)


def trade_offs(
    inputs: PlanInputs,
    prices: PriceList,
    budget: Allowance,
    labellings: Mask | None,
    miss: float,
    seed: int,
) -> list[TradeOff]:
    """Without labels there is no τ, and double judging is priced without its third judgments."""
    topics, options = len(inputs.runs.topics), []
    for depth in inputs.depths:
        twice = 2.0
        if labellings is not None:
            twice = judgments_if_doubled(inputs.depth_scorer, labellings[0], depth, miss)
        options += [
            TradeOff(depth, passes > 1, prices.topics(budget, depth, passes))
            for passes in (1, twice)
        ]
    near = [
        each for each in options if topics / _TOPIC_RANGE <= each.topics <= topics * _TOPIC_RANGE
    ]
    if labellings is None or not near:
        return near
    return rated(near, inputs.depth_scorer, labellings, miss, seed, inputs.workers)


def _safe_from(rows: Sequence[DepthRow], most_loss: float) -> int | None:
    """The shallowest depth from which τ and the left-out loss both stay within their limits."""

    def is_safe(row: DepthRow) -> bool:
        return row.forecast is not None and (
            row.forecast.tau_fullest.low >= SAFE_TAU
            and row.forecast.left_out_loss.value <= most_loss
        )

    # A pool that is all but the deepest agrees with it, whatever either is worth.
    most = COVERED * rows[-1].cost.judgments
    safe = takewhile(is_safe, reversed(rows))
    return min((row.depth for row in safe if row.cost.judgments < most), default=None)
