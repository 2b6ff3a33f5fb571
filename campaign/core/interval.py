"""A figure with its interval, and the ways of finding one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from campaign.core.arrays import Floats

_TAILS = (0.05, 0.95)


@dataclass(frozen=True)
class Interval:
    """A value between two ends. An exact figure has both at its value; an undefined one is NaN."""

    value: float
    low: float
    high: float

    @property
    def sure_sign(self) -> int:
        """1 or -1 if the interval lies to one side of 0 by more than rounding."""
        return (self.low > 1e-12) - (self.high < -1e-12)

    @classmethod
    def of_resampled(cls, value: float, samples: Floats, bound: float = np.inf) -> Self:
        """95%: the samples' spread about their median, placed around the value, within ±`bound`.

        Resampling adds noise to scores that already hold some, which pulls τ down. Plain
        percentiles would often lie wholly below the value itself.
        """
        ordered = np.sort(samples[~np.isnan(samples)])
        if not len(ordered):
            return cls(float(value), np.nan, np.nan)
        tail = int(0.025 * len(ordered))
        ends = ordered[[tail, -1 - tail]] - ordered[len(ordered) // 2] + value
        return cls(float(value), *np.clip(ends, -bound, bound).tolist())

    @classmethod
    def of_draws(cls, draws: Floats, value: float | None = None) -> Self:
        """The mean, or `value`, and the range that one more draw falls in nine times out of ten."""
        if not len(draws := draws[~np.isnan(draws)]):
            return cls(np.nan, np.nan, np.nan)
        low, high = np.quantile(draws, _TAILS, method="weibull").tolist()
        if value is None:
            value = float(np.clip(draws.mean(), draws.min(), draws.max()))
        return cls(value, min(low, value), max(high, value))

    @classmethod
    def of_few(cls, draws: Floats, least: float = -np.inf, most: float = np.inf) -> Self:
        """The same by Student's t, for draws that are too few to have tails of their own."""
        from scipy.special import stdtrit

        draws = draws[~np.isnan(draws)]
        if (count := len(draws)) < 2 or draws.min() == draws.max():
            return cls.of_draws(draws)
        mean = float(draws.mean())
        margin = float(stdtrit(count - 1, _TAILS[1]) * draws.std(ddof=1) * np.sqrt(1 + 1 / count))
        return cls(mean, max(mean - margin, least), min(mean + margin, most))

    @classmethod
    def of_resampled_tau(cls, value: float, samples: Floats) -> Self:
        """Resampling topics pulls τ down, so the samples give only the spread around the value."""
        if np.isnan(value) or not len(samples := samples[~np.isnan(samples)]):
            return cls(value, np.nan, np.nan)
        return cls.of_draws(np.clip(samples - np.median(samples) + value, -1, 1), value)
