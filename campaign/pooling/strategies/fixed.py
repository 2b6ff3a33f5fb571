"""Orders that the runs alone decide."""

from typing import Annotated

import numpy as np
from pydantic import Field

from campaign.core.arrays import Floats, grouped, offsets_of, reduce_segments
from campaign.core.settings import Amount
from campaign.pooling.candidates import Candidates
from campaign.pooling.strategy import FixedOrder, strategy

Persistence = Annotated[float, Field(gt=0, lt=1)]


@strategy("depth")
def depth(candidates: Candidates) -> FixedOrder:
    """The whole pool, in order of document id as at TREC. Under a budget, rank 1 of every topic
    first, then rank 2, and so on.
    """
    if candidates.budgeted:
        return FixedOrder(candidates, grouped(candidates.by_lot, candidates.best_rank))
    return FixedOrder(candidates, np.arange(len(candidates)))


@strategy("take-n")
def take_n(candidates: Candidates) -> Floats:
    """The best rank in any run."""
    return -candidates.best_rank.astype(np.float64)


@strategy("borda")
def borda(candidates: Candidates) -> Floats:
    """The smallest sum of ranks. A run that lacks a document gives its mean unused rank."""
    unused = (candidates.length + 1 + candidates.per_topic[:, None]) / 2
    return candidates.total(unused.ravel()[candidates.ranking] - candidates.rank)


@strategy("comb-sum")
def comb_sum(candidates: Candidates) -> Floats:
    """The sum of scores, each scaled to 0–1 within its run's pooled documents for the topic."""
    return candidates.total(_scaled_scores(candidates))


@strategy("comb-mnz")
def comb_mnz(candidates: Candidates) -> Floats:
    """`comb-sum` times the number of scaled scores above 0."""
    scaled = _scaled_scores(candidates)
    return candidates.total(scaled) * candidates.total(np.sign(scaled))


@strategy("rrf")
def reciprocal_rank_fusion(candidates: Candidates, c: Amount = 60) -> Floats:
    """Reciprocal rank fusion: Σ 1 / (c + k)."""
    return candidates.total(1 / (c + candidates.rank))


@strategy("rbp-a")
def rbp_a(candidates: Candidates, p: Persistence = 0.8) -> Floats:
    """Moffat, Webber and Zobel's method A: the sum of RBP weights, w = (1 − p)·p^(k − 1)."""
    return candidates.total(rbp_weights(candidates, p))


@strategy("ntcir")
def ntcir(candidates: Candidates) -> Floats:
    """Most runs first, then the smaller sum of ranks."""
    rank_sum = candidates.total(candidates.rank.astype(np.float64))
    return candidates.total() * (float(rank_sum.max()) + 1) - rank_sum


def rbp_weights(candidates: Candidates, p: float) -> Floats:
    weights: Floats = (1 - p) * p ** (candidates.rank - 1.0)
    return weights


def _scaled_scores(candidates: Candidates) -> Floats:
    score, offsets = np.clip(candidates.score, -1e300, 1e300), offsets_of(candidates.length.ravel())
    low, high = (
        reduce_segments(end, score, offsets)[candidates.ranking] for end in (np.minimum, np.maximum)
    )
    scaled: Floats = np.divide(score - low, high - low, out=np.ones(len(score)), where=high > low)
    return scaled
