"""The leave-out study: how a run would have fared had it not helped to build the pool."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np

from campaign.core.matches import Matches
from campaign.core.qrels import Qrels
from campaign.core.runs import Entrant
from campaign.studies.levels import Level

_NOBODY, _SEVERAL = -1, -2


def leave_out_levels(
    by: Literal["group", "run"],
    entrants: Sequence[Entrant],
    contributors: Sequence[int],
    matches: Sequence[Matches],
    depth: int,
    qrels: Qrels,
    *,
    pays_for_unjudged: bool,
) -> list[Level]:
    """Each level drops every pair, relevant or not, that only one group or run brought."""
    members = defaultdict(list)
    for at in contributors:
        members[entrants[at].group_name if by == "group" else entrants[at].name].append(at)
    owner = np.full(len(qrels.pairs), _NOBODY)
    for index, runs in enumerate(members.values()):
        brought = np.concatenate([matches[at].pair[matches[at].rank <= depth] for at in runs])
        owner[brought] = np.where(owner[brought] == _NOBODY, index, _SEVERAL)

    def view(index: int) -> Qrels:
        return qrels.within(owner != index)

    return [
        Level(
            "leave_out",
            name,
            partial(view, index),
            pays_for_unjudged=pays_for_unjudged,
            left_out=tuple(runs),
        )
        for index, (name, runs) in enumerate(members.items())
    ]
