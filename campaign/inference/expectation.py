"""Average precision when each pair is relevant with some probability."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from campaign.core.arrays import Floats, Ints, Singles, ratio, slices, sums_above
from campaign.core.matches import Matches

# Runs further apart than about this, in standard deviations of MAP, are not in doubt.
_RIVALRY = 0.5
_MOST_RUNS_IN_PAIRS = 300
_CACHED = 1 << 19


def precision_if_relevant(matches: Matches, chance: Floats) -> Floats:
    """For each match, from each match's chance."""
    precision: Floats = (1 + sums_above(chance, matches.offsets)) / matches.rank
    return precision


def ranking_doubt(matches: Matches, topic: Ints, chance: Floats) -> Floats:
    """(pairs,): how far each pair's label would move the gaps in MAP between close rivals.

    It is the root of a weighted sum, over pairs of runs, of the squared difference between their
    slopes ∂AP/∂p.
    """
    runs, topics = matches.length.shape
    own = chance.take(matches.pair)
    precision, relevant = precision_if_relevant(matches, own), np.bincount(topic, chance, topics)
    average = ratio(matches.sums(own * precision), relevant)
    lift = own / matches.rank
    counts = np.diff(matches.offsets)
    below = np.repeat(matches.sums(lift).ravel(), counts)
    below -= sums_above(lift, matches.offsets)
    below -= lift
    below += precision
    absent = -average.astype(np.float32)
    below += np.repeat(absent.ravel(), counts)
    slope, present = absent.take(topic, axis=1), below.astype(np.float32)
    for row, (start, stop) in zip(slope, pairwise(matches.offsets[::topics]), strict=True):
        row[matches.pair[start:stop]] = present[start:stop]
    against_rivals = _against_rivals(average.mean(axis=1))
    parts = (slope[:, some].T.copy() for some in slices(len(topic), _CACHED // runs))
    squares = np.concatenate([np.einsum("ij,ij->i", against_rivals(s), s) for s in parts])
    doubt: Floats = (
        np.sqrt(squares.clip(0).astype(np.float64) / runs) / np.maximum(relevant, 1)[topic]
    )
    return doubt


def _against_rivals(means: Floats) -> Callable[[Singles], Singles]:
    """For rows of slopes: how far each exceeds the others, weighed by how close their runs are."""
    width = _RIVALRY * means.std()
    rivalry = np.exp(-(ratio(means[:, None] - means, width) ** 2) / 2)
    if len(means) <= _MOST_RUNS_IN_PAIRS:
        laplacian = (np.diag(rivalry.sum(axis=1)) - rivalry).astype(np.float32)
        return lambda slopes: slopes @ laplacian
    # A Gaussian is a convolution of two narrower ones, so a few dozen points stand for all runs.
    place, rivals = ratio(means - means.min(), width), rivalry.sum(axis=1).astype(np.float32)
    points = np.arange(-3, place.max() + 3.5, 0.5)
    nearness = (np.exp(-((place[:, None] - points) ** 2)) / (2 * np.pi) ** 0.25).astype(np.float32)
    return lambda slopes: slopes * rivals - slopes @ nearness @ nearness.T
