"""Telling ranks from scores. A run that has one taken for the other is scored upside down."""

from collections.abc import Iterator

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.problems import InputError, Problem, quoted
from campaign.formats.rows import Rows

_SAY_WHICH = "start the file with the line `qid docid rank` or `qid docid score`."
_FIRST = np.array([0])
_GLANCE = 100


def third_column(rows: Rows, if_qrels: str) -> tuple[str, list[Problem]]:
    """Whether the `score` column of a file without a header holds the `rank` or the `score`."""
    rows = rows.where(~np.isnan(rows["score"].numbers()))
    value, topic = rows["score"].numbers(), rows["topic"].encode()[0]
    if not len(rows):
        return "score", []
    whole, steps = _is_whole(value), _steps(value, topic)
    doubt = rows.problem(
        _FIRST,
        "ambiguous",
        "the third column could hold ranks or scores",
        f"To say which, {_SAY_WHICH}",
    )
    if any(mark in rows["score"].joined() for mark in b".eE"):
        # Lines are listed best first as a rule, so rising values may be distances or ranks.
        if (steps >= 0).all() and (steps > 0).sum() >= (1 if whole else 2):
            cause = "the third column rises down each topic, as ranks or distances do"
            remedy = f"To say what it holds, {_SAY_WHICH} The highest score ranks first."
            raise InputError(rows.problem(_FIRST, "ambiguous", cause, remedy))
        if whole and len(steps) and _counts_up(value, topic) and not (steps < 0).all():
            cause = "the third column looks like ranks, but its decimals make it scores"
            remedy = f"To say which, {_SAY_WHICH}"
            return "score", [rows.problem(_FIRST, "scores-or-ranks", cause, remedy, "notice")]
        return "score", []
    order = np.lexsort((value, topic))
    if (_steps(value[order], topic[order]) == 0).sum() * 4 > len(value):
        cause = "the third column repeats its values, as grades do, so this looks like qrels"
        remedy = f"{if_qrels} If it is a run, {_SAY_WHICH}"
        raise InputError(rows.problem(_FIRST, "swapped", cause, remedy))
    falling = (steps < 0).sum() > 0.9 * len(steps)
    in_order = (steps >= 0).all() and value.min() in (0, 1)
    if falling or not (in_order or _counts_up(value, topic)):
        raise InputError(doubt)
    return "rank", []


def swapped_columns(rows: Rows, rank: Floats, score: Floats) -> Iterator[Problem]:
    """Signs that the rank and the score have changed places. Only whole scores can be ranks."""
    if not len(rows) or not _is_whole(score[:_GLANCE]) or not _is_whole(score) or score.min() < 0:
        return
    topic, remedy = rows["topic"].encode()[0], "Have the rank and the score changed places?"
    if (fraction := rank > np.floor(rank)).any() and not _are_mean_ranks(rank, score, topic):
        cause = f"the rank {quoted(rows['rank'][fraction.argmax()])} is not a whole number"
        raise InputError(rows.problem(np.flatnonzero(fraction), "swapped", cause, remedy))
    steps = _steps(score, topic)
    rising = (steps > 0).sum() > 0.9 * len(steps)
    if len(steps) and _counts_up(score, topic) and (rising or not _counts_up(rank, topic)):
        cause = "the scores count up as ranks do"
        remedy += " The highest score ranks first, as in trec_eval."
        yield rows.problem(_FIRST, "scores-or-ranks", cause, remedy, "notice")


def _is_whole(values: Floats) -> bool:
    return bool((np.isfinite(values) & (values == np.floor(values))).all())


def _steps(values: Floats, topic: Ints) -> Floats:
    """The sign of the change from each line to the next, within a topic."""
    change: Floats = (values[1:] > values[:-1]).astype(np.float64) - (values[1:] < values[:-1])
    return np.compress(topic[1:] == topic[:-1], change)


def _counts_up(values: Floats, topic: Ints) -> bool:
    """Whether each topic's values span 1 to n, or 0 to n - 1, for its n lines."""
    count = np.bincount(topic)
    if not _is_whole(values) or (start := values.min()) not in (0, 1):
        return False
    return bool((np.bincount(topic, values - start) == count * (count - 1.0) / 2).all())


def _are_mean_ranks(rank: Floats, score: Floats, topic: Ints) -> bool:
    """Documents that tie may share the mean of their ranks, such as 1.5."""
    return _is_whole(2 * rank) and bool((_steps(score, topic) == 0).any())
