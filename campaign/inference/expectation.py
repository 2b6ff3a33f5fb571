"""Average precision when each pair is relevant with some probability."""

import numpy as np

from campaign.core.arrays import Floats, Ints, ratio, segment_index, sums_above
from campaign.core.matches import Matches

# Runs further apart than about this, in standard deviations of MAP, are not in doubt.
_RIVALRY = 0.5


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
    slope, run = absent.T.copy().take(topic, axis=0), segment_index(matches.offsets[::topics])
    slope.put(matches.pair * np.int64(runs) + run, below.astype(np.float32))
    means = average.mean(axis=1)
    rivalry = np.exp(-(ratio(means[:, None] - means, _RIVALRY * means.std()) ** 2) / 2)
    laplacian = (np.diag(rivalry.sum(axis=1)) - rivalry).astype(np.float32)
    squares = np.einsum("ij,ij->i", slope @ laplacian, slope).clip(0).astype(np.float64)
    doubt: Floats = np.sqrt(squares / runs) / np.maximum(relevant, 1)[topic]
    return doubt
