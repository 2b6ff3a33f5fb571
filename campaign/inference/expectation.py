"""Average precision when each pair is relevant with some probability."""

import numpy as np

from campaign.core.arrays import Floats, Ints, ratio, reduce_segments, segment_index
from campaign.core.matches import Matches

# Runs further apart than about this, in standard deviations of MAP, are not in doubt.
_RIVALRY = 0.5


def ranking_sums(matches: Matches, values: Floats) -> Floats:
    """(runs, topics), from a value for each match."""
    return reduce_segments(np.add, values, matches.offsets).reshape(matches.length.shape)


def precision_if_relevant(matches: Matches, chance: Floats) -> Floats:
    """For each match, from each match's chance."""
    precision: Floats = (1 + _sum_above(matches, chance)) / matches.rank
    return precision


def ranking_doubt(matches: Matches, topic: Ints, chance: Floats) -> Floats:
    """(pairs,): how far each pair's label would move the gaps in MAP between close rivals.

    It is the root of a weighted sum, over pairs of runs, of the squared difference between their
    slopes ∂AP/∂p.
    """
    runs, topics = matches.length.shape
    own = chance.take(matches.pair)
    precision, relevant = precision_if_relevant(matches, own), np.bincount(topic, chance, topics)
    average = ratio(ranking_sums(matches, own * precision), relevant)
    lift = own / matches.rank
    ranking = segment_index(matches.offsets)
    below = ranking_sums(matches, lift).take(ranking) - _sum_above(matches, lift) - lift
    slope = -average.T.astype(np.float32)[topic]
    slope[matches.pair, ranking // topics] += precision + below
    means = average.mean(axis=1)
    rivalry = np.exp(-(ratio(means[:, None] - means, _RIVALRY * means.std()) ** 2) / 2)
    laplacian = (np.diag(rivalry.sum(axis=1)) - rivalry).astype(np.float32)
    squares = np.einsum("ij,ij->i", slope @ laplacian, slope).clip(0).astype(np.float64)
    doubt: Floats = np.sqrt(squares / runs) / np.maximum(relevant, 1)[topic]
    return doubt


def _sum_above(matches: Matches, values: Floats) -> Floats:
    running = np.append(0, np.cumsum(values))
    above: Floats = running[:-1] - np.repeat(
        running[matches.offsets[:-1]], np.diff(matches.offsets)
    )
    return above
