"""What a strategy is, and the registry of them."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, grouped, position_in_segment, stable_order
from campaign.core.judge import Judgments
from campaign.core.registry import Registry
from campaign.pooling.candidates import Candidates


class Strategy(Protocol):
    """It owns no loop. A new one that observes the judgments so far is in the same state."""

    def propose(self, n: int, topics: Mask | None = None) -> Ints:
        """Up to `n` candidates that it has not seen judged, from `topics` if that is given."""

    def observe(self, judgments: Judgments) -> None:
        """One judgment a candidate."""


strategy: Registry[Strategy | Floats] = Registry("strategy")
"""A function of Candidates gives a Strategy, or a priority for each candidate, highest first."""


def start(name: str, parameters: Mapping[str, object], candidates: Candidates) -> Strategy:
    made = strategy.functions[name](candidates, **parameters)
    return (
        FixedOrder(candidates, in_turns(candidates, made)) if isinstance(made, np.ndarray) else made
    )


def in_turns(candidates: Candidates, priority: Floats) -> Ints:
    """Each topic's best, then each topic's second best, and so on."""
    # Sums that are equal but for the order of their additions must tie.
    fraction, exponent = np.frexp(priority)
    level = np.ldexp(np.round(fraction, 12), exponent)
    by_lot, turn = candidates.by_lot, position_in_segment(candidates.pairs.offsets)
    by_topic = grouped(by_lot[stable_order(-level[by_lot])], candidates.pairs.topic)
    return by_topic[grouped(np.arange(len(turn)), turn)]


class FixedOrder:
    def __init__(self, candidates: Candidates, order: Ints, stratum: Ints | None = None) -> None:
        self.stratum = stratum
        """For a sample: each candidate's stratum."""
        self._order, self._topic = order, candidates.pairs.topic[order]
        self._place = np.full(len(candidates), len(order))
        self._place[order] = np.arange(len(order))
        self._waiting = np.ones(len(order) + 1, np.bool_)

    def propose(self, n: int, topics: Mask | None = None) -> Ints:
        waiting = self._waiting[:-1]
        return self._order[
            np.flatnonzero(waiting if topics is None else waiting & topics[self._topic])[:n]
        ]

    def observe(self, judgments: Judgments) -> None:
        self._waiting[self._place[judgments.pair]] = False
