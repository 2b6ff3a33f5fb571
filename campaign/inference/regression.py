"""Logistic regression with weights that all topics share, and shrunken ones for each topic.

The Hessian has a block for each topic, tied together only by the shared weights. So a Newton step
solves the topics one by one, and the same factors give Laplace's approximation of the posterior.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from campaign.core.arrays import Floats, Ints, Mask, Singles
from campaign.inference.features import Features

_MOST_STEPS = 30
_STEP_SIZES = [0.5**halvings for halvings in range(15)]
_SETTLED = 0.1
"""Twice the gain in log posterior that a step promises, below which it is the last."""
_CENTRING_STEPS = 5
# The posterior assumes that the model's form is right. These two add doubt, in case it is not.
_DRIFT = 0.12
"""In log odds, for all candidates at once. It grows with the stretch that the model needed."""
_WIDENING = 1.3
"""Of the weights' spread."""
_TRUST = 10
"""The prior precision of the calibration, around no change."""
_LEAST_STRETCH = 0.25


def sigmoid(logit: NDArray[Any]) -> NDArray[Any]:
    chance: NDArray[Any] = 1 / (1 + np.exp(-np.minimum(np.maximum(logit, -30), 30)))
    return chance


@dataclass(frozen=True, eq=False)
class Curvature:
    """The posterior's covariance, in blocks of shared weights and of each topic's own."""

    shared: Floats
    """(columns, columns): the covariance of the shared weights."""
    own: Floats
    """(topics, own columns, own columns): that of a topic's weights, given the shared ones."""
    coupling: Floats
    """(topics, own columns, columns): how far a topic's weights fall as the shared ones rise."""


@dataclass(frozen=True, eq=False)
class Posterior:
    """A fitted regression: its likeliest weights, their uncertainty and its calibration."""

    features: Features
    shared: Floats
    own: Floats
    """(topics, own columns)."""
    curvature: Curvature
    stretch: float
    shift: Floats
    """(candidates,). The logit that is believed is the weights' own, stretched and shifted."""

    def probability(self) -> Floats:
        """(candidates,), under the likeliest weights."""
        logits = [self._logit(topic, values) for topic, values in enumerate(self._by_topic())]
        return sigmoid(np.concatenate(logits).astype(np.float64))

    def extrapolated(self, rows: Ints, band: Ints) -> Self:
        """For candidates unlike any judged one, such as those below a pilot's depth.

        Calibration still says which of them are likelier, but it finds too few relevant ones. So
        the total of each `band` of these `rows` is held at that of the plain weights.
        """
        plain = replace(self, shift=np.zeros(len(self.shift)), stretch=1).probability()[rows]
        logit, band = self.stretch * np.log(plain / (1 - plain)), np.unique_inverse(band)[1]
        by_band, shift = np.zeros(band.max() + 1), self.shift.copy()
        for _ in range(_MOST_STEPS):
            chance = sigmoid(by_band[band] + logit)
            lacking, slope = (np.bincount(band, v) for v in (plain - chance, chance * (1 - chance)))
            by_band += np.clip(lacking / slope, -1, 1)
        shift[rows] = by_band[band]
        return replace(self, shift=shift)

    def draw(self, count: int, random: np.random.Generator) -> Mask:
        """(count, candidates): labels, each row from its own draw of the weights."""
        curvature, labels = self.curvature, []
        shared = _normal(curvature.shared, count, random)
        drift = np.float32(_DRIFT * max(self.stretch, 1) ** 2) * random.standard_normal(
            (count, 1), np.float32
        )
        for topic, values in enumerate(self._by_topic()):
            own = _normal(curvature.own[topic], count, random)
            own -= shared @ curvature.coupling[topic].T
            change = (_WIDENING * self.stretch * _joined(shared, own)).astype(np.float32)
            likeliest = self._logit(topic, values)
            logit = likeliest + change @ values.T + drift
            # Doubt about a small chance raises its mean, which over a long tail would add
            # relevant documents from nowhere. So the draws keep the likeliest chance as their mean.
            for _ in range(_CENTRING_STEPS):
                mean = sigmoid(logit).mean(axis=0).clip(1e-12, 1 - 1e-6)
                logit += likeliest - np.log(mean / (1 - mean))
            labels.append(random.random(logit.shape, np.float32) < sigmoid(logit))
        return np.hstack(labels)

    def _logit(self, topic: int, values: Singles) -> Singles:
        start, stop = self.features.offsets[topic : topic + 2]
        weights = self.stretch * _joined(self.shared, self.own[topic])
        return self.shift[start:stop].astype(np.float32) + values @ weights.astype(np.float32)

    def _by_topic(self) -> Iterator[Singles]:
        return (self.features.values[a:b] for a, b in pairwise(self.features.offsets))


