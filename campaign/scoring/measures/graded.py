"""Measures that weigh each document by the gain of its grade, and ignore the threshold."""

from collections.abc import Mapping

import numpy as np

from campaign.core.arrays import Floats, ratio
from campaign.scoring.hits import Hits
from campaign.scoring.labels import Gains
from campaign.scoring.measures.ranked import CUTOFFS
from campaign.scoring.registry import measure


def assignments(text: str) -> Mapping[str, object]:
    """trec_eval's `p=0.8,1=3,2=9`: a name sets a parameter, and a grade sets its gain."""
    named: dict[str, object] = {}
    gains = {}
    for key, _, value in (item.partition("=") for item in text.split(",")):
        if key.isalpha():
            named[key] = value
        else:
            gains[key] = value
    return {**named, "gains": gains} if gains else named


def discounted_gain(hits: Hits, gains: Gains) -> Floats:
    return gains.of(hits.grade) / np.log2(hits.rank + 1)


@measure("ndcg", "nDCG", series="ndcg_cut", defaults=CUTOFFS, dotted=assignments)
def ndcg(hits: Hits, gains: Gains, dcg: str = "log2") -> Floats:
    """The sum of gain / log₂(k + 1), over the same for the best order of all judged documents.
    The gain is the grade, or 2^grade − 1 with `dcg='exp-log2'`.
    """
    gains = Gains(gains.listed, exponential=dcg == "exp-log2")
    hits = hits.at_least(gains.lowest_grade)
    return ratio(hits.sum(discounted_gain(hits, gains)), hits.labels.ideal_dcg(gains, hits.cutoff))


@measure("rbp", implied={"RBP": {"p": 0.8}}, dotted=assignments)
def rank_biased_precision(
    hits: Hits, gains: Gains, p: float = 0.9, rel: int | None = None
) -> Floats:
    """Rank-biased precision (Moffat and Zobel 2008): (1 − p) Σ gain·p^(k − 1). Gains are divided by
    the topic's highest if that is over 1; `rel` makes them binary. As in the tools that the names
    come from, p is 0.9 for `rbp` and 0.8 for `RBP`.
    """
    if rel is not None:
        return hits.sum((1 - p) * np.power(p, hits.rank - 1))
    hits = hits.at_least(gains.lowest_grade)
    highest = np.maximum(hits.labels.highest_gain(gains), 1)
    return ratio((1 - p) * hits.sum(gains.of(hits.grade) * p ** (hits.rank - 1)), highest)


@measure("rbp_resid", implied={"RBP_resid": {"p": 0.8}}, dotted=assignments)
def rank_biased_residual(hits: Hits, p: float = 0.9) -> Floats:
    """The most that RBP could still gain, from unjudged documents and the ranks after the last."""
    residual: Floats = p**hits.retrieved + hits.unjudged(lambda rank: 1 - p**rank).clip(0)
    return residual
