"""A forecast with its 90% interval."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from campaign.core.arrays import Floats

_TAILS = (0.05, 0.95)


@dataclass(frozen=True)
class Interval:
    """An exact figure has both ends at its value. An undefined one is NaN."""

    value: float
    low: float
    high: float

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
