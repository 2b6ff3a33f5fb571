"""The lines of a run file: its layout, and which lines cannot be read."""

from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Mask
from campaign.core.choices import Order
from campaign.core.problems import Problem, quoted
from campaign.core.strings import Strings
from campaign.formats.columns import ColumnFile, doubt_without_iteration
from campaign.formats.names import RUN_ROLES
from campaign.formats.nested_json import is_json, nested_rows
from campaign.formats.ranks_or_scores import swapped_columns, third_column
from campaign.formats.rows import Rows
from campaign.formats.source import Source

SWAPPED = "Are the arguments swapped? The qrels come first, then the runs."

_TREC = {"topic": 0, "doc": 2, "rank": 3, "score": 4, "tag": 5}
_TREC_LINE = "topic Q0 document rank score tag"
_NAME_THEM = "Start the file with a header row that names its columns, such as `qid docid score`."


@dataclass(frozen=True, eq=False)
class RunLines:
    """The readable lines of a run, in file order."""

    rows: Rows
    rank: Floats | None
    score: Floats | None
    """None when the ranks decide the order."""
    problems: list[Problem]


def read_run_lines(source: Source, order: Order) -> RunLines:
    if is_json(source):
        return readable(nested_rows(source, "score"), order, [])
    file = ColumnFile(source)
    named = file.named(RUN_ROLES)
    trec = named == _TREC and file.has_iteration and file.width >= 6
    if {"topic", "doc"} < named.keys() and named.keys() & {"rank", "score"} and not trec:
        rows = file.split_named(named)
    else:
        file.check_header(_TREC, RUN_ROLES)
        rows = _three_columns(file) if file.width == 3 else _trec_columns(file)
    return readable(file.with_sound_ids(rows), order, file.problems)


def readable(rows: Rows, order: Order, problems: list[Problem]) -> RunLines:
    values = {name: rows[name].numbers() for name in ("score", "rank") if name in rows.columns}
    decider = order.value if order.value in values else next(iter(values))
    bad = np.isnan(values[decider])
    if bad.any():
        cause = f"the {decider} is empty, which is not a number"
        if written := rows[decider][bad.argmax()]:
            cause = f"the {decider} {quoted(written)} is not a number"
        remedy = "Write a number such as 12, 0.5 or 1e-3, with a point for decimals."
        problems.append(rows.problem(np.flatnonzero(bad), decider, cause, remedy))
        rows, values = rows.where(~bad), {name: column[~bad] for name, column in values.items()}
    if len(values) == 2:
        problems += swapped_columns(rows, values["rank"], values["score"])
    score = values["score"] if decider == "score" else None
    return RunLines(rows, values.get("rank"), score, problems)


def _three_columns(file: ColumnFile) -> Rows:
    rows = file.split({"topic": 0, "doc": 1, "score": 2})
    rows = file.without(rows, rows.width != 3, 3, "topic document rank")
    role, doubts = third_column(rows, SWAPPED)
    file.problems += doubts
    columns = {"topic": rows["topic"], "doc": rows["doc"], role: rows["score"]}
    return Rows(rows.file, rows.line, rows.width, columns)


def _trec_columns(file: ColumnFile) -> Rows:
    if file.width == 4 and all(len(fields) < 6 for fields in file.sample):
        remedy = f"{SWAPPED} A run's lines are `{_TREC_LINE}`, unless a header row names others."
        raise file.refusal("swapped", "with 4 fields a line, this looks like qrels", remedy)
    rows = file.split(_TREC if file.has_iteration else {**_TREC, "iteration": 1})
    garbled = np.zeros(len(rows), np.bool_)
    if rows.width.max() > 6:
        for overfull, cause, remedy in _overfull(file, rows):
            if overfull.any():
                file.problems.append(
                    rows.problem(np.flatnonzero(overfull), "fields", cause, remedy)
                )
                garbled |= overfull
    rows = rows.where(~garbled)
    rows = file.without(rows, rows.width < 6, 6, _TREC_LINE)
    if not file.has_iteration and (doubt := doubt_without_iteration(rows, r"^[-+.,\deE]+$")):
        raise file.refusal("ambiguous", doubt, _NAME_THEM)
    return rows


def _overfull(file: ColumnFile, rows: Rows) -> list[tuple[Mask, str, str]]:
    """Extra fields are ignored, as trec_eval does, unless they show that a line is garbled."""
    usual_tag = max(tags := [f[5] for f in file.sample if len(f) > 5] or [""], key=tags.count)
    odd_tag = ~rows["tag"].equals(Strings.of([usual_tag]).take(np.zeros(len(rows), np.int64)))
    score_as_tag = odd_tag & ~np.isnan(rows["tag"].numbers())
    out_of_place = np.isnan(rows["rank"].numbers()) | score_as_tag | rows["doc"].matches("^Q0$")
    remedy = "Does an id hold a space, or a score a decimal comma?"
    found = [((rows.width > 6) & out_of_place, "the fields have shifted to the right", remedy)]
    if rows.width.max() >= 11:
        extra = file.split({"second": 1, "seventh": 6, "eighth": 7})
        again = extra["second"].equals(extra["seventh"]) | extra["second"].equals(extra["eighth"])
        joined = again & (rows.width >= 11)
        found.append((joined, "two lines have run together", "Put a line break between them."))
    return found
