"""One set of runs, with its pools priced and its labels laid on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from campaign.config.models import Track
from campaign.core.arrays import Mask
from campaign.core.matches import Matches
from campaign.core.pool import Pool
from campaign.core.qrels import Qrels
from campaign.core.runs import RunSet
from campaign.core.workers import Workers
from campaign.inference.model import Belief, unlabelled
from campaign.planning.depth_scorer import DepthScorer
from campaign.planning.forecast import pilot_belief
from campaign.planning.prices import Pricing
from campaign.planning.result import Allowance
from campaign.pooling.coverage import COVERED
from campaign.pooling.depth import depth_pool
from campaign.track.inputs import TrackInputs
from campaign.track.pool_choice import DEFAULT_DEPTH, PoolChoice, choose_pool

_USUAL_DEPTHS = (1, 2, 3, 5, 10, 20, 30, 50, 75, 100, 200, 500)


@dataclass(frozen=True, eq=False)
class PlanInputs:
    """What a plan is worked out from."""

    runs: RunSet
    depths: Sequence[int]
    pricing: Pricing
    pool: Pool
    """On a table of the deepest pool and the labelled pairs."""
    labels: Qrels
    threshold: int
    workers: Workers

    @classmethod
    def of(
        cls,
        track: Track,
        loaded: TrackInputs,
        depths: Sequence[int],
        budget: Allowance | None,
        workers: Workers,
        reach: int = 1,
    ) -> Self:
        """Pools are priced to the deepest of `depths`, `reach` and what the budget buys."""
        runs, labels, cap = loaded.runs, loaded.labels, track.pool.runs_per_group
        replay, staff = loaded.source.is_truth, loaded.staff
        bounded = replay and not labels.complete
        choice = choose_pool(track.pool, runs, labels.pairs if bounded else None)
        depths = sorted(set(depths)) or _usual_depths(loaded, choice, replay)
        reach = min(max(depths[-1], reach), runs.longest)
        while True:
            pricing = Pricing.of(track, runs, choice.contributors, staff, loaded.words, reach)
            within = budget and max(each.affordable(budget) for each in pricing.prices.values())
            if within != reach or reach == runs.longest:
                break
            reach = min(3 * reach, runs.longest)
        pool = Pool(pricing.pairs, pricing.best_rank[cap], choice.contributors)
        table = pool.pairs.subset(pool.to_depth(depths[-1])).union(labels.pairs)
        threshold = track.relevance.threshold
        return cls(runs, depths, pricing, pool.on(table), labels.on(table), threshold, workers)

    @cached_property
    def deepest(self) -> Mask:
        return self.pool.to_depth(self.depths[-1])

    @cached_property
    def unlabelled(self) -> Mask:
        return unlabelled(self.labels)

    @property
    def can_forecast(self) -> bool:
        """A model needs to have seen both kinds of label."""
        relevant = self.labels.grade[self.deepest & self.labels.judged] >= self.threshold
        in_doubt = (self.deepest & self.unlabelled).any()
        return bool(relevant.any() and not (relevant.all() and in_doubt))

    @cached_property
    def belief(self) -> Belief:
        return pilot_belief(self.pool, self.matches, self.depths[-1], self.labels)

    @cached_property
    def depth_scorer(self) -> DepthScorer:
        gradable = self.labels.judged | self.unlabelled
        return DepthScorer(
            self.pool, self.runs.run_metadata, self.matches, self.depths, gradable, self.workers
        )

    @cached_property
    def matches(self) -> list[Matches]:
        pairs = self.pool.pairs
        return self.workers.map("Matching runs", lambda run: Matches.of(run, pairs), self.runs.runs)


def _usual_depths(inputs: TrackInputs, choice: PoolChoice, replay: bool) -> list[int]:
    deepest, labels = choice.depth, inputs.labels
    if not replay and len(labels.pairs):
        pooled = depth_pool(inputs.runs, choice.contributors, deepest).pairs
        # A pool that is already judged describes the pilot, and the question is what lies below.
        if np.mean(~unlabelled(labels.on(pooled))) >= COVERED:
            deepest = DEFAULT_DEPTH if deepest < DEFAULT_DEPTH else 2 * deepest
    deepest = min(deepest, inputs.runs.longest)
    return [*(depth for depth in _USUAL_DEPTHS if depth < deepest), deepest]
