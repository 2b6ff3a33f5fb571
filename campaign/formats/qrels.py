"""Qrels: checked as they are read, and written."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask
from campaign.core.pairs import Pairs, index_topics
from campaign.core.problems import Problem, counted, listing, notice, quoted, raise_errors
from campaign.core.qrels import CERTAIN_METHODS, MAX_GRADE, UNJUDGED, Qrels
from campaign.core.strings import Strings, join_lines
from campaign.formats.qrels_lines import NAME_THEM, PRELS, read_qrels_lines
from campaign.formats.rows import Rows
from campaign.formats.run_lines import SWAPPED
from campaign.formats.source import Source
from campaign.formats.spoiled_ids import twin_topics

_NTCIR_LEVEL = re.compile(r"L[0-9]+")


def parse_qrels(source: Source, grade_map: Mapping[int, int] = {}) -> tuple[Qrels, list[Problem]]:
    return checked_qrels(*read_qrels_lines(source), grade_map)


def checked_qrels(
    rows: Rows, problems: list[Problem], grade_map: Mapping[int, int] = {}
) -> tuple[Qrels, list[Problem]]:
    if classic := "nought" in rows.columns:
        rows = rows.with_numeric_ids()
    grade, blank = _grades(rows)
    method = _methods(rows)
    probability = rows["probability"].numbers() if "probability" in rows.columns else None
    if probability is not None and method is not None:
        certain = np.isin(method, CERTAIN_METHODS) & (probability >= 0) & (probability <= 1)
        probability = np.where(certain, 1.0, probability)
    raise_errors([*problems, *_bad_grades(rows, grade), *_bad_sample(rows, method, probability)])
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
        method=None if method is None else method[first].astype(np.int32),
    ).mapped(grade_map)
    return qrels, [
        *problems,
        *_blanks(rows, blank),
        *twin_topics(rows.file, topics),
        *_oddities(rows.file, qrels, blank[first]),
    ]


def graded_rows(source: Source, *, fractions: bool = False) -> tuple[Rows, Floats, list[Problem]]:
    """The lines as they stand, each one's grade, and what is wrong with them."""
    rows, problems = read_qrels_lines(source)
    grade, _ = _grades(rows)
    return rows, grade, [*problems, *_bad_grades(rows, np.floor(grade) if fractions else grade)]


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


def _grades(rows: Rows) -> tuple[Floats, Mask]:
    """Each row's grade, or NaN if that is unreadable; and which rows give none, so are unjudged."""
    blank = np.zeros(len(rows), np.bool_)
    if "grade" not in rows.columns:
        return np.ones(len(rows)), blank
    grade = rows["grade"].numbers()
    if len(words := np.flatnonzero(np.isnan(grade))):
        codes, distinct = rows["grade"].take(words).encode()
        texts = [text.strip() for text in distinct.tolist()]
        levels = [float(text[1:]) if _NTCIR_LEVEL.fullmatch(text) else np.nan for text in texts]
        grade = grade.copy()
        grade[words] = np.take(levels, codes)
        blank[words] = np.take([text in ("", "?", "NA") for text in texts], codes)
        grade[blank] = UNJUDGED
    return grade, blank


def _methods(rows: Rows) -> Floats | None:
    """Those of prels. Without probabilities or numbers, a `method` column means something else."""
    if not {"method", "probability"} <= rows.columns.keys():
        return None
    method = rows["method"].numbers()
    return None if np.isnan(method).all() else method


def _is_whole(values: Floats) -> Mask:
    whole: Mask = (np.abs(values) <= MAX_GRADE) & (values == np.floor(values))
    return whole


def _bad_grades(rows: Rows, grade: Floats) -> Iterator[Problem]:
    if (bad := ~_is_whole(grade)).any():
        text = quoted(rows["grade"][bad.argmax()])
        cause = f"the grade {text} is not a whole number up to {MAX_GRADE:,}"
        remedy = "Write 0 for non-relevant, and 1 or more for relevant."
        if np.isfinite(grade[bad]).sum() * 2 > len(grade):
            remedy += f" {SWAPPED}"
        yield rows.problem(np.flatnonzero(bad), "grade", cause, remedy)


def _bad_sample(rows: Rows, method: Floats | None, probability: Floats | None) -> Iterator[Problem]:
    faults = []
    if probability is not None:
        wanted = "a probability above 0 and up to 1"
        faults.append(("probability", ~((probability > 0) & (probability <= 1)), wanted))
    if method is not None:
        faults.append(("method", ~_is_whole(method), "the number of a sampling method"))
    if "stratum" in rows.columns:
        faults.append(("stratum", rows["stratum"].matches("^$"), "the name of a stratum"))
    for role, bad, wanted in faults:
        if bad.any():
            text = rows[role][bad.argmax()]
            cause = f"{quoted(text) if text else 'an empty cell'} is not {wanted}"
            remedy = f"Mend it, or rename the column if it does not hold the sample's {role}."
            if rows.line is not None and role != "stratum":
                remedy += f" Five columns without a header are read as `{PRELS}`. {NAME_THEM}"
            yield rows.problem(np.flatnonzero(bad), role, cause, remedy)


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


def _blanks(rows: Rows, blank: Mask) -> Iterator[Problem]:
    if len(found := np.flatnonzero(blank)):
        cause = f"no grade is given for {counted(len(found), 'pair')}"
        remedy = "They count as pooled but unjudged."
        yield rows.problem(found, "no-grade", cause, remedy, "notice").abridged()


def _oddities(file: str, qrels: Qrels, blank: Mask) -> Iterator[Problem]:
    if len(negative := qrels.grade[(qrels.grade < 0) & ~blank]):
        grades = listing(np.unique(negative).tolist())
        cause = f"{counted(len(negative), 'negative grade')} ({grades})"
        remedy = "They count as pooled but unjudged. A grade map can change that: `{-2: 0}`."
        yield notice("negative-grades", cause, remedy, file)
