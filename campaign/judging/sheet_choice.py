"""Which pairs go on a sheet."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from campaign.judging.dispatch import Dispatcher, Held


def pairs_for_sheet(
    dispatcher: Dispatcher,
    name: str | None,
    held: Held = (),
    own: Collection[int] = (),
    topics: Collection[int] = (),
) -> list[int]:
    """Candidates, the most pressing first. `own` are on an earlier sheet of theirs.

    Without `topics`, they keep to those that were dealt to them while these have work, so that one
    sheet does not take everyone's.
    """
    holders = Counter(at for _, at in held)

    def topic(at: int) -> int:
        return dispatcher.keys[at][0]

    if name and dispatcher.adjudicates(name):
        firsts, seconds = [], [at for at in dispatcher.disputes if not holders[at]]
    else:
        upcoming = _upcoming(dispatcher)
        firsts = [at for at in upcoming if not holders[at]]
        # A pair that another has in hand already takes the rest of its judgments.
        seconds = [at for at in upcoming if 0 < holders[at] < dispatcher.wanted[at]]
        seconds += (
            at
            for at in dispatcher.remaining.second_judgments()
            if dispatcher.still_wants(name or "", at)
            and dispatcher.overlap.lacking(at) > holders[at]
        )
    if name:
        may_open = [dispatcher.may_open(name, at) for at in range(len(dispatcher.going))]
        firsts, dealt = [at for at in firsts if may_open[topic(at)]], dispatcher.dealt(name)
        if not topics:
            firsts = [at for at in firsts if dealt[topic(at)] or at in own] or firsts
    chosen = [at for at in seconds + firsts if not topics or topic(at) in topics]
    earlier = set(own)
    return sorted(chosen, key=lambda at: at not in earlier)


def _upcoming(dispatcher: Dispatcher) -> list[int]:
    """An adaptive strategy knows only each topic's next."""
    queue, turns = dispatcher.queue, dispatcher.remaining.turns()
    if dispatcher.looks_ahead:
        return list(queue.order[turns].tolist())
    topics = np.unique(queue.topic[turns]).tolist()
    return [at for topic in topics if (at := next(queue.upcoming(topic), -1)) >= 0]
