"""The lines of a qrels file, in the layouts that campaigns have published."""

import re

import numpy as np

from campaign.core.problems import Problem, counted
from campaign.formats.columns import DOC_NAMES, TOPIC_NAMES, ColumnFile
from campaign.formats.nested_json import is_json, nested_rows
from campaign.formats.relevant_lists import relevant_lists
from campaign.formats.rows import Rows
from campaign.formats.run_lines import SWAPPED
from campaign.formats.source import Source

_TREC = "topic iteration doc grade"
_THREE = "topic doc grade"
_CLASSIC = "topic doc zero nought"
_SAMPLED = "topic iteration doc stratum grade"
PRELS = "topic doc grade method probability"
GRADE_NAMES = ("relevance", "grade", "rel", "label", "judgment", "judgement", "rating", "score")
_HEADER = {
    "topic": TOPIC_NAMES,
    "iteration": ("subtopic", "iteration", "iter", "q0"),
    "doc": DOC_NAMES,
    "grade": GRADE_NAMES,
    "stratum": ("stratum",),
    "probability": ("probability", "prob"),
}
NAME_THEM = "Start the file with a header row that names its columns, such as `topic docid grade`."


def read_qrels_lines(source: Source) -> tuple[Rows, list[Problem]]:
    if is_json(source):
        return nested_rows(source, "grade"), []
    file = ColumnFile(source)
    if lists := relevant_lists(file):
        return lists, []
    layout = file.named(_HEADER)
    if "rank" in file.header:
        raise file.refusal("swapped", "with a rank column, this looks like a run", SWAPPED)
    if {"topic", "doc", "grade"} <= layout.keys():
        shape, open_ended = " ".join(file.header), max(layout.values()) < len(file.header) - 1
    else:
        shape, open_ended = _shape(file), False
        layout = {name: column for column, name in enumerate(shape.split())}
    rows, width = file.split(layout), len(shape.split())
    problems = []
    wrong = (rows.width < width) if open_ended else (rows.width != width)
    if wrong.any():
        cause = f"the line has {counted(rows.width[wrong.argmax()], 'field')}, not {width}"
        remedy = f"Write each line as `{shape.replace('zero nought', '0 0')}`."
        problems.append(rows.problem(np.flatnonzero(wrong), "fields", cause, remedy))
    rows = rows.where(~wrong)
    if shape == _CLASSIC and (rows["zero"].numbers().any() or rows["nought"].numbers().any()):
        raise file.refusal("ambiguous", "the columns change their meaning midway", NAME_THEM)
    if shape == _SAMPLED and not (rows["grade"].numbers() < 0).any():
        cause = "there are five columns, yet no line has the -1 that marks sampled qrels"
        raise file.refusal("ambiguous", cause, NAME_THEM)
    return rows, problems


def _shape(file: ColumnFile) -> str:
    def all_zero(column: int) -> bool:
        return all(re.fullmatch(r"[Qq]?0(\.0*)?", text) for text in file.sampled(column))

    def numeric(column: int) -> bool:
        return any(re.fullmatch(r"[-+.\deE]+", text) for text in file.sampled(column))

    if file.width >= 6 and numeric(4):
        cause = f"with {file.width} fields a line, this looks like a run, not qrels"
        raise file.refusal("swapped", cause, SWAPPED)
    if file.width >= 5 and not numeric(4):
        return _TREC + " remark" * (file.width - 4)
    if file.width == 5:
        return _SAMPLED if all_zero(1) else PRELS
    if file.width == 4 and all_zero(2) and all_zero(3) and not all_zero(1):
        return _CLASSIC
    if file.width == 3 and all_zero(1) and len(set(file.sampled(0))) < len(file.sampled(0)):
        raise file.refusal("fields", "the lines have no grade", f"Write each line as `{_TREC}`.")
    return _THREE if file.width == 3 else _TREC
