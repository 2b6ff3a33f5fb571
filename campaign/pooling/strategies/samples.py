"""Random samples of the pool, for infAP, xinfAP and statAP. Any prefix of one is a sample too."""

from typing import Annotated

import numpy as np
from pydantic import Field

from campaign.core.arrays import grouped, offsets_of, position_in_segment
from campaign.core.problems import refusal
from campaign.core.settings import Count, OneOrMore
from campaign.pooling.candidates import Candidates
from campaign.pooling.strategy import FixedOrder, in_turns, strategy

Rate = Annotated[float, Field(ge=1e-6, le=1)]


@strategy("uniform")
def uniform_sample(candidates: Candidates, rate: Rate = 0.2) -> FixedOrder:
    """A share `rate` of each topic's pool, or as much as the budget buys."""
    return stratified_sample(candidates, [], [rate])


@strategy("stratified")
def stratified_sample(
    candidates: Candidates,
    strata: OneOrMore[Count] | None = None,
    rates: OneOrMore[Rate] | None = None,
) -> FixedOrder:
    """Strata end at the best ranks in `strata` (a tenth of the depth), and the last takes the rest.
    Each is sampled at its rate in `rates` (1, then 0.2); under a budget, in that proportion.
    """
    ends = sorted([-(-int(candidates.rank.max()) // 10)] if strata is None else strata)
    rates = rates or [1.0] + [0.2] * len(ends)
    if len(rates) != len(ends) + 1:
        cause = f"`stratified` has {len(ends) + 1} strata but {len(rates)} rates"
        raise refusal("config", cause, "Give one rate more than there are ranks in `strata`.")
    stratum = np.searchsorted(ends, candidates.best_rank)
    cell = candidates.pairs.topic * len(rates) + stratum
    size = np.bincount(cell)
    place = np.empty(len(candidates))
    place[grouped(candidates.by_lot, cell)] = position_in_segment(offsets_of(size))
    # The share of its stratum's quota that is used when a pair is reached. The first pair of
    # each stratum gets 0, so that every stratum is sampled.
    progress = np.where(place > 0, (place + 0.5) / (size[cell] * np.array(rates)[stratum]), 0)
    order = in_turns(candidates, -progress)
    return FixedOrder(
        candidates, order if candidates.budgeted else order[progress[order] <= 1], stratum
    )
