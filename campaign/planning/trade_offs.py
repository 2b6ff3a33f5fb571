"""Ways to spend one budget: on more topics, on deeper pools or on judging each pair twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from campaign.core.arrays import Floats, Mask, ratio
from campaign.core.interval import Interval
from campaign.core.randomness import generator
from campaign.core.workers import Workers
from campaign.planning.depth_scorer import DepthScorer
from campaign.scoring.correlation import kendall_tau, runs_above

_REPEATS = 6
_SAMPLES = 300


@dataclass(frozen=True)
class TradeOff:
    """One way to spend a budget on depth, topics and double judging."""

    depth: int
    double: bool
    """Each pair is judged twice, and a third time if the two disagree."""
    topics: int
    """As many as the budget pays for."""
    tau: Interval | None = None
    """MAP's, against faultless judgments of the fullest pool on endlessly many such topics."""


def judgments_if_doubled(
    depth_scorer: DepthScorer, relevant: Mask, depth: int, miss: float
) -> float:
    """For the average pair."""
    error = _error_rates(depth_scorer, relevant, depth, miss)[depth_scorer.pool.to_depth(depth)]
    return 2 + float(np.mean(2 * error * (1 - error)))


def rated(
    options: Sequence[TradeOff],
    depth_scorer: DepthScorer,
    labellings: Mask,
    miss: float,
    seed: int,
    workers: Workers,
) -> list[TradeOff]:
    """New topics are drawn from the present ones, each with several sets of assessors' errors."""
    repeats = [labellings[at % len(labellings)] for at in range(_REPEATS)]
    lots = generator("errors", seed).random((len(repeats), labellings.shape[1]))
    ideal = runs_above(
        np.sum([depth_scorer.average_precision(each) for each in repeats], axis=(0, 2))
    )

    def rate(option: TradeOff) -> TradeOff:
        pooled, scores = depth_scorer.pool.to_depth(option.depth), []
        for relevant, lot in zip(repeats, lots, strict=True):
            error = _error_rates(depth_scorer, relevant, option.depth, miss)
            if option.double:  # two of three must err
                error = error**2 * (3 - 2 * error)
            scores.append(depth_scorer.average_precision(pooled & (relevant ^ (lot < error))))
        by_topic = np.hstack(scores)
        chances = np.full(by_topic.shape[1], 1 / by_topic.shape[1])
        draws = generator("topics", seed).multinomial(option.topics, chances, _SAMPLES)
        taus = kendall_tau(ideal, runs_above(draws @ by_topic.T))
        return replace(option, tau=Interval.of_draws(taus))

    return workers.map("Weighing trade-offs", rate, options)


def _error_rates(depth_scorer: DepthScorer, relevant: Mask, depth: int, miss: float) -> Floats:
    """(pairs,): each pooled pair's chance of a wrong label, if false alarms make up for misses."""
    pairs, pooled = depth_scorer.pool.pairs, depth_scorer.pool.to_depth(depth)
    odds = ratio(pairs.per_topic(pooled & relevant), pairs.per_topic(pooled & ~relevant))
    return np.where(pooled, np.where(relevant, miss, miss * odds.clip(max=1)[pairs.topic]), 0)
