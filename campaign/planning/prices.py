"""What a pool costs at every depth, before anything is judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from campaign.config.models import Track
from campaign.core.arrays import Ints, offsets_of, position_in_segment
from campaign.core.pairs import Pairs
from campaign.core.pool import NEVER
from campaign.core.runs import RunSet
from campaign.judging.cost import Cost, Meter
from campaign.judging.usage import Usage
from campaign.planning.result import Allowance
from campaign.pooling.depth import contributors, intern_tops
from campaign.track.judging import document_lengths
from campaign.track.staffing import Staff

Cap = int | None
"""On the runs that a group may pool."""

_USUAL_CAPS = (1, 2, 3, 5)
_MOST_TOPICS = 10**9


@dataclass(frozen=True, eq=False)
class PriceList:
    """What one pool costs at each depth."""

    meter: Meter
    usage: Usage
    """(depths from 0,): what the pool to each depth takes."""
    passes: float
    """The judgments of the average pair, with a panel's second judgments."""

    @property
    def reach(self) -> int:
        return len(self.usage) - 1

    def cost(self, depth: int) -> Cost:
        return self.meter.price(self._usage(depth))

    def spent(self, depth: int) -> Allowance:
        cost = self.cost(depth)
        return Allowance("money", cost.money) if cost.money else Allowance("hours", cost.hours)

    def affordable(self, budget: Allowance) -> int:
        """The deepest pool within the budget, or 0."""
        amounts = self.meter.amount(budget.unit, self.usage[1:] * self.passes)
        return int(np.count_nonzero(amounts <= budget.amount))

    def topics(self, budget: Allowance, depth: int, passes: float) -> int:
        """How many average topics the budget buys, with so many judgments of each pair."""
        meter, one = self.meter, self._usage(depth) * passes / self.passes / self.meter.topics
        fixed, first = (
            float(replace(meter, topics=count).amount(budget.unit, one * count)) for count in (0, 1)
        )
        count = (budget.amount - fixed) / (first - fixed) if first > fixed else _MOST_TOPICS
        return int(min(count + 1e-6, _MOST_TOPICS))

    def _usage(self, depth: int) -> Usage:
        return self.usage[min(depth, self.reach)] * self.passes

    @classmethod
    def mean(cls, lists: Sequence[Self]) -> Self:
        rows = np.mean([_to_depth(each.usage, lists[0].reach).rows for each in lists], axis=0)
        return cls(lists[0].meter, Usage(rows), lists[0].passes)


@dataclass(frozen=True, eq=False)
class Pricing:
    """The pool of each cap on runs per group, down to one depth."""

    pairs: Pairs
    pooled: dict[Cap, tuple[int, ...]]
    best_rank: dict[Cap, Ints]
    prices: dict[Cap, PriceList]

    @classmethod
    def of(
        cls,
        track: Track,
        runs: RunSet,
        chosen: tuple[int, ...],
        staff: Staff,
        words: Mapping[str, int] | None,
        depth: int,
    ) -> Self:
        """`chosen` are the runs that the track pools, under its own cap."""
        pooled = _caps(track, runs, chosen)
        tops = {at: runs.runs[at].top(depth) for at in sorted(set().union(*pooled.values()))}
        pairs, pair = intern_tops(runs.topics, list(tops.values()))
        cuts = offsets_of([len(top.docs) for top in tops.values()])[1:-1]
        brought = dict(zip(tops, np.split(pair, cuts), strict=True))
        lengths = document_lengths(pairs, words, staff.tariff.words_per_document)
        meter = staff.meter(len(runs.topics), lengths)
        usage = meter.usage(meter.as_expected(np.arange(len(pairs))))
        panel, best_rank, prices = track.judging.panel, {}, {}
        passes = 1 + panel.overlap * (panel.judges - 1)
        for cap, members in pooled.items():
            best = best_rank[cap] = np.full(len(pairs), NEVER)
            for at in members:
                np.minimum.at(best, brought[at], position_in_segment(tops[at].offsets) + 1)
            prices[cap] = PriceList(meter, _to_depth(_by_rank(usage, best).cumsum(), depth), passes)
        return cls(pairs, pooled, best_rank, prices)


def _by_rank(usage: Usage, best_rank: Ints) -> Usage:
    inside = best_rank < NEVER
    return usage.map(lambda row: np.bincount(best_rank[inside], row[inside], 2))


def _to_depth(usage: Usage, depth: int) -> Usage:
    """The last ranks may add no pair, and are still depths that a budget can buy."""
    return usage[np.minimum(np.arange(depth + 1), len(usage) - 1)]


def _caps(track: Track, runs: RunSet, chosen: tuple[int, ...]) -> dict[Cap, tuple[int, ...]]:
    """The track's own cap, and the usual ones that give another set of runs."""
    own, excluded = track.pool.runs_per_group, track.pool.exclude_types
    # Runs that were inferred not to have been pooled stay out under every cap.
    barred = set(contributors(runs.run_metadata, own, excluded)) - set(chosen)
    found = {own: chosen}
    for cap in (None, *_USUAL_CAPS):
        members = tuple(
            at for at in contributors(runs.run_metadata, cap, excluded) if at not in barred
        )
        if members and members not in found.values():
            found[cap] = members
    return dict(sorted(found.items(), key=lambda item: item[0] or NEVER))
