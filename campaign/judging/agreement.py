"""How far assessors agree."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, nan

import numpy as np

from campaign.core.arrays import Floats, Ints, spans


@dataclass(frozen=True)
class PairAgreement:
    """How far two assessors agree on the items that both judged."""

    first: int
    second: int
    shared: int
    kappa: float
    """Cohen's, on the grades."""
    binary_kappa: float
    overlap: float
    """Documents that both call relevant, over those that either does."""


@dataclass(frozen=True)
class Agreement:
    """How far a panel agrees, two by two and as a whole."""

    pairs: list[PairAgreement]
    shared: int
    """The items with more than one grade."""
    alpha: float
    """Krippendorff's, ordinal."""

    def mean(self, name: str) -> float:
        """Over the pairs of assessors, each weighed by the items that it shares."""
        known = [pair for pair in self.pairs if not np.isnan(getattr(pair, name))]
        values, weights = [getattr(p, name) for p in known], [p.shared for p in known]
        return float(np.average(values, weights=weights)) if known else nan


def agreement(
    item: Ints, assessor: Ints, grade: Ints, threshold: int, most_paired: float = inf
) -> Agreement:
    """One element a judgment, and at most one for an item and assessor.

    Only the first `most_paired` assessors of an item enter `pairs` with it. All enter `alpha`.
    """
    given = grade >= 0
    given &= np.bincount(item, given)[item] > 1
    row = np.unique(item[given], return_inverse=True)[1]
    pairs, grades = [], grade[given].astype(np.int64)
    for first, second, a, b in _shared_grades(row, assessor[given], grades, most_paired):
        yes_a, yes_b = a >= threshold, b >= threshold
        either = np.count_nonzero(yes_a | yes_b)
        overlap = float(np.count_nonzero(yes_a & yes_b) / either) if either else nan
        kappas = _kappa(a, b), _kappa(yes_a * 1, yes_b * 1)
        pairs.append(PairAgreement(first, second, len(a), *kappas, overlap))
    return Agreement(pairs, int(row.max(initial=-1)) + 1, _ordinal_alpha(row, grade[given]))


def positions_by_value(values: Ints) -> Iterator[tuple[int, Ints]]:
    """Each value that occurs, from the lowest, and where it does."""
    order = np.argsort(values, kind="stable")
    distinct, starts = np.unique(values[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts)[1:], strict=True)


def confusion_matrix(truth: Ints, given: Ints) -> Floats:
    """Rows are true grades from 0. A grade that never occurs is taken to be given rightly."""
    size = max(truth.max(), given.max()) + 1
    counts = np.bincount(truth * size + given, minlength=size * size).reshape(size, size) * 1.0
    counts += np.diag(counts.sum(axis=1) == 0)
    matrix: Floats = counts / counts.sum(axis=1, keepdims=True)
    return matrix


def _shared_grades(
    item: Ints, assessor: Ints, grade: Ints, most: float
) -> Iterator[tuple[int, int, Ints, Ints]]:
    """Two assessors, and their grades of the items that both judged.

    Only those who share an item are looked at. In a crowd, most pairs of assessors share none.
    """
    order = np.lexsort((assessor, item))
    order = order[np.arange(len(order)) - np.searchsorted(item[order], item[order]) < most]
    item, assessor, grade = item[order], assessor[order], grade[order]
    later = np.searchsorted(item, item, "right") - np.arange(len(item)) - 1
    for first, rows in positions_by_value(assessor):
        own, others = np.repeat(rows, later[rows]), spans(rows + 1, later[rows])
        for second, shared in positions_by_value(assessor[others]):
            yield first, second, grade[own[shared]], grade[others[shared]]


def _kappa(first: Ints, second: Ints) -> float:
    size = max(first.max(), second.max()) + 1
    chance = (
        np.bincount(first, minlength=size) @ np.bincount(second, minlength=size) / len(first) ** 2
    )
    return float((np.mean(first == second) - chance) / (1 - chance)) if chance < 1 else nan


def _ordinal_alpha(item: Ints, grade: Ints) -> float:
    """The ordinal distance between two grades is the gap between their mid-ranks."""
    _, which, counts = np.unique(grade, return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return nan
    value, size = (np.cumsum(counts) - counts / 2)[which], np.bincount(item)
    within = np.bincount(item, (value - (np.bincount(item, value) / size)[item]) ** 2)
    observed = (within * size / (size - 1)).sum() / len(value)
    return float(1 - observed / value.var(ddof=1))
