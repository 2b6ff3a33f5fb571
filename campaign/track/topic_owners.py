"""Each topic's own assessor."""

import numpy as np

from campaign.config.models import Track
from campaign.core.arrays import Ints
from campaign.core.problems import listing, quoted
from campaign.core.topics import match_topics, unmatched_topics
from campaign.track.document_ids import Refuse


def topic_owners(track: Track, topics: tuple[str, ...], refuse: Refuse) -> Ints:
    """(topics,): a position in `judging.assessors`. Topics that nobody lists are dealt in turn."""
    judging, adjudicator = track.judging, track.judging.adjudicator_position
    owner = np.full(len(topics), -1)
    for at, assessor in enumerate(judging.assessors):
        wanted = unmatched_topics(assessor.topics, track.exclude_topics)
        own, where = match_topics(wanted, topics), ("judging", "assessors", at, "topics")
        if -1 in own:
            cause = f"the track has no topic {listing(unmatched_topics(wanted, topics))}"
            raise refuse(cause, "Check the ids.", *where)
        if own and at == adjudicator:
            raise refuse("the adjudicator judges no topic first", "Remove `topics`.", *where)
        if taken := [topics[topic] for topic in own if owner[topic] >= 0]:
            cause = f"topic {quoted(taken[0])} already has an assessor"
            raise refuse(cause, "For second opinions, set `panel.overlap`.", *where)
        owner[own] = at
    free = [
        at for at, each in enumerate(judging.assessors) if not each.topics and at != adjudicator
    ]
    if len(left := np.flatnonzero(owner < 0)) and not free:
        cause = f"nobody has topic {listing([topics[topic] for topic in left])}"
        raise refuse(cause, "Add an assessor without `topics`.", "judging", "assessors")
    owner[left] = np.resize(free, len(left))
    return owner
