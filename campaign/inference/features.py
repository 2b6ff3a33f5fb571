"""What the runs say about each candidate, as the columns of a regression. It holds no label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from campaign.core.arrays import Floats, Ints, Singles, turned
from campaign.core.matches import Matches

_LAST_RANK = 1000
_HALF_WORTH_RANK = 10
# A fit takes time by the cube of its columns, so more runs than this are compressed.
_MOST_RUNS = 150

# Prior standard deviations of the weights, in log odds. The consensus columns are nearly
# collinear, and under a wider prior they extrapolate wildly from a shallow pilot.
_INTERCEPT, _CONSENSUS, _RUN, _RUN_BY_CONSENSUS = 3.0, 0.5, 0.7, 0.5
_TOPIC_INTERCEPT, _TOPIC_CONSENSUS = 1.0, 0.2
# For a topic's own trust in all the runs together, so that each of a few runs counts for more.
_TOPIC_RUNS, _MOST_FOR_A_RUN = 4.0, 1.2


@dataclass(frozen=True, eq=False)
class Features:
    """What the runs' rankings say of each candidate, as the columns of a regression."""

    values: Singles
    """(candidates, columns), topic after topic."""
    offsets: Ints
    """One segment a topic."""
    spread: Floats
    """(columns,): the prior spread of the weights that all topics share."""
    topic_spread: Floats
    """The same for a topic's own weights, which cover the first columns only."""

    @classmethod
    def of(cls, matches: Sequence[Matches], members: Ints, offsets: Ints) -> Self:
        """`members` are the candidates' numbers in the table that the runs were matched with."""
        consensus, dissent = _consensus_and_dissent(matches, members)
        # A run that is good at finding unique documents counts most where no other run agrees.
        by_consensus = dissent * consensus[:, 1:2]
        columns = np.ones((len(members), 1), np.float32), consensus, dissent, by_consensus
        widths = [each.shape[1] for each in columns]
        topic_run = min(_TOPIC_RUNS / len(matches) ** 0.5, _MOST_FOR_A_RUN)
        return cls(
            np.hstack(columns),
            offsets,
            np.repeat([_INTERCEPT, _CONSENSUS, _RUN, _RUN_BY_CONSENSUS], widths),
            np.repeat([_TOPIC_INTERCEPT, _TOPIC_CONSENSUS, topic_run], widths[:-1]),
        )

    @property
    def support(self) -> Floats:
        """(candidates,): how high the runs put each, on average."""
        return self.values[:, 1].astype(np.float64)


def among(matches: Sequence[Matches], members: Ints) -> Iterator[Matches]:
    """The matches of these pairs alone, renumbered by their place in `members`."""
    place = np.full(members.max(initial=0) + 2, -1, np.int32)
    place[members] = np.arange(len(members))
    for each in matches:
        pair = place.take(each.pair, mode="clip")
        yield Matches(pair, each.rank, each.offsets, each.length).where(pair >= 0)


def _consensus_and_dissent(matches: Sequence[Matches], members: Ints) -> tuple[Singles, Singles]:
    """For each candidate, what the runs say together, and how far each departs from that."""
    ranks = np.full((len(matches), len(members)), np.inf, np.float32)
    for row, own in zip(ranks, among(matches, members), strict=True):
        row[own.pair] = own.rank
    dissent, parts, stop = np.empty(ranks.T.shape, np.float32), [], 0
    for rank in turned(ranks):
        start, stop = stop, stop + len(rank)
        log_rank = np.log(np.minimum(rank, 2 * _LAST_RANK))  # the log of infinity is slow
        height = np.maximum(1 - log_rank / np.float32(np.log(_LAST_RANK + 1)), 0)
        parts.append(_summaries(rank, height))
        dissent[start:stop] = height - height.mean(axis=1, keepdims=True)
    columns = np.hstack(parts).T
    standard = (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-6)
    return standard.astype(np.float32), _compressed(dissent)


def _summaries(rank: Singles, height: Singles) -> Floats:
    """(summaries, candidates), from the view of all the runs to that of the keenest."""
    mean, rising = height.mean(axis=1), np.sort(height, axis=1)
    near_top = (_HALF_WORTH_RANK / (_HALF_WORTH_RANK + rank)).mean(axis=1)
    keenest = (rising[:, -runs:].mean(axis=1) for runs in (1, 3, max(rank.shape[1] // 8, 1)))
    logs = np.log(mean + 0.02), np.log(near_top + 0.002)
    return np.array([mean, *logs, np.isfinite(rank).mean(axis=1), *keenest], np.float64)


def _compressed(dissent: Singles) -> Singles:
    """The directions in which the runs differ most. A rotation leaves the prior as it is."""
    if dissent.shape[1] <= _MOST_RUNS:
        return dissent
    directions: Singles = np.linalg.eigh(dissent.T @ dissent)[1][:, -_MOST_RUNS:]
    return dissent @ directions
