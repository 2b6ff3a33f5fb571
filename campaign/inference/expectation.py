"""Average precision when each pair is relevant with some probability."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from campaign.core.arrays import Floats, Ints, Singles, ratio, sums_above, turned
from campaign.core.matches import Matches

# Runs further apart than about this, in standard deviations of MAP, are not in doubt.
_RIVALRY = 0.5
# Beyond this, runs are taken one at a time, and are not weighed pair by pair.
_MANY_RUNS = 300


def precision_if_relevant(matches: Matches, chance: Floats) -> Floats:
    """For each match, from each match's chance."""
    precision: Floats = (1 + sums_above(chance, matches.offsets)) / matches.rank
    return precision


def ranking_doubt(matches: Matches, topic: Ints, chance: Floats) -> Floats:
    """(pairs,): how far each pair's label would move the gaps in MAP between close rivals.

    It is the root of a weighted sum, over pairs of runs, of the squared difference between their
    slopes ∂AP/∂p. `topic` ascends.
    """
    runs, topics = matches.length.shape
    relevant = np.asarray(np.bincount(topic, chance, topics), np.float64)
    sizes = np.bincount(topic, minlength=topics)
    slope, averages = np.empty((runs, len(topic)), np.float32), []
    rows = iter(slope)
    for part in matches.by_run() if runs > _MANY_RUNS else [matches]:
        average, at_matches = _slopes(part, chance, relevant)
        averages.append(average)
        for own, (start, stop) in zip(average, pairwise(part.offsets[::topics]), strict=True):
            row = next(rows)
            row[:] = np.repeat(-own, sizes)  # a pair that the run lacks only adds to R
            row[part.pair[start:stop]] = at_matches[start:stop]
    against_rivals = _against_rivals(np.concatenate(averages).mean(axis=1))
    squares = np.concatenate([np.einsum("ij,ij->i", against_rivals(s), s) for s in turned(slope)])
    doubt: Floats = (
        np.sqrt(squares.clip(0).astype(np.float64) / runs) / np.maximum(relevant, 1)[topic]
    )
    return doubt


def _slopes(matches: Matches, chance: Floats, relevant: Floats) -> tuple[Floats, Floats]:
    """Each ranking's AP, and for each match R times its slope."""
    own, counts = chance.take(matches.pair), np.diff(matches.offsets)
    precision, lift = precision_if_relevant(matches, own), own / matches.rank
    average = ratio(matches.sums(own * precision), relevant)
    slope = np.repeat(matches.sums(lift).ravel(), counts)
    slope -= sums_above(lift, matches.offsets)
    slope -= lift
    slope += precision
    slope -= np.repeat(average.astype(np.float32).ravel(), counts)
    return average, slope


def _against_rivals(means: Floats) -> Callable[[Singles], Singles]:
    """For rows of slopes: how far each exceeds the others, weighed by how close their runs are."""
    width = _RIVALRY * means.std()
    rivalry = np.exp(-(ratio(means[:, None] - means, width) ** 2) / 2)
    if len(means) <= _MANY_RUNS:
        laplacian = (np.diag(rivalry.sum(axis=1)) - rivalry).astype(np.float32)
        return lambda slopes: slopes @ laplacian
    # A Gaussian is a convolution of two narrower ones, so a few dozen points stand for all runs.
    place, rivals = ratio(means - means.min(), width), rivalry.sum(axis=1).astype(np.float32)
    points = np.arange(-3, place.max() + 3.5, 0.5)
    nearness = (np.exp(-((place[:, None] - points) ** 2)) / (2 * np.pi) ** 0.25).astype(np.float32)
    return lambda slopes: slopes * rivals - slopes @ nearness @ nearness.T
