"""Buckley and Voorhees's (2004) random reduction of the qrels."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial

import numpy as np

from campaign.core.arrays import Ints, offsets_of, position_in_segment, ratio
from campaign.core.randomness import uniform
from campaign.judging.assessed import Assessed
from campaign.studies.levels import Level

# Of each topic's non-relevant documents, and of its relevant ones.
_FEWEST_KEPT = (10, 1)


def reduction_levels(
    percents: Sequence[Decimal], trials: int, full: Assessed, threshold: int, seed: int
) -> list[Level]:
    """A trial shuffles each topic's two lists once, so its levels nest."""
    qrels = full.qrels
    judged = np.flatnonzero(qrels.judged)
    pile = 2 * qrels.pairs.topic[judged] + (qrels.grade[judged] >= threshold)
    sizes = np.bincount(pile, minlength=2 * len(qrels.topics))
    keys = qrels.pairs.text_keys[judged]

    @cache
    def place_in_pile(trial: int) -> Ints:
        order = np.argsort(uniform(keys, "reduction", seed, trial))
        order = order[np.argsort(pile[order].astype(np.min_scalar_type(len(sizes))), kind="stable")]
        place = np.empty(len(order), np.int32)
        place[order] = position_in_segment(offsets_of(sizes))
        return place

    @cache
    def kept_of_pile(percent: Decimal) -> Ints:
        top, bottom = (Fraction(percent) / 100).as_integer_ratio()
        nearest = [(2 * top * size + bottom) // (2 * bottom) for size in sizes.tolist()]
        kept: Ints = np.clip(nearest, np.tile(_FEWEST_KEPT, len(qrels.topics)), sizes)
        return kept

    def view(percent: Decimal, trial: int) -> Assessed:
        kept = kept_of_pile(percent)
        sample = np.zeros(len(qrels.pairs), np.bool_)
        sample[judged] = place_in_pile(trial) < kept[pile]
        reduced = full.sampling(sample)
        if qrels.probability is None:
            return reduced
        probability = qrels.probability.copy()
        probability[judged] *= ratio(kept, sizes)[pile]
        return replace(reduced, qrels=replace(reduced.qrels, probability=probability))

    return [
        Level("reduction", f"{percent:f}", partial(view, percent, trial), trial)
        for percent in sorted(set(percents), reverse=True)
        for trial in range(1, trials + 1)
    ]
