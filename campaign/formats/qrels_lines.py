"""The lines of a qrels file, in the layouts that campaigns have published."""

import numpy as np

from campaign.core.problems import Problem
from campaign.formats.columns import ColumnFile, doubt_without_iteration
from campaign.formats.delimited import is_number
from campaign.formats.names import QRELS_ROLES, columns_named
from campaign.formats.nested_json import is_json, nested_rows
from campaign.formats.relevant_lists import relevant_lists
from campaign.formats.rows import Rows
from campaign.formats.run_lines import SWAPPED
from campaign.formats.source import Source
from campaign.formats.spoiled_ids import spoiled_ids

PRELS = "topic doc grade method probability"
NAME_THEM = "Start the file with a header row that names its columns, such as `topic docid grade`."

_TREC = "topic iteration doc grade"
_THREE = "topic doc grade"
_CLASSIC = "topic doc zero nought"
_SAMPLED = "topic iteration doc stratum grade"


def read_qrels_lines(source: Source) -> tuple[Rows, list[Problem]]:
    if is_json(source):
        return nested_rows(source, "grade"), []
    file = ColumnFile(source)
    if lists := relevant_lists(file):
        return lists, []
    layout = file.named(QRELS_ROLES)
    if columns_named(file.header, ("rank",)) and not columns_named(
        file.header, QRELS_ROLES["grade"][:1]
    ):
        raise file.refusal("swapped", "with a rank column, this looks like a run", SWAPPED)
    if {"topic", "doc", "grade"} <= layout.keys():
        if "probability" not in layout:
            layout.pop("method", None)
        rows = file.split_named(layout)
    else:
        rows = _by_position(file)
    rows = file.with_sound_ids(rows)
    return rows, [*file.problems, *spoiled_ids(rows)]


def _by_position(file: ColumnFile) -> Rows:
    file.check_header({"topic": 0, "iteration": 1, "doc": 2, "grade": 3}, QRELS_ROLES)
    shape = _shape(file)
    rows = file.split({name: column for column, name in enumerate(shape.split())})
    width = len(shape.split())
    rows = file.without(rows, rows.width != width, width, shape.replace("zero nought", "0 0"))
    if doubt := _doubt(file, shape, rows):
        raise file.refusal("ambiguous", doubt, NAME_THEM)
    return rows


def _shape(file: ColumnFile) -> str:
    def all_zero(column: int) -> bool:
        return all(is_number(text) and not text.strip("0.,") for text in file.sampled(column))

    def numeric(column: int) -> bool:
        return any(map(is_number, file.sampled(column)))

    if file.width >= 6 and numeric(4):
        cause = f"with {file.width} fields a line, this looks like a run, not qrels"
        raise file.refusal("swapped", cause, SWAPPED)
    if file.width >= 5 and not numeric(4):
        return _TREC + " remark" * (file.width - 4)
    if file.width == 5:
        return _SAMPLED if file.has_iteration else PRELS
    if file.width == 4 and all_zero(2) and all_zero(3) and not file.has_iteration:
        return _CLASSIC
    if file.width == 3 and file.has_iteration:
        raise file.refusal("fields", "the lines have no grade", f"Write each line as `{_TREC}`.")
    return _THREE if file.width == 3 else _TREC


def _doubt(file: ColumnFile, shape: str, rows: Rows) -> str | None:
    """Why the columns may mean something other than `shape`."""
    if shape == _CLASSIC and (rows["zero"].numbers().any() or rows["nought"].numbers().any()):
        return "the columns change their meaning midway"
    if shape == _SAMPLED and not (rows["grade"].numbers() < 0).any():
        return "there are five columns, yet no line has the -1 that marks sampled qrels"
    if shape == PRELS and not np.isin(rows["method"].numbers(), (0, 1, 2)).all():
        return f"five columns are read as `{PRELS}`, but the fourth is not always 0, 1 or 2"
    if shape.startswith(_TREC) and not file.has_iteration:
        return doubt_without_iteration(rows, r"^(-?1?\d([.,]0+)?|L\d)$")  # grades are below 20
    return None
