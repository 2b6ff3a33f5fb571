"""Retrieval models. Each gives every document of an index a score for a query."""

from collections.abc import Callable

import numpy as np

from campaign.core.arrays import Floats, Ints, ratio, reduce_segments
from campaign.participants.index import Index, Query

Model = Callable[[Query, Ints], Floats]
"""From a query and its postings to a score for each document."""

_TERM_FREQUENCY: dict[str, Callable[[Ints, Ints], Floats]] = {
    "n": lambda tf, vector: tf.astype(np.float64),
    "b": lambda tf, vector: np.ones(len(tf)),
    "l": lambda tf, vector: 1 + np.log(tf),
    "a": lambda tf, vector: 0.5 + 0.5 * tf / _largest(tf, vector),
}
_COLLECTION: dict[str, Callable[[Ints, int], Floats]] = {
    "n": lambda df, documents: np.ones(len(df)),
    "t": lambda df, documents: np.log(documents / df),
    "i": lambda df, documents: np.log(documents / df),
    "p": lambda df, documents: np.log(np.maximum((documents - df) / df, 1)),
}
_NORMALISATION: dict[str, Callable[[Floats, Ints], Floats]] = {
    "n": lambda weight, vector: weight,
    "c": lambda weight, vector: ratio(weight, np.sqrt(np.bincount(vector, weight**2))[vector]),
}
SMART_LETTERS = tuple("".join(each) for each in (_TERM_FREQUENCY, _COLLECTION, _NORMALISATION))
"""The choices for each of a weighting's three places."""


def bm25(index: Index, k1: float, b: float) -> Model:
    """Σ ln(1 + (N − df + 0.5) / (df + 0.5)) · tf / (tf + k1 (1 − b + b · length / mean length))."""
    idf = np.log1p((index.documents - index.df + 0.5) / (index.df + 0.5))
    damping = k1 * (1 - b + b * ratio(index.length, index.length.mean()))

    def score(query: Query, rows: Ints) -> Floats:
        tf = index.tf[rows]
        saturated = tf / (tf + damping[index.doc[rows]])
        return _dot(index, query, rows, query.tf * idf[query.term], saturated)

    return score


def dirichlet(index: Index, mu: float) -> Model:
    """Σ ln((tf + μ · cf / |C|) / (length + μ)), after Zhai and Lafferty (2001)."""
    prior = mu * ratio(reduce_segments(np.add, index.tf, index.offsets), index.length.sum())
    log_length = np.log(index.length + mu)

    def score(query: Query, rows: Ints) -> Floats:
        # The score with none of the terms, plus what each posting adds to it.
        without = query.tf @ np.log(prior[query.term]) - query.tf.sum() * log_length
        gain = np.log1p(index.tf[rows] / np.repeat(prior[query.term], index.df[query.term]))
        total: Floats = without + _dot(index, query, rows, query.tf, gain)
        return total

    return score


def smart(index: Index, weighting: str) -> Model:
    """The dot product under `ddd.qqq`, after Salton and Buckley (1988)."""
    for_documents, for_query = weighting.split(".")
    df = np.repeat(index.df, index.df)
    weight = _weights(for_documents, index.tf, df, index.doc, index.documents)

    def score(query: Query, rows: Ints) -> Floats:
        alone = np.zeros(len(query.term), np.int64)
        of_term = _weights(for_query, query.tf, index.df[query.term], alone, index.documents)
        return _dot(index, query, rows, of_term, weight[rows])

    return score


def _weights(letters: str, tf: Ints, df: Ints, vector: Ints, documents: int) -> Floats:
    """One weight an element. `vector` says which document or query each belongs to."""
    frequency, collection, normalisation = list(letters)
    weight = _TERM_FREQUENCY[frequency](tf, vector) * _COLLECTION[collection](df, documents)
    return _NORMALISATION[normalisation](weight, vector)


def _largest(tf: Ints, vector: Ints) -> Ints:
    """For each element, the largest of its vector."""
    largest = np.zeros(vector.max(initial=0) + 1, tf.dtype)
    np.maximum.at(largest, vector, tf)
    return largest[vector]


def _dot(
    index: Index, query: Query, rows: Ints, of_term: Floats | Ints, of_posting: Floats
) -> Floats:
    products = np.repeat(of_term, index.df[query.term]) * of_posting
    return np.asarray(
        np.bincount(index.doc[rows], np.asarray(products, np.float64), index.documents), np.float64
    )
