"""The lines of a run file: its layout, and which lines cannot be read."""

from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Mask
from campaign.core.choices import Order
from campaign.core.problems import Problem, counted, quoted
from campaign.core.strings import Strings
from campaign.formats.columns import DOC_NAMES, TOPIC_NAMES, ColumnFile
from campaign.formats.nested_json import is_json, nested_rows
from campaign.formats.rows import Rows
from campaign.formats.source import Source

_TREC = {"topic": 0, "doc": 2, "rank": 3, "score": 4, "tag": 5}
_TREC_LINE = "topic Q0 document rank score tag"
RUN_NAMES = {
    "topic": TOPIC_NAMES,
    "doc": DOC_NAMES,
    "rank": ("rank", "position"),
    "score": ("score", "sim", "similarity"),
    "tag": ("tag", "runtag", "runid", "runname", "run", "system", "name"),
}
SWAPPED = "Are the arguments swapped? The qrels come first, then the runs."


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
    layout, shape, open_ended = _layout(file)
    rows = file.split(layout)
    width = len(shape.split())
    problems = []
    wrong = (rows.width < width) if open_ended else (rows.width != width)
    if wrong.any():
        found = counted(rows.width[wrong.argmax()], "field")
        cause, remedy = f"the line has {found}, not {width}", f"Write each line as `{shape}`."
        problems.append(rows.problem(np.flatnonzero(wrong), "fields", cause, remedy))
    if layout == _TREC and rows.width.max() > width:
        for overfull, cause, remedy in _overfull(file, rows):
            if (overfull := overfull & ~wrong).any():
                problems.append(rows.problem(np.flatnonzero(overfull), "fields", cause, remedy))
                wrong |= overfull
    lines = readable(rows.where(~wrong), order, problems)
    if width == 3 and "rank" in layout and not file.named(RUN_NAMES).get("rank"):
        _confirm_ranks(file, lines)
    return lines


def _layout(file: ColumnFile) -> tuple[dict[str, int], str, bool]:
    """The columns, a line's shape in words, and whether more fields may follow."""
    named = file.named(RUN_NAMES)
    if {"topic", "doc"} < named.keys() and named.keys() & {"rank", "score"} and named != _TREC:
        return named, " ".join(file.header), max(named.values()) < len(file.header) - 1
    if file.width == 3:
        if any("." in text.rstrip("0").rstrip(".") for text in file.sampled(2)):
            return {"topic": 0, "doc": 1, "score": 2}, "topic document score", False
        return {"topic": 0, "doc": 1, "rank": 2}, "topic document rank", False
    if file.width == 4 and all(len(fields) < 6 for fields in file.sample):
        remedy = f"{SWAPPED} A run's lines are `{_TREC_LINE}`, unless a header row names others."
        raise file.refusal("swapped", "with 4 fields a line, this looks like qrels", remedy)
    return _TREC, _TREC_LINE, True


def _overfull(file: ColumnFile, rows: Rows) -> list[tuple[Mask, str, str]]:
    """Extra fields are ignored, as trec_eval does, unless they show that a line is garbled."""
    usual_tag = max(tags := [f[5] for f in file.sample if len(f) > 5] or [""], key=tags.count)
    odd_tag = ~rows["tag"].equals(Strings.of([usual_tag]).take(np.zeros(len(rows), np.int64)))
    score_as_tag = odd_tag & ~np.isnan(rows["tag"].numbers())
    shifted = (rows.width > 6) & (np.isnan(rows["rank"].numbers()) | score_as_tag)
    found = [(shifted, "the fields have shifted to the right", "Does a document id hold a space?")]
    if rows.width.max() >= 11:
        extra = file.split({"second": 1, "seventh": 6, "eighth": 7})
        again = extra["second"].equals(extra["seventh"]) | extra["second"].equals(extra["eighth"])
        joined = again & (rows.width >= 11)
        found.append((joined, "two lines have run together", "Put a line break between them."))
    return found


def readable(rows: Rows, order: Order, problems: list[Problem]) -> RunLines:
    values = {name: rows[name].numbers() for name in ("score", "rank") if name in rows.columns}
    decider = order.value if order.value in values else next(iter(values))
    bad = np.isnan(values[decider])
    if bad.any():
        cause = f"the {decider} {quoted(rows[decider][bad.argmax()])} is not a number"
        remedy = "Write a number such as 12, 0.5 or 1e-3, with a point for decimals."
        problems.append(rows.problem(np.flatnonzero(bad), decider, cause, remedy))
        rows, values = rows.where(~bad), {name: column[~bad] for name, column in values.items()}
    score = values["score"] if decider == "score" else None
    return RunLines(rows, values.get("rank"), score, problems)


def _confirm_ranks(file: ColumnFile, lines: RunLines) -> None:
    """A third column of whole numbers may hold ranks, scores or grades."""
    if lines.rank is None or not len(lines.rank):
        return
    rank, (topic, _) = lines.rank, lines.rows["topic"].encode()
    order = np.lexsort((rank, topic))
    repeated = (np.diff(topic[order]) == 0) & (rank[order][1:] == rank[order][:-1])
    header = "start the file with the line `qid docid rank` or `qid docid score`."
    if repeated.sum() * 4 > len(rank):
        cause = "the third column repeats its values, as grades do, so this looks like qrels"
        raise file.refusal("swapped", cause, f"{SWAPPED} If it is a run, {header}")
    within = topic[1:] == topic[:-1]
    falling = (within & (rank[1:] < rank[:-1])).sum() > 0.9 * within.sum()
    if falling or rank.min() not in (0, 1) or (rank != np.floor(rank)).any():
        cause = "the third column could hold ranks or scores"
        raise file.refusal("ambiguous", cause, f"To say which, {header}")
