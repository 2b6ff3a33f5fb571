"""Which assessors stand out from the others, on enough evidence to be worth a look."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, ratio
from campaign.judging.agreement import positions_by_value

# The share of other grades that is expected in a topic which nobody else has judged.
_CAUTIOUS_SHARE = 0.05
_LEAST_IN_TOPIC = 10
_LEAST_ANSWERS = 50
_LEAST_EXPECTED = 10
_TIMES_FEWER = 20

_LEAST_TIMED = 30
_LEAST_SECONDS = 2
_TIMES_FASTER = 5

_LEAST_SHARED = 50
_LEAST_VARIED = 10
_LEAST_CORRELATION = 0.25
_NORMAL_ONE_SIDED_95 = 1.645


@dataclass(frozen=True, eq=False)
class Opinions:
    """People's standing answers, rulings aside. Each array has one element an answer."""

    pair: Ints
    topic: Ints
    assessor: Ints
    grade: Ints
    """As it was given, and negative for "cannot judge"."""
    seconds: Floats
    """0 where nobody timed it."""


@dataclass(frozen=True)
class Flag:
    kind: Literal["one grade", "fast", "poor agreement"]
    evidence: int
    """How many answers it rests on."""
    value: float
    """The answers with another grade than their commonest, the median seconds, or a correlation."""
    usual: float | None = None
    """What the others' work leads one to expect in place of `value`."""


@dataclass(frozen=True)
class Comparison:
    """One assessor's grades against the others' grades of the same pairs."""

    shared: int = 0
    same: float = math.nan
    """The share of them that are equal."""
    kappa: float = math.nan
    correlation: float = math.nan
    varied: float = 0
    """On how many of the pairs the others gave something else than their commonest grade."""

    @property
    def is_poor(self) -> bool:
        """It goes by the correlation, as κ is also low for one who is careful but strict."""
        if self.shared < _LEAST_SHARED or self.varied < _LEAST_VARIED:
            return False
        # The upper end of Fisher's interval.
        margin = _NORMAL_ONE_SIDED_95 / math.sqrt(self.shared - 3)
        return self.correlation < math.tanh(math.atanh(_LEAST_CORRELATION) - margin)


def comparisons(judgments: Opinions, trusted: Mask | None = None) -> dict[int, Comparison]:
    """By assessor. Each is compared with the answers that are `trusted`, or with all."""
    graded = judgments.grade >= 0
    if not graded.any():
        return {}
    counts = graded[graded] if trusted is None else trusted[graded]
    grades, grade = np.unique(judgments.grade[graded], return_inverse=True)
    pair, one_hot = judgments.pair[graded], np.eye(len(grades))
    votes = np.zeros((pair.max() + 1, len(grades)))
    np.add.at(votes, (pair, grade), counts)
    found = {}
    for assessor, rows in positions_by_value(judgments.assessor[graded]):
        own = one_hot[grade[rows]]
        others = votes[pair[rows]] - own * counts[rows, None]
        # Each pair counts once, however many others judged it.
        table = own.T @ ratio(others, others.sum(axis=1, keepdims=True))
        if table.any():
            found[assessor] = _compared(table, grades)
    return found


def flags_of(judgments: Opinions, usual_seconds: float) -> dict[int, list[Flag]]:
    """By assessor. `usual_seconds` is the tariff's, for someone with no colleague to go by."""
    one_grade, fast = _one_grade(judgments), _fast(judgments, usual_seconds)
    flags: dict[int, list[Flag]] = {}
    for found in (one_grade, fast, _poor_agreement(judgments, [*one_grade, *fast])):
        for assessor, flag in found.items():
            flags.setdefault(assessor, []).append(flag)
    return flags


def _compared(table: Floats, grades: Ints) -> Comparison:
    """`table` counts pairs, with a row for the assessor's grade and a column for the others'."""
    shared = float(table.sum())
    own, others = table.sum(axis=1) / shared, table.sum(axis=0) / shared
    same, chance = float(np.trace(table)) / shared, float(own @ others)
    x, y = grades - own @ grades, grades - others @ grades
    spread = math.sqrt((own @ x**2) * (others @ y**2))
    return Comparison(
        round(shared),
        same,
        (same - chance) / (1 - chance) if chance < 1 - 1e-9 else math.nan,
        float(x @ table @ y) / shared / spread if spread > 1e-9 else 0,
        shared * (1 - float(others.max())),
    )


def _one_grade(judgments: Opinions) -> dict[int, Flag]:
    """Some topics have next to nothing relevant, so each is held against others' work on it."""
    if not len(judgments.grade):
        return {}
    grade = np.unique(judgments.grade, return_inverse=True)[1]
    everyone = np.zeros((judgments.topic.max() + 1, grade.max() + 1))
    np.add.at(everyone, (judgments.topic, grade), 1)
    overall, found = everyone.sum(axis=0), {}
    for assessor, rows in positions_by_value(judgments.assessor):
        if len(rows) < _LEAST_ANSWERS:
            continue
        topics, topic = np.unique(judgments.topic[rows], return_inverse=True)
        own = np.zeros((len(topics), len(overall)))
        np.add.at(own, (topic, grade[rows]), 1)
        commonest, others = own.sum(axis=0).argmax(), everyone[topics] - own
        anywhere, fallback = overall - own.sum(axis=0), _CAUTIOUS_SHARE
        if anywhere.sum() >= _LEAST_ANSWERS:  # the whole collection may be sparse
            fallback = min(fallback, 1 - anywhere[commonest] / anywhere.sum())
        judged = others.sum(axis=1)
        share = 1 - ratio(others[:, commonest], judged)
        expected = float(own.sum(axis=1) @ np.where(judged >= _LEAST_IN_TOPIC, share, fallback))
        given = len(rows) - int(own[:, commonest].sum())
        if expected >= max(_LEAST_EXPECTED, _TIMES_FEWER * given):
            found[assessor] = Flag("one grade", len(rows), given, expected)
    return found


def _fast(judgments: Opinions, usual_seconds: float) -> dict[int, Flag]:
    timed = judgments.seconds > 0
    seconds = judgments.seconds[timed]
    times = {
        assessor: seconds[rows]
        for assessor, rows in positions_by_value(judgments.assessor[timed])
        if len(rows) >= _LEAST_TIMED
    }
    medians = {assessor: float(np.median(each)) for assessor, each in times.items()}
    usual = _middle(medians) if len(medians) > 1 else usual_seconds
    return {
        assessor: Flag("fast", len(times[assessor]), median, usual)
        for assessor, median in medians.items()
        if median < max(_LEAST_SECONDS, usual / _TIMES_FASTER)
    }


def _middle(values: Mapping[int, float]) -> float:
    """The upper median, so that of two people the faster is held against the slower."""
    return sorted(values.values())[len(values) // 2]


def _poor_agreement(judgments: Opinions, flagged: list[int]) -> dict[int, Flag]:
    """Someone is not blamed for differing from a careless colleague."""
    first = comparisons(judgments, ~np.isin(judgments.assessor, flagged))
    suspects = [assessor for assessor, each in first.items() if each.is_poor]
    if not suspects:
        return {}
    second = comparisons(judgments, ~np.isin(judgments.assessor, flagged + suspects))
    found = {}
    for assessor in suspects:
        again = second.get(assessor, Comparison())
        if again.shared < _LEAST_SHARED or again.correlation < _LEAST_CORRELATION:
            poor = first[assessor]
            found[assessor] = Flag("poor agreement", poor.shared, poor.correlation)
    return found
