"""What each depth will buy: a depth study on many plausible sets of the missing judgments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from campaign.core.arrays import Floats, Mask
from campaign.core.interval import Interval
from campaign.core.matches import Matches
from campaign.core.pool import Pool
from campaign.core.qrels import Qrels
from campaign.core.randomness import generator
from campaign.core.workers import Workers
from campaign.inference.model import Belief, RelevanceModel
from campaign.planning.depth_scorer import DepthScorer, DepthScores
from campaign.scoring.correlation import kendall_tau, runs_above
from campaign.studies.reference import RESAMPLES

DRAWS = 100
# As drawn, MAP's τ held the true value in only 80% of simulated TREC-8-sized campaigns.
_TAU_WIDENING = 1.25


@dataclass(frozen=True)
class Forecast:
    """What one depth buys."""

    relevant: Interval
    tau: Interval
    """MAP's, against the deepest depth."""
    tau_bpref: Interval
    left_out_loss: Interval
    """The share of their MAP that pooled runs lose without their group's unique pairs."""
    tau_fullest: Interval
    """MAP's, against the deepest pool and every label beyond it. Topics are resampled too."""


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Every depth under some labellings."""

    figures: Floats
    """(labellings, 5, depths), in the order of a Forecast's fields."""
    resampled: Floats
    """(samples, depths): the last of those figures, on resampled topics."""

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        figures = np.concatenate([part.figures for part in parts])
        return cls(figures, np.concatenate([part.resampled for part in parts]))

    def forecasts(self, *, few: bool = False) -> list[Forecast]:
        """`few` is for labellings that are whole campaigns, and so too costly to have many of."""
        bounds = ((0, np.inf), (-1, 1), (-1, 1), (-np.inf, 1))
        forecasts = []
        for figures, resampled in zip(self.figures.T, self.resampled.T, strict=True):
            intervals = (
                Interval.of_few(draws, *ends) if few else Interval.of_draws(draws)
                for draws, ends in zip(figures, bounds, strict=False)
            )
            fullest = Interval.of_resampled_tau(Interval.of_draws(figures[-1]).value, resampled)
            relevant, tau, tau_bpref, loss = intervals
            tau = tau if few else _widened(tau)
            forecasts.append(Forecast(relevant, tau, tau_bpref, loss, fullest))
        return forecasts


def pilot_belief(pool: Pool, matches: Sequence[Matches], depth: int, pilot: Qrels) -> Belief:
    return Belief(RelevanceModel(pool.pairs, matches, pool.to_depth(depth)), pilot, pool.best_rank)


def labellings(belief: Belief, threshold: int, seed: int) -> Mask:
    """(labellings, pairs): which pairs are relevant. There is one if nothing is in doubt."""
    count = DRAWS if len(belief.open) else 1
    relevant = np.tile(belief.qrels.grade >= threshold, (count, 1))
    relevant[:, belief.open] = belief.draw(threshold, count, generator("forecast", seed)) > 0
    return relevant


def outcomes(depth_scorer: DepthScorer, relevant: Mask, seed: int, workers: Workers) -> Outcomes:
    """`relevant` is (labellings, pairs)."""
    pool, depths = depth_scorer.pool, depth_scorer.depths
    topics = len(pool.pairs.topics)
    varies: Mask = np.logical_or.reduce(relevant != relevant[0])
    settled = [depth for depth in depths if not varies[pool.to_depth(depth)].any()]
    known = depth_scorer.score(relevant[0], settled)
    beyond = (relevant[0] & ~pool.to_depth(depths[-1])).any()

    def one(at: int) -> Outcomes:
        scores = known + depth_scorer.score(relevant[at], depths[len(settled) :])
        fullest = (
            depth_scorer.average_precision(relevant[at]) if beyond else scores[-1].average_precision
        )
        random, samples = generator("resample", seed, at), -(-RESAMPLES // len(relevant))
        draws = random.multinomial(topics, [1 / topics] * topics, samples).astype(np.float64)
        return _compared(scores, fullest, draws)

    return Outcomes.concat(workers.repeat("Forecasting", one, range(len(relevant))))


def _widened(tau: Interval) -> Interval:
    ends = tau.value + _TAU_WIDENING * (np.array([tau.low, tau.high]) - tau.value)
    return Interval(tau.value, *ends.clip(-1, 1).tolist())


def _compared(scores: Sequence[DepthScores], fullest: Floats, draws: Floats) -> Outcomes:
    by_topic = np.array([*(each.average_precision for each in scores), fullest])
    ranks = runs_above(by_topic.mean(axis=2))
    by_bpref = runs_above(np.array([each.bpref for each in scores]))
    figures = [
        [each.relevant for each in scores],
        kendall_tau(ranks[-2], ranks[:-1]),
        kendall_tau(by_bpref[-1], by_bpref),
        [each.left_out_loss for each in scores],
        kendall_tau(ranks[-1], ranks[:-1]),
    ]
    resampled = runs_above(draws @ by_topic.transpose(0, 2, 1))
    return Outcomes(np.array([figures]), kendall_tau(resampled[-1], resampled[:-1]).T)