def fit(features: Features, judged: Ints, relevant: Mask) -> Posterior:
    """`judged` lists candidates in ascending order, and `relevant` has their labels."""
    sample = _Sample(features, judged, relevant)
    shared = np.zeros(len(features.spread))
    own = np.zeros((len(features.offsets) - 1, len(features.topic_spread)))
    shared[0] = np.log((relevant.sum() + 1) / ((~relevant).sum() + 1))
    point = sample.at(shared, own)
    for _ in range(_MOST_STEPS):
        step, own_step, promise, curvature = sample.newton(point)
        # A whole step can overshoot where the labels are nearly separable.
        for size in _STEP_SIZES:
            moved = sample.at(point.shared + size * step, point.own + size * own_step)
            if moved.loss <= point.loss:
                break
        point = moved
        if promise < _SETTLED:
            break
    shift, stretch = _calibration(sample.held_out(point, curvature), relevant)
    shifts = np.full(len(features.values), shift)
    return Posterior(features, point.shared, point.own, curvature, stretch, shifts)


def _calibration(logit: Floats, relevant: Mask) -> tuple[float, float]:
    """Platt's scaling, on logits that did not see their own label.

    One prior cannot suit every campaign. Where the runs tell relevance sharply it leaves the model
    too timid, and the small chances of a long tail add up to many relevant documents.
    """
    columns, change = np.array([np.ones(len(logit)), logit]).T, np.zeros(2)
    for _ in range(_MOST_STEPS):
        chance = sigmoid(logit + columns @ change)
        hessian = (columns.T * (chance * (1 - chance))) @ columns + _TRUST * np.eye(2)
        step = _inverse(hessian) @ ((relevant - chance) @ columns - _TRUST * change)
        change += step / max(4 * np.abs(step).max(), 1)
    return float(change[0]), max(1 + float(change[1]), _LEAST_STRETCH)


class _Point(NamedTuple):
    """One choice of weights in the search for the likeliest."""

    shared: Floats
    own: Floats
    logit: Floats
    """(judged,)."""
    loss: float
    """Minus the log posterior."""


class _Sample:
    """The judged candidates."""

    def __init__(self, features: Features, judged: Ints, relevant: Mask) -> None:
        self._rows = list(starmap(slice, pairwise(np.searchsorted(judged, features.offsets))))
        values = features.values[judged].astype(np.float64)
        self._values = [values[rows] for rows in self._rows]
        self._labels = relevant.astype(np.float64)
        self._precision, self._own_precision = features.spread**-2, features.topic_spread**-2

    def at(self, shared: Floats, own: Floats) -> _Point:
        weights = _joined(np.tile(shared, (len(own), 1)), own)
        logit = np.concatenate(list(map(np.matmul, self._values, weights, strict=True)))
        prior = (shared**2 @ self._precision + (own**2 @ self._own_precision).sum()) / 2
        loss = prior + np.logaddexp(0, logit).sum() - self._labels @ logit
        return _Point(shared, own, logit, float(loss))

    def newton(self, point: _Point) -> tuple[Floats, Floats, float, Curvature]:
        """The step for each kind of weight, twice the gain that it promises, and the curvature."""
        shared, own, chance = point.shared, point.own, sigmoid(point.logit)
        (topics, width), root = own.shape, np.sqrt(chance * (1 - chance))[:, None]
        hessian, slope = np.diag(self._precision), -shared * self._precision
        cross, own_slope = np.empty((topics, width, len(shared))), -own * self._own_precision
        residual = self._labels - chance
        for topic, (values, rows) in enumerate(zip(self._values, self._rows, strict=True)):
            scaled = values * root[rows]
            block, pull = scaled.T @ scaled, residual[rows] @ values
            hessian += block
            slope += pull
            cross[topic] = block[:width]
            own_slope[topic] += pull[:width]
        within = _inverse(cross[:, :, :width] + np.diag(self._own_precision))
        coupling = within @ cross
        flat = coupling.reshape(-1, len(shared))
        covariance = _inverse(hessian - cross.reshape(flat.shape).T @ flat)
        step = covariance @ (slope - own_slope.ravel() @ flat)
        own_step = (within @ own_slope[..., None])[..., 0] - coupling @ step
        promise = float(slope @ step + (own_slope * own_step).sum())
        return step, own_step, promise, Curvature(covariance, within, coupling)

    def held_out(self, point: _Point, curvature: Curvature) -> Floats:
        """Each logit as it would be without its own label, by one Newton step."""

        def variance_in(values: Floats, coupling: Floats, own: Floats) -> Floats:
            first = values[:, : len(own)]
            net = values - first @ coupling
            variance: Floats = ((net @ curvature.shared) * net).sum(axis=1)
            variance += ((first @ own) * first).sum(axis=1)
            return variance

        by_topic = map(variance_in, self._values, curvature.coupling, curvature.own, strict=True)
        variance, chance = np.concatenate(list(by_topic)), sigmoid(point.logit)
        leverage = np.minimum(variance * chance * (1 - chance), 0.95)
        logit: Floats = point.logit - variance * (self._labels - chance) / (1 - leverage)
        return logit


def _joined(shared: Floats, own: Floats) -> Floats:
    weights = shared.copy()
    weights[..., : own.shape[-1]] += own
    return weights


def _inverse(matrices: Floats) -> Floats:
    return np.linalg.inv(matrices).astype(np.float64, copy=False)


def _normal(covariance: Floats, count: int, random: np.random.Generator) -> Floats:
    root = np.linalg.cholesky((covariance + covariance.T) / 2)
    drawn: Floats = random.standard_normal((count, len(root))) @ root.T
    return drawn
