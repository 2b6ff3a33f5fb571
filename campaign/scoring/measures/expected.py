"""Estimates of what a measure would be with the whole pool judged, from the relevance model."""

import numpy as np

from campaign.core.arrays import Floats, ratio
from campaign.core.matches import Matches
from campaign.inference.expectation import precision_if_relevant
from campaign.scoring.hits import Hits
from campaign.scoring.labels import Gains, Labels
from campaign.scoring.registry import measure


@measure("expected-map", "expected-AP", estimates="map", modelled=True)
def expected_average_precision(hits: Hits) -> Floats:
    """An estimate of MAP on the whole pool: Σ (p / k)(1 + the sum of p above k), over the pool's
    sum of p. A judged pair's p is its label; the others come from the relevance model.
    """
    top, chance, labels = _top(hits), _chance(hits), hits.labels
    own = chance.take(top.pair)
    relevant = labels.once(
        ("expected relevant", hits.threshold),
        lambda: np.bincount(labels.qrels.pairs.topic, chance, labels.topic_count),
    )
    return ratio(top.sums(own * precision_if_relevant(top, own)), relevant)


@measure("expected-P", defaults=(5, 10, 20), needs_at=True, estimates="P@10", modelled=True)
def expected_precision(hits: Hits, cutoff: int) -> Floats:
    """An estimate of P@k on the whole pool: the sum of p over the top k, over k."""
    top = _top(hits)
    return top.sums(_chance(hits).take(top.pair)) / cutoff


@measure("expected-ndcg", "expected-nDCG", estimates="ndcg", modelled=True)
def expected_ndcg(hits: Hits, gains: Gains) -> Floats:
    """An estimate of nDCG on the whole pool: the DCG of the expected gains, over the ideal DCG of
    the expected number of documents with each grade.
    """
    labels, top, cutoff = hits.labels, _top(hits), hits.cutoff
    gain, ideal = labels.once(("expected", gains, cutoff), lambda: _graded(labels, gains, cutoff))
    return ratio(top.sums(gain.take(top.pair) / np.log2(top.rank + 1.0)), ideal)


def _top(hits: Hits) -> Matches:
    matches = hits.matches
    return matches if hits.cutoff is None else matches.where(matches.rank <= np.int64(hits.cutoff))


def _chance(hits: Hits) -> Floats:
    labels = hits.labels
    return labels.once(("chance", hits.threshold), lambda: labels.belief.chance(hits.threshold))


def _graded(labels: Labels, gains: Gains, cutoff: int | None) -> tuple[Floats, Floats]:
    """Each pair's expected gain, and each topic's ideal DCG."""
    qrels, belief, topics = labels.qrels, labels.belief, labels.topic_count
    topic, gain = qrels.pairs.topic, np.where(qrels.judged, gains.of(qrels.grade), 0)
    counts = {
        worth: np.bincount(topic, gain == worth, topics) for worth in np.unique(gain).tolist()
    }
    for grade, chance in belief.grade_chances():
        worth = float(gains.of(np.array([grade]))[0])
        gain[belief.open] += worth * chance
        counts[worth] = counts.get(worth, 0) + np.bincount(topic[belief.open], chance, topics)
    worths = sorted(counts, reverse=True)
    ends = np.cumsum([np.zeros(topics), *(counts[worth] for worth in worths)], axis=0)
    ranks = np.arange(min(int(ends.max()) + 1, cutoff or 2**62) + 1)
    # A fraction of a document earns that fraction of its rank's discount.
    earned = np.interp(ends, ranks, np.append(0, np.cumsum(1 / np.log2(ranks[1:] + 1))))
    return gain, np.array(worths) @ np.diff(earned, axis=0)
