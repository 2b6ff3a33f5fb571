"""From data to positions, with round ticks."""

import math
from collections.abc import Sequence
from itertools import count, pairwise, takewhile

from campaign.render.figures import Axis

_TICKS = 6
_MARGIN = 0.04
_ROOM = 26
"""The least distance between two labels."""


class Scale:
    """Maps an axis's values to positions in the drawing, and chooses its ticks."""

    def __init__(self, axis: Axis, values: Sequence[float], start: float, end: float) -> None:
        self._log = axis.log and min(values) > 0
        low, high = min(min(values), 0 if axis.from_zero else math.inf), max(values)
        first, last = self._spread(low), self._spread(high)
        margin = _MARGIN * (last - first) or (1 if axis.whole else 0.1 * max(abs(last), 0.5))
        self._first = first - margin * (not axis.from_zero or low < 0 or low == high)
        self._last = last + margin
        self._start, self._end = (end, start) if axis.reverse else (start, end)
        self.ticks = self._log_ticks(low, high) if self._log else []
        places = sorted(set(values))
        if self._log and all(abs(self(a) - self(b)) > _ROOM for a, b in pairwise(places)):
            self.ticks = places  # ticks at the values themselves, such as a study's levels
        elif len(self.ticks) < 3:
            ends = (math.exp(at) if self._log else at for at in (self._first, self._last))
            self.ticks = _even_ticks(*ends, whole=axis.whole)

    def __call__(self, value: float) -> float:
        share = (self._spread(value) - self._first) / (self._last - self._first)
        return round(self._start + share * (self._end - self._start), 1)

    def _spread(self, value: float) -> float:
        return math.log(value) if self._log else value

    def _log_ticks(self, low: float, high: float) -> list[float]:
        steps = (1, 2, 5) if high / low < 300 else (1,)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        ticks = (step * 10.0**power for power in powers for step in steps)
        return [tick for tick in ticks if self._first <= math.log(tick) <= self._last]


def _even_ticks(low: float, high: float, *, whole: bool) -> list[float]:
    rough = (high - low) / _TICKS
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(size * power for size in (1, 2, 5, 10) if size * power >= rough), whole)
    ticks = (round(n * step, 12) for n in count(math.ceil(low / step)))
    return list(takewhile(lambda tick: tick <= high, ticks))
