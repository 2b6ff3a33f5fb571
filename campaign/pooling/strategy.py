"""What a strategy is, and the registry of them."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, grouped, position_in_segment, stable_order
from campaign.core.judge import Judgments
from campaign.core.plugins import checked_numbers
from campaign.core.problems import InputError, quoted, refusal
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
    chosen = strategy.resolve(name)
    made, is_plugin = chosen.meaning(candidates, **parameters), bool(chosen.user_functions)
    if isinstance(made, FixedOrder):
        if is_plugin:  # its whole order is known, so it is checked at once
            CheckedStrategy(name, made, candidates).propose(len(candidates))
        return made
    if isinstance(made, np.ndarray) or not (hasattr(made, "propose") and hasattr(made, "observe")):
        return FixedOrder(candidates, in_turns(candidates, _priorities(name, made, candidates)))
    return CheckedStrategy(name, made, candidates) if is_plugin else made


def _priorities(name: str, returned: object, candidates: Candidates) -> Floats:
    who = f"the strategy {quoted(name)}"
    each = "an object with `propose` and `observe`, or a priority for each candidate"
    priority = checked_numbers(returned, (len(candidates),), who, each)
    if np.isnan(priority).any():
        remedy = "Give every candidate a number; `-inf` puts it last."
        raise refusal("plugin", f"{who} returned NaN as a priority", remedy)
    return priority


class CheckedStrategy:
    """A plugin's strategy, whose faulty proposals would have the wrong pairs judged and paid."""

    def __init__(self, name: str, inner: Strategy, candidates: Candidates) -> None:
        self._name, self._inner, self._topic = name, inner, candidates.pairs.topic
        self._seen = np.zeros(len(candidates), np.bool_)

    @property
    def stratum(self) -> Ints | None:
        return getattr(self._inner, "stratum", None)

    def propose(self, n: int, topics: Mask | None = None) -> Ints:
        returned = self._inner.propose(n, topics)
        try:
            proposed = np.asarray(returned)
        except ValueError:  # rows of unequal lengths
            proposed = np.asarray(None)
        if proposed.ndim != 1 or (len(proposed) and proposed.dtype.kind not in "iu"):
            raise self._refusal("something other than a list of whole numbers")
        proposed = proposed.astype(np.int64)
        if len(outside := proposed[(proposed < 0) | (proposed >= len(self._seen))]):
            raise self._refusal(f"{outside[0]}, which is out of range")
        if len(np.unique(proposed)) < len(proposed):
            raise self._refusal("one candidate twice")
        if self._seen[proposed].any():
            raise self._refusal("a candidate that it has already seen judged")
        if topics is not None and not topics[self._topic[proposed]].all():
            raise self._refusal("a candidate of a topic that was not asked for")
        return proposed

    def observe(self, judgments: Judgments) -> None:
        self._seen[judgments.pair] = True
        self._inner.observe(judgments)

    def _refusal(self, what: str) -> InputError:
        remedy = (
            f"`propose` must return distinct, unjudged candidates from 0 to {len(self._seen) - 1}, "
            "of the topics that `topics` marks."
        )
        return refusal("plugin", f"the strategy {quoted(self._name)} proposed {what}", remedy)


def in_turns(candidates: Candidates, priority: Floats) -> Ints:
    """Each topic's best, then each topic's second best, and so on."""
    # Sums that are equal but for the order of their additions must tie.
    fraction, exponent = np.frexp(priority)
    level = np.ldexp(np.round(fraction, 12), exponent)
    by_lot, turn = candidates.by_lot, position_in_segment(candidates.pairs.offsets)
    by_topic = grouped(by_lot[stable_order(-level[by_lot])], candidates.pairs.topic)
    return by_topic[grouped(np.arange(len(turn)), turn)]


class FixedOrder:
    """A strategy whose order is set in advance, whatever the judgments."""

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
