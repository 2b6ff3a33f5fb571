"""The topics that statAP leaves out on prels, as the Million Query track's script does."""

from collections.abc import Sequence

import numpy as np

from campaign.core.arrays import Floats, Mask
from campaign.core.problems import quoted, refusal
from campaign.core.qrels import SAMPLING_METHODS, Qrels
from campaign.scoring.registry import Measure


def follows_prels(qrels: Qrels, measure: Measure) -> bool:
    return qrels.method is not None and measure.definition.name == "statAP"


def left_out_topics(qrels: Qrels, measures: Sequence[Measure], threshold: int) -> Mask:
    """(measures, topics). An estimate needs a random sample, and a relevant document."""
    left_out = np.zeros((len(measures), len(qrels.topics)), np.bool_)
    if qrels.method is None:
        return left_out
    sampled = qrels.pairs.per_topic(qrels.judged & np.isin(qrels.method, SAMPLING_METHODS))
    for at, measure in enumerate(measures):
        if follows_prels(qrels, measure):
            relevant = qrels.pairs.per_topic(qrels.grade >= (measure.threshold or threshold))
            left_out[at] = (sampled == 0) | (relevant == 0)
            if left_out[at].all():
                cause = (
                    f"{quoted(measure.name)} has no topic to score, as none has both a relevant "
                    "document and a sampled one (method 1, 2 or 4)"
                )
                raise refusal("no-topics", cause, "Lower the threshold, or use another measure.")
    return left_out


def scored_topics(by_topic: Floats) -> Floats:
    """(runs, topics) of one measure, without the topics that it leaves out."""
    kept = ~np.isnan(by_topic).all(axis=0)
    return by_topic if kept.all() else by_topic[:, kept]
