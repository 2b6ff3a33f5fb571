"""One grade for a pair from several judgments."""

from typing import Literal

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask, segment_index
from campaign.core.judge import Judgments
from campaign.core.qrels import UNJUDGED

Merge = Literal["majority", "lowest", "highest", "adjudicator", "dawid-skene"]

_SMOOTHING = 0.01
_MOST_ROUNDS = 100


def merged(judgments: Judgments, rule: Merge, threshold: int, by_owner: Mask | None = None) -> Ints:
    """A grade for each of the judgments' pairs. An adjudication overrides the rule.

    A tie goes to the judgment that is `by_owner`, the topic's own assessor, or else the earliest.
    """
    offsets = judgments.offsets
    if len(offsets) - 1 >= len(judgments):
        return judgments.grade
    given = judgments.stands & (judgments.grade >= 0)
    item, grade = segment_index(offsets)[given], judgments.grade[given]
    if rule == "dawid-skene":
        support = _dawid_skene(item, judgments.assessor[given], grade)
    elif rule in ("lowest", "highest"):
        support = (-grade if rule == "lowest" else grade).astype(np.float64)
    else:
        # First relevant or not, and then the grade.
        support = _votes(item, grade >= threshold) * len(grade) + _votes(item, grade)
    others = np.zeros(len(item), np.bool_) if by_owner is None else ~by_owner[given]
    order = np.lexsort((others, -support, item))
    winners = order[np.diff(item[order], prepend=-1) > 0]
    result = np.full(len(offsets) - 1, UNJUDGED, np.int32)
    result[item[winners]] = grade[winners]
    adjudicated = judgments.adjudication & judgments.stands  # even if it is "cannot judge"
    result[segment_index(offsets)[adjudicated]] = judgments.grade[adjudicated]
    return result


def _votes(item: Ints, choice: Ints | Mask) -> Floats:
    """For each judgment, how many of its pair's made the same choice."""
    keys = item * (int(choice.max(initial=0)) + 1) + choice
    _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.asarray(counts[which], np.float64)


def _dawid_skene(item: Ints, assessor: Ints, grade: Ints) -> Floats:
    """Expectation-maximisation of each assessor's confusion matrix and each pair's true grade.

    For each judgment, the posterior chance that its grade is the true one. Only pairs with several
    judgments are fitted, as the rest say nothing of who errs.
    """
    several = np.bincount(item)[item] > 1
    support = np.ones(len(item))
    if not several.any():
        return support
    item, label = (np.unique(column[several], return_inverse=True)[1] for column in (item, grade))
    classes, assessor = label.max() + 1, assessor[several]
    said = assessor * classes + label
    posterior = np.zeros((item.max() + 1, classes))
    np.add.at(posterior, (item, label), 1)
    posterior /= posterior.sum(axis=1, keepdims=True)
    for _ in range(_MOST_ROUNDS):
        cells = (assessor.max() + 1) * classes
        counts = np.array([np.bincount(said, chance[item], cells) for chance in posterior.T])
        counts = counts.reshape(classes, -1, classes) + _SMOOTHING
        log_confusion = np.log(counts / counts.sum(axis=2, keepdims=True)).reshape(classes, -1)
        log_odds = np.array([np.bincount(item, row[said]) for row in log_confusion]).T
        log_odds += np.log(posterior.sum(axis=0) + _SMOOTHING)
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        before, posterior = posterior, odds / odds.sum(axis=1, keepdims=True)
        if np.abs(posterior - before).max() < 1e-4:
            break
    support[several] = posterior[item, label]
    return support
