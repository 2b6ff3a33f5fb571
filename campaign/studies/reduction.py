"""Buckley and Voorhees's (2004) random reduction of the qrels."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np

from campaign.core.arrays import Ints, grouped, offsets_of, position_in_segment, ratio
from campaign.core.randomness import uniform
from campaign.judging.assessed import Assessed
from campaign.studies.levels import Level

# Of each topic's non-relevant documents, and of its relevant ones.
_FEWEST_KEPT = (10, 1)


def reduction_levels(
    percents: Sequence[Decimal], trials: int, full: Assessed, threshold: int, seed: int
) -> list[Level]:
    piles = _Piles(full, threshold, seed)
    kept = {percent: piles.kept(percent) for percent in sorted(set(percents), reverse=True)}
    return [
        Level("reduction", f"{percent:f}", partial(piles.view, counts, trial), trial)
        for percent, counts in kept.items()
        for trial in range(1, trials + 1)
    ]


class _Piles:
    """Each topic's non-relevant and relevant pairs. A trial shuffles once, so its levels nest."""

    def __init__(self, full: Assessed, threshold: int, seed: int) -> None:
        qrels, self._full, self._seed = full.qrels, full, seed
        self._judged = np.flatnonzero(qrels.judged)
        self._pile = 2 * qrels.pairs.topic[self._judged] + (qrels.grade[self._judged] >= threshold)
        self._sizes = np.bincount(self._pile, minlength=2 * len(qrels.topics))
        self._keys = qrels.pairs.text_keys[self._judged]
        self._places: dict[int, Ints] = {}

    def kept(self, percent: Decimal) -> Ints:
        """How many of each pile."""
        top, bottom = (Fraction(percent) / 100).as_integer_ratio()
        nearest = [(2 * top * size + bottom) // (2 * bottom) for size in self._sizes.tolist()]
        kept: Ints = np.clip(nearest, np.resize(_FEWEST_KEPT, len(nearest)), self._sizes)
        return kept

    def view(self, kept: Ints, trial: int) -> Assessed:
        qrels = self._full.qrels
        sample = np.zeros(len(qrels.pairs), np.bool_)
        sample[self._judged] = self._place_in_pile(trial) < kept[self._pile]
        reduced = self._full.sampling(sample)
        if qrels.probability is None:
            return reduced
        probability = qrels.probability.copy()
        probability[self._judged] *= ratio(kept, self._sizes)[self._pile]
        return replace(reduced, qrels=replace(reduced.qrels, probability=probability))

    def _place_in_pile(self, trial: int) -> Ints:
        if trial not in self._places:
            order = np.argsort(uniform(self._keys, "reduction", self._seed, trial))
            place = np.empty(len(order), np.int32)
            place[grouped(order, self._pile)] = position_in_segment(offsets_of(self._sizes))
            self._places[trial] = place
        return self._places[trial]
