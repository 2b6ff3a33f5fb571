"""Agreement between qrels files, and an assessor fitted to two of them."""

from collections.abc import Sequence

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.pairs import Pairs
from campaign.core.problems import Problem, counted, notice, refusal
from campaign.core.qrels import Qrels
from campaign.core.strings import Strings
from campaign.core.topics import match_topics, merged_topics
from campaign.formats.qrels import parse_qrels
from campaign.formats.source import Source
from campaign.judging.agreement import Agreement, agreement, confusion_matrix

_MOST_GRADES = 100


def compare_qrels(qrels: Sequence[Qrels], threshold: int) -> Agreement:
    found = agreement(*_judgments(qrels), threshold)
    if not found.shared:
        raise refusal("no-overlap", "the files judge no pair in common", "Are they of one track?")
    return found


def fitted_confusion(reference: Source, labels: Source) -> tuple[Floats, list[Problem]]:
    qrels = [parse_qrels(source)[0] for source in (reference, labels)]
    return confusion_of(qrels, [reference.name, labels.name])


def confusion_of(qrels: Sequence[Qrels], names: Sequence[str]) -> tuple[Floats, list[Problem]]:
    """(grades, grades): how the second of two qrels grades each grade of the first."""
    reference, labels = names
    item, who, grade = _judgments(qrels)
    both = np.full((2, item.max() + 1), -1)
    both[who, item] = grade
    truth, given = both[:, (both >= 0).all(axis=0)]
    stray = given > both[0].max()
    if stray.all():
        raise refusal("no-overlap", f"no pair is also judged in {reference}", file=labels)
    if both[0].max() > _MOST_GRADES:
        cause = f"a confusion matrix is limited to {_MOST_GRADES} grades"
        raise refusal("grade", cause, file=reference)
    notices = []
    if stray.any():
        cause = f"{counted(int(stray.sum()), 'grade')} above the reference's highest"
        notices.append(notice("stray-grades", cause, "They are left out of the fit.", labels))
    return confusion_matrix(truth[~stray], given[~stray]), notices


def _judgments(files: Sequence[Qrels]) -> tuple[Ints, Ints, Ints]:
    """Pair, file and grade for every line."""
    topics = merged_topics(qrels.topics for qrels in files)
    topic = np.concatenate([np.take(match_topics(q.topics, topics), q.pairs.topic) for q in files])
    _, item = Pairs.intern(topics, topic, Strings.concat([qrels.pairs.docs for qrels in files]))
    who = np.repeat(np.arange(len(files)), [len(qrels.pairs) for qrels in files])
    return item, who, np.concatenate([qrels.grade for qrels in files]).astype(np.int64)
