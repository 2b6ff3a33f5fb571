"""Which topics still pay, while judging goes on."""

from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import ratio
from campaign.core.matches import Matches
from campaign.inference.expectation import ranking_doubt
from campaign.inference.model import Belief

NEXT_PAIRS = 20
PAYING_YIELD = 0.1


@dataclass(frozen=True)
class TopicOutlook:
    """What is judged in one topic, and what more judging should find."""

    topic: str
    judged: int
    relevant: int
    unjudged: int
    """In the deepest pool."""
    relevant_left: float
    """Expected among those."""
    next_yield: float
    """The expected share of relevant pairs among the 20 likeliest of them."""
    doubt: float
    """The topic's share of the variance that unjudged pairs leave in the gaps between runs."""
    pays: bool
    """The yield is a tenth or more, or the doubt is above the average topic's."""


def topic_outlooks(belief: Belief, matches: Matches, threshold: int) -> list[TopicOutlook]:
    """The topic with the most doubt first."""
    qrels, pairs, chance = belief.qrels, belief.qrels.pairs, belief.chance(threshold)
    variance = chance * (1 - chance) * ranking_doubt(matches, pairs.topic, chance) ** 2
    doubt = ratio(np.bincount(pairs.topic, variance, len(pairs.topics)), variance.sum()).tolist()
    judged, relevant = (pairs.per_topic(qrels.grade >= grade).tolist() for grade in (0, threshold))
    waiting = np.split(chance[belief.open], np.searchsorted(belief.open, pairs.offsets[1:-1]))
    outlooks = []
    for at, (topic, own) in enumerate(zip(pairs.topics, waiting, strict=True)):
        likeliest = np.sort(own)[-NEXT_PAIRS:]
        share = float(ratio(likeliest.sum(), len(likeliest)))
        pays = share >= PAYING_YIELD or doubt[at] > 1 / len(doubt)
        counts = judged[at], relevant[at], len(own)
        outlooks.append(TopicOutlook(topic, *counts, float(own.sum()), share, doubt[at], pays))
    return sorted(outlooks, key=lambda each: -each.doubt)
