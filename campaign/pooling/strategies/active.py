"""Judging what the relevance model most needs to know to settle the ranking of the runs."""

from typing import Annotated

import numpy as np
from pydantic import Field

from campaign.core.arrays import Floats, Ints, Mask, stable_order
from campaign.core.judge import Judgments
from campaign.core.matches import Matches
from campaign.core.qrels import UNJUDGED
from campaign.inference.expectation import ranking_doubt
from campaign.inference.features import Features, among
from campaign.inference.regression import fit
from campaign.pooling.candidates import Candidates
from campaign.pooling.strategy import FixedOrder, in_turns, strategy

_OPENING_TURNS = 2
_GROWTH = 0.25
"""A batch as a share of the judgments before it."""


@strategy("active")
class Active:
    """The pairs, from any topic, whose labels the relevance model doubts and that would most move
    the gaps in MAP between close runs. A share `explore` is drawn at random from the doubtful
    pairs, to keep the model honest about the rest. Score its qrels with `expected-map`, not MAP.
    """

    def __init__(
        self, candidates: Candidates, explore: Annotated[float, Field(ge=0.01, le=0.99)] = 0.3
    ) -> None:
        self._candidates, self._explore = candidates, explore
        members = candidates.in_table
        self._features = Features.of(candidates.matches, members, candidates.pairs.offsets)
        self._matches = Matches.concat(list(among(candidates.matches, members)))
        self._grade = np.full(len(candidates), UNJUDGED)
        self._turn = np.full(len(candidates), len(candidates))
        """When each candidate was judged."""
        self._seen = self._fitted_on = 0
        self._queue = FixedOrder(candidates, in_turns(candidates, self._features.support))

    def propose(self, n: int, topics: Mask | None = None) -> Ints:
        # Batches end at fixed counts, so the state does not depend on how the labels arrived.
        start = 0
        while start + self._batch(start) <= self._seen:
            start += self._batch(start)
        if start > self._fitted_on and self._seen < len(self._candidates):
            order = self._order(self._turn < start)
            self._queue = FixedOrder(self._candidates, order[self._turn[order] >= self._seen])
            self._fitted_on = start
        return self._queue.propose(min(n, self._batch(start)), topics)

    def observe(self, judgments: Judgments) -> None:
        new = self._turn[judgments.pair] >= self._seen
        pairs = judgments.pair[new]
        self._turn[pairs] = self._seen + np.arange(len(pairs))
        self._grade[pairs] = judgments.grade[new]
        self._seen += len(pairs)
        self._queue.observe(judgments)

    def _batch(self, start: int) -> int:
        topics = len(self._candidates.per_topic)
        return topics + int(_GROWTH * start) if start else topics * _OPENING_TURNS

    def _order(self, known: Mask) -> Ints:
        """The other candidates, with the two kinds of choice mixed evenly."""
        candidates = self._candidates
        waiting = candidates.by_lot[~known[candidates.by_lot]]  # ties break in random order
        topic, relevant = candidates.pairs.topic, self._grade >= candidates.threshold
        judged = np.flatnonzero(known & (self._grade >= 0))
        model = fit(self._features, judged, relevant[judged])
        chance = np.where(known, relevant, model.probability())
        variance, lot = (chance * (1 - chance))[waiting], candidates.lot[waiting]
        worth = variance * ranking_doubt(self._matches, topic, chance)[waiting]
        # By `worth` alone, low-ranked pairs would never be judged, and the model would overrate
        # them. So a share of the choices is a weighted random draw.
        weight = variance / np.maximum(np.bincount(topic, chance), 1)[topic[waiting]]
        by_worth = _places(-worth) / (1 - self._explore)
        by_lot = _places(-np.log(lot) / weight) / self._explore
        return waiting[stable_order(np.minimum(by_worth, by_lot))]


def _places(keys: Floats) -> Floats:
    places = np.empty(len(keys))
    places[stable_order(keys)] = np.arange(len(keys)) + 0.5
    return places
