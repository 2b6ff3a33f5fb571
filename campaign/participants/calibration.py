"""Fitting the generator to the profile of a real track."""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np

from campaign.core.arrays import Floats, slices
from campaign.core.workers import Workers
from campaign.participants.field import Synthetic
from campaign.participants.model import Model
from campaign.participants.profile import Profile, TopicView, profile

# Each fitted setting: its bounds, and whether it is searched on a log scale.
_FITTED = {
    "relevant": (1, 50_000, True),
    "relevant_spread": (0, 2, False),
    "difficulty": (-4, 6, False),
    "difficulty_spread": (0, 3, False),
    "findability_spread": (0.1, 4, False),
    "crowding": (0.1, 5000, True),
    "quality": (-3, 8, False),
    "quality_spread": (0, 3, False),
    "topic_swing": (0, 3, False),
    "noise": (0.2, 5, True),
    "noise_spread": (0, 1.5, False),
    "group_likeness": (0, 0.99, False),
    "manual_advantage": (-3, 5, False),
    "manual_reach": (0, 0.9, False),
}
_STEP = 0.12
# Keeps a setting that the track says little about near its start.
_PULL = 0.03
_MOST_STEPS = 12


def mean_profiles(
    fields: Sequence[Synthetic],
    depths: Sequence[int],
    ranks: int,
    seeds: Sequence[int],
    workers: Workers,
) -> list[Profile]:
    """For each field, the mean over the seeds."""
    trials = [(field, depths, ranks, seed) for field in fields for seed in seeds]
    made = workers.repeat("Fitting", lambda trial: _simulated(*trial), trials)
    by_field = (made[part] for part in slices(len(made), len(seeds)))
    return [{name: fmean(each[name] for each in own) for name in own[0]} for own in by_field]


def _simulated(field: Synthetic, depths: Sequence[int], ranks: int, seed: int) -> Profile:
    model = Model(field, field.topics, seed)
    views = [
        TopicView(draw.top, np.repeat([False, True, False], [draw.nonrelevant, draw.relevant, 1]))
        for draw in (model.draw(topic, ranks) for topic in range(field.topics))
    ]
    return profile(views, model.group, model.pooled, depths)


def misfit(real: Profile, simulated: Profile) -> Floats:
    """Log ratios. Counts, which are what a budget rests on, weigh most."""
    names = [name for name, value in real.items() if value > 0]
    weights = [3 if name.startswith(("judgments", "relevant")) else 1 for name in names]
    gaps: Floats = np.log(
        [(simulated[name] + 0.01 * real[name]) / (1.01 * real[name]) for name in names]
    )
    return gaps * weights


def fit(start: Synthetic, gaps: Callable[[list[Synthetic]], list[Floats]]) -> Synthetic:
    """Least squares. Every trial reuses one seed, and steps are wide, as counts move in jumps."""
    from scipy.optimize import least_squares

    low, high, logged = (np.array(column) for column in zip(*_FITTED.values(), strict=True))
    high[0] = min(high[0], start.documents // 2)
    known: dict[bytes, Floats] = {}

    def scaled(values: Floats) -> Floats:
        return np.where(logged, np.log(np.maximum(values, 1e-9)), values)

    def field(point: Floats) -> Synthetic:
        values = np.clip(np.where(logged, np.exp(point), point), low, high).round(3)
        return start.model_copy(update=dict(zip(_FITTED, values.tolist(), strict=True)))

    def at_each(points: Floats) -> Floats:
        return np.hstack((gaps(list(map(field, points))), _PULL * (points - origin)))

    def residuals(point: Floats) -> Floats:
        if (key := point.tobytes()) not in known:
            known[key] = at_each(point[np.newaxis])[0]
        return known[key]

    def slopes(point: Floats) -> Floats:
        steps = np.where(point + _STEP > scaled(high), -_STEP, _STEP)
        return np.transpose(at_each(point + np.diag(steps)) - residuals(point)) / steps

    origin = scaled(np.clip([getattr(start, name) for name in _FITTED], low, high))
    bounds = scaled(low), scaled(high)
    found = least_squares(
        residuals,
        origin,
        slopes,
        bounds,
        "dogbox",
        ftol=0.02,
        max_nfev=_MOST_STEPS,
    )
    return field(found.x)
