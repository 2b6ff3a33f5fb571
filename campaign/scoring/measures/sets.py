"""Counts, and measures of the retrieved set, for filtering and routing."""

import numpy as np

from campaign.core.arrays import Floats, ratio
from campaign.scoring.hits import Hits
from campaign.scoring.measures.ranked import recall
from campaign.scoring.registry import measure


@measure("set_P", "SetP")
def set_precision(hits: Hits) -> Floats:
    """Relevant documents retrieved, over all retrieved."""
    return ratio(hits.count, hits.retrieved)


@measure("set_recall", "SetR")
def set_recall(hits: Hits) -> Floats:
    """Relevant documents retrieved, over R."""
    return recall(hits)


@measure("set_relative_P", "SetRelP")
def set_relative_precision(hits: Hits) -> Floats:
    """Relevant documents retrieved, over the smaller of R and the number retrieved."""
    return ratio(hits.count, np.minimum(hits.retrieved, hits.relevant))


@measure("set_map", "SetAP")
def set_average_precision(hits: Hits) -> Floats:
    """Set precision times set recall."""
    return ratio(hits.count * hits.count, hits.retrieved * hits.relevant)


@measure("set_F", "SetF", "F", "F1", dotted=lambda text: {"beta_squared": text})
def set_f(hits: Hits, beta: float = 1, beta_squared: float | None = None) -> Floats:
    """(β² + 1)·P·Recall / (β²·P + Recall). `SetF(beta=2)` gives β; trec_eval's `set_F.4`, β²."""
    weight = beta**2 if beta_squared is None else beta_squared
    precision, found = set_precision(hits), recall(hits)
    return ratio((weight + 1) * precision * found, weight * precision + found)


@measure("utility", dotted=lambda text: {"weights": text.split(",")})
def utility(
    hits: Hits, weights: tuple[float, ...] = (1, -1, 0, 0), documents: int | None = None
) -> Floats:
    """A weighted count of the documents that are relevant and retrieved, only retrieved, only
    relevant, and neither: `utility.2,-1,0,0`. A fourth weight needs the corpus size, `documents`.
    """
    wrong, missed = hits.retrieved - hits.count, hits.relevant - hits.count
    table = (hits.count, wrong, missed, (documents or 0) - hits.retrieved - missed)
    value = sum(weight * cell for weight, cell in zip(weights, table, strict=True))
    return np.where(hits.matches.length > 0, value, 0.0)


@measure("num_q", "NumQ", at=None, total="sum")
def topic_count(hits: Hits) -> Floats:
    """The number of topics."""
    return np.ones(hits.count.shape)


@measure("num_ret", "NumRet", total="sum")
def retrieved_count(hits: Hits, rel: int | None = None) -> Floats:
    """Documents retrieved; with `rel`, those of at least that grade."""
    return (hits.retrieved if rel is None else hits.count).astype(np.float64)


@measure("num_rel", "NumRel", at=None, total="sum")
def relevant_count(hits: Hits) -> Floats:
    """R."""
    return np.zeros(hits.count.shape) + hits.relevant


@measure("num_rel_ret", "NumRelRet", total="sum")
def relevant_retrieved_count(hits: Hits) -> Floats:
    """Relevant documents retrieved."""
    return hits.count.astype(np.float64)


@measure("num_nonrel_judged_ret", total="sum")
def nonrelevant_retrieved_count(hits: Hits) -> Floats:
    """Judged non-relevant documents retrieved."""
    return hits.retrieved - hits.unjudged(lambda rank: rank * 1.0) - hits.count
