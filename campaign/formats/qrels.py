"""Qrels: checked as they are read, and written."""

from collections.abc import Iterator, Mapping

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.pairs import Pairs, index_topics
from campaign.core.problems import Problem, counted, listing, notice, quoted, raise_errors
from campaign.core.qrels import MAX_GRADE, UNJUDGED, Qrels
from campaign.core.strings import Strings, join_lines
from campaign.formats.qrels_lines import NAME_THEM, PRELS, read_qrels_lines
from campaign.formats.rows import Rows
from campaign.formats.run_lines import SWAPPED
from campaign.formats.source import Source


def parse_qrels(source: Source, grade_map: Mapping[int, int] = {}) -> tuple[Qrels, list[Problem]]:
    return checked_qrels(*read_qrels_lines(source), grade_map)


def checked_qrels(
    rows: Rows, problems: list[Problem], grade_map: Mapping[int, int] = {}
) -> tuple[Qrels, list[Problem]]:
    if classic := "nought" in rows.columns:
        rows = rows.with_numeric_ids()
    grade = rows["grade"].numbers() if "grade" in rows.columns else np.ones(len(rows))
    probability = rows["probability"].numbers() if "probability" in rows.columns else None
    raise_errors([*problems, *_bad_values(rows, grade, probability)])
    topics, topic = index_topics(rows["topic"])
    pairs, pair = Pairs.intern(topics, topic, rows["doc"])
    first = np.unique(pair, return_index=True)[1]
    problems += _repeats(rows, grade, first[pair])
    raise_errors(problems)
    qrels = Qrels(
        pairs,
        grade[first].astype(np.int32),
        rows["stratum"].encode()[0][first] if "stratum" in rows.columns else None,
        None if probability is None else probability[first],
        numeric_ids=classic,
    ).mapped(grade_map)
    return qrels, [*problems, *_oddities(rows.file, qrels)]


def graded_rows(source: Source) -> tuple[Rows, Floats, list[Problem]]:
    """The lines as they stand, each one's grade, and what is wrong with them."""
    rows, problems = read_qrels_lines(source)
    grade = rows["grade"].numbers() if "grade" in rows.columns else np.ones(len(rows))
    return rows, grade, [*problems, *_bad_values(rows, grade, None)]


def format_qrels(qrels: Qrels) -> bytes:
    """TREC's four columns, with -1 for pooled but unjudged."""
    topics, docs = _ids(qrels.pairs.subset(qrels.pooled))
    return join_lines(topics, "0", docs, Strings.written(qrels.grade[qrels.pooled].clip(UNJUDGED)))


def format_sample(qrels: Qrels, inverse_probability: Floats) -> bytes:
    """Sampled qrels with a header, and with each pair's stratum and inclusion probability."""
    assert qrels.stratum is not None
    # A stratum with no judged pair has no measured rate, and no estimator uses it.
    columns = (qrels.stratum + 1, qrels.grade.clip(UNJUDGED), 1 / inverse_probability.clip(1))
    written = (Strings.written(column[qrels.pooled]) for column in columns)
    lines = join_lines(*_ids(qrels.pairs.subset(qrels.pooled)), *written)
    return b"topic docid stratum grade probability\n" + lines


def format_pool(pairs: Pairs) -> bytes:
    return join_lines(*_ids(pairs))


def _ids(pairs: Pairs) -> tuple[Strings, Strings]:
    return Strings.of(pairs.topics).take(pairs.topic), pairs.docs


def _bad_values(rows: Rows, grade: Floats, probability: Floats | None) -> Iterator[Problem]:
    bad = ~((np.abs(grade) <= MAX_GRADE) & (grade == np.floor(grade)))
    if bad.any():
        text = quoted(rows["grade"][bad.argmax()])
        cause = f"the grade {text} is not a whole number up to {MAX_GRADE:,}"
        scores = np.isfinite(grade[bad]).sum() * 2 > len(grade)
        remedy = f"Write 0 for non-relevant, and 1 or more for relevant. {SWAPPED * bool(scores)}"
        yield rows.problem(np.flatnonzero(bad), "grade", cause, remedy)
    if probability is not None and (bad := ~((probability > 0) & (probability <= 1))).any():
        text = quoted(rows["probability"][bad.argmax()])
        cause = f"five columns are read as `{PRELS}`, but {text} is not a probability"
        yield rows.problem(np.flatnonzero(bad), "probability", cause, NAME_THEM)


def _repeats(rows: Rows, grade: Floats, first: Ints) -> Iterator[Problem]:
    """`first` is, for each row, the earliest row with the same pair."""
    again = np.flatnonzero(first != np.arange(len(first)))
    if not len(again):
        return
    by_subtopic = np.zeros(len(again), np.bool_)
    if "iteration" in rows.columns:
        by_subtopic = ~rows["iteration"].take(again).equals(rows["iteration"].take(first[again]))
    if (differs := grade[again] != grade[first[again]]).any():
        row = again[differs][0]
        cause = (
            f"topic {quoted(rows['topic'][row])}, document {quoted(rows['doc'][row])} has two "
            f"grades, {grade[first[row]]:g} and {grade[row]:g}{rows.both(first[row], row)}"
        )
        remedy = "Keep one of them."
        if by_subtopic[differs].all():
            cause += "; the second column differs too, so these look like subtopic qrels"
            remedy = "Use the track's ad hoc qrels, or keep one grade for each pair."
        yield rows.problem(again[differs], "two-grades", cause, remedy)
    elif by_subtopic.any():
        cause = "pairs repeat with another second column, as in subtopic qrels"
        yield rows.problem(again, "subtopics", cause, "Each pair counts once.", "notice")


def _oddities(file: str, qrels: Qrels) -> Iterator[Problem]:
    if len(negative := qrels.grade[qrels.grade < 0]):
        grades = listing(np.unique(negative).tolist())
        cause = f"{counted(len(negative), 'negative grade')} ({grades})"
        remedy = "They count as pooled but unjudged. A grade map can change that: `{-2: 0}`."
        yield notice("negative-grades", cause, remedy, file)
