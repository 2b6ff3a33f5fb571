"""Measures made for incomplete judgments."""

from collections.abc import Iterator

import numpy as np

from campaign.core.arrays import Floats, ratio
from campaign.core.qrels import UNPOOLED
from campaign.scoring.hits import Hits
from campaign.scoring.labels import Gains
from campaign.scoring.measures.graded import discounted_gain
from campaign.scoring.registry import measure

_SMOOTHING = 1e-5
_SAMPLED_DEPTH = {"cutoff": 1000}


@measure("bpref")
def bpref(hits: Hits) -> Floats:
    """Buckley and Voorhees 2004: Σ [1 − min(n, R) / min(N, R)] over the hits, over R. Unjudged
    documents are skipped. With N = 0 it equals recall.
    """
    # As n is at most N, min(n, R) is n capped at the denominator.
    most = hits.each(np.maximum(np.minimum(hits.nonrelevant, hits.relevant), 1))
    return ratio(hits.sum(1 - np.minimum(hits.nonrelevant_above, most) / most), hits.relevant)


@measure("gm_bpref", total="geometric mean")
def geometric_bpref(hits: Hits) -> Floats:
    """The geometric mean of bpref, with each topic at least 0.00001."""
    return bpref(hits)


@measure("bpref-10", "bpref10")
def bpref_10(hits: Hits) -> Floats:
    """Buckley and Voorhees's form for a small R: Σ [1 − min(n, R + 10) / (R + 10)], over R."""
    most = hits.each(hits.relevant + 10)
    return ratio(hits.sum(1 - np.minimum(hits.nonrelevant_above, most) / most), hits.relevant)


@measure("unj", series="unj", defaults=(5, 10, 20), needs_at=True)
def unjudged(hits: Hits, cutoff: int) -> Floats:
    """Unjudged documents in the top k, pooled or not, over k."""
    return hits.unjudged(lambda rank: rank * 1.0) / cutoff


@measure("judged", series="judged", defaults=(5, 10, 20), needs_at=True)
def judged(hits: Hits, cutoff: int) -> Floats:
    """1 − `unj`, so ranks past the end of a short ranking count as judged. A missing topic is 0."""
    judged_ranks = cutoff - hits.unjudged(lambda rank: rank * 1.0)
    return np.where(hits.matches.length > 0, judged_ranks / cutoff, 0.0)


@measure("infAP", estimates="map")
def inferred_ap(hits: Hits) -> Floats:
    """Yilmaz and Aslam 2006: average precision estimated from a uniform sample of the pool. The
    unsampled pairs must be in the qrels, as −1.
    """
    share = (hits.relevant_above + _SMOOTHING) / (hits.judged_above + 2 * _SMOOTHING)
    return ratio(hits.sum((1 + hits.pooled_above * share) / hits.rank), hits.relevant)


@measure("xinfAP", implied={"xinfAP": _SAMPLED_DEPTH}, estimates="map")
def extended_inferred_ap(hits: Hits, cutoff: int) -> Floats:
    """Yilmaz, Kanoulas and Aslam 2008: infAP for a stratified sample. Runs and the estimate of R
    are cut at 1,000, or at k.
    """
    expected_above = np.zeros(len(hits.rank))
    for inside, members, sampled in _strata_above(hits):
        found = hits.sum_above(inside)
        expected_above += members * (found + _SMOOTHING) / (sampled + 3 * _SMOOTHING)
    weight = hits.labels.expansion
    relevant = np.minimum(hits.labels.estimated_relevant(hits.threshold), cutoff)
    return ratio(hits.sum(weight[hits.pair] * (1 + expected_above) / hits.rank), relevant)


@measure("infNDCG", implied={"infNDCG": _SAMPLED_DEPTH}, estimates="ndcg")
def inferred_ndcg(hits: Hits, gains: Gains, cutoff: int) -> Floats:
    """nDCG estimated from a stratified sample, from the same paper. Runs and the ideal ranking are
    cut at 1,000, or at k; TREC's Precision Medicine tracks used `infNDCG@100`.
    """
    labels = hits.labels
    graded, sampled = hits.at_least(gains.lowest_grade), hits.at_least(0)
    members = sampled if hits.condensed else hits.at_least(UNPOOLED + 1)
    gain = discounted_gain(graded, gains)
    dcg = np.zeros(hits.count.shape)
    for stratum in labels.strata:
        inside = labels.in_stratum(stratum)
        scale = ratio(members.sum(inside[members.pair]), sampled.sum(inside[sampled.pair]))
        dcg += scale * graded.sum(gain * inside[graded.pair])
    return ratio(dcg, labels.ideal_dcg(gains, cutoff, inferred=True))


@measure("statAP", estimates="map")
def statistical_ap(hits: Hits) -> Floats:
    """Aslam and Pavlu 2007: each hit weighs one over its inclusion probability, taken from the
    qrels or else from its stratum's judged share. It can exceed 1. On prels it follows the Million
    Query track's script, and leaves out the topics that have no estimate.
    """
    weight = hits.labels.inverse_probability[hits.pair]
    relevant = hits.labels.estimated_relevant(hits.threshold, by_probability=True)
    return ratio(hits.sum(weight * (1 + hits.sum_above(weight)) / hits.rank), relevant)


def _strata_above(hits: Hits) -> Iterator[tuple[Floats, Floats, Floats]]:
    """For each stratum: which hits are in it, and its members and judged members above each."""
    if hits.labels.qrels.stratum is None or hits.labels.qrels.complete:
        yield np.ones(len(hits.rank)), hits.pooled_above, hits.judged_above
        return
    for stratum in hits.labels.strata:
        yield _stratum_above(hits, stratum)


def _stratum_above(hits: Hits, stratum: int) -> tuple[Floats, Floats, Floats]:
    # The counts are made for several views at once, and each view has strata of its own.
    sampled = hits.count_above(
        ("judged", stratum), lambda view: view.in_stratum(stratum) & view.qrels.judged
    )
    members = hits.count_above(
        ("pooled", stratum), lambda view: view.in_stratum(stratum) & view.qrels.pooled
    )
    inside = hits.labels.in_stratum(stratum)[hits.pair].astype(np.float64)
    return inside, sampled if hits.condensed else members, sampled
