"""A measure and a strategy of your own: `campaign --plugin examples/plugin.py run CONFIG`."""

import campaign


@campaign.measure("hit_rr")
def summed_reciprocal_rank(hits):
    """The sum of 1 / rank over the relevant documents retrieved."""
    return hits.sum(1 / hits.rank)


@campaign.strategy("popular")
def popular(candidates, top: int = 10):
    """The documents that most runs have in their `top` first."""
    return candidates.total(candidates.rank <= top)
