"""Judgments outside the ledger: its export, a sheet to fill in, and qrels to bring in."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from campaign.core.problems import Problem, counted, notice, quoted
from campaign.core.qrels import UNJUDGED
from campaign.core.records import Record, timestamp
from campaign.formats.columns import DOC_NAMES, TOPIC_NAMES
from campaign.formats.names import plain_name
from campaign.formats.qrels import graded_rows
from campaign.formats.source import Source
from campaign.formats.tables import Cell, as_text

EXPORT_COLUMNS = ("topic", "docid", "assessor", "grade", "seconds", "time")
FURTHER_COLUMNS = ("kind", "origin", "note")
SHEET_COLUMNS = ("topic", "docid", "grade", "note", "title", "description", "narrative", "text")
UNDO = "undo"
CANNOT_JUDGE = ("?", "cannot judge", str(UNJUDGED))
MAX_SECONDS = 86_400

_ROLES = {
    "topic": TOPIC_NAMES,
    "docid": DOC_NAMES,
    "grade": ("grade", "relevance", "rel", "label", "judgment", "judgement"),
    **{name: (name,) for name in ("assessor", "seconds", "time", "note", "origin")},
}
_HEADER_WITHIN = 20


class Entry(NamedTuple):
    """A line of a file to import, as text."""

    line: int
    topic: str
    docid: str
    grade: str
    assessor: str = ""
    seconds: str = ""
    time: str = ""
    note: str = ""
    origin: str = ""


class Entries(NamedTuple):
    entries: list[Entry]
    problems: list[Problem]
    is_sheet: bool
    """It is neither qrels nor an export, so it should hold only pairs of the pool."""


def export_cells(record: Record) -> list[Cell]:
    grade = UNDO if record.kind == "undo" else UNJUDGED if record.grade is None else record.grade
    cells = record._asdict() | {"grade": grade}
    return [cells[name] for name in (*EXPORT_COLUMNS, *FURTHER_COLUMNS)]


def parse_entries(source: Source) -> Entries:
    for delimiter in ",;\t":
        rows = _rows(source, delimiter)
        for _, (line, header) in zip(range(_HEADER_WITHIN), rows, strict=False):
            names = [plain_name(cell) for cell in header]
            found = {
                role: [at for at, name in enumerate(names) if name in spellings]
                for role, spellings in _ROLES.items()
            }
            if found["topic"] and found["docid"] and found["grade"]:
                if len(found["grade"]) > 1:
                    raise source.refusal("sheet", "two columns hold grades", "Keep one.", line)
                layout = {role: columns[0] for role, columns in found.items() if columns}
                return Entries(list(_sheet_entries(rows, layout)), [], "time" not in layout)
    return _qrels_entries(source)


def read_grade(text: str, labels: Mapping[int, str]) -> int | None:
    """A grade or its label; None for "cannot judge". Raises ValueError with a remedy."""
    word = re.sub(r"(?<=\d)[.,]0+$", "", text.strip()).casefold()
    if word in CANNOT_JUDGE:
        return None
    by_label = {label.casefold(): grade for grade, label in labels.items()}
    if (grade := (by_label | {str(grade): grade for grade in labels}).get(word)) is None:
        choices = ", ".join(map(str, sorted(labels)))
        raise ValueError(f"{quoted(text)} is no grade", f"Write {choices}, or ? for cannot judge.")
    return grade


def read_seconds(text: str) -> float | None:
    if not text:
        return None
    try:
        seconds = float(text.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= MAX_SECONDS:
        raise ValueError(
            f"{quoted(text)} is no number of seconds", "Write it as 12.5, or not at all."
        )
    return seconds


def read_time(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
        return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        remedy = "Write it as 2030-01-31T09:30:00Z, or not at all."
        raise ValueError(f"{quoted(text)} is no time", remedy) from None


def _rows(source: Source, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the line that it starts on."""
    reader, line = csv.reader(source.lines(), delimiter=delimiter), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise source.refusal("csv", str(error), "Look for an unclosed quote.", line) from None


def _sheet_entries(
    rows: Iterable[tuple[int, list[str]]], layout: Mapping[str, int]
) -> Iterator[Entry]:
    for line, row in rows:
        cells = {role: _unguarded(row[at]) if at < len(row) else "" for role, at in layout.items()}
        if cells["grade"]:
            yield Entry(line, **cells)


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps an exported cell from being a formula."""
    return (cell[1:] if as_text(cell[1:]) == cell else cell).strip()


def _qrels_entries(source: Source) -> Entries:
    rows, grade, problems = graded_rows(source)
    lines = [1] * len(rows) if rows.line is None else rows.line.tolist()
    columns = zip(lines, rows["topic"].tolist(), rows["doc"].tolist(), grade.tolist(), strict=True)
    entries = [
        Entry(line, topic, doc, f"{value:.0f}")
        for line, topic, doc, value in columns
        if value >= 0 and value.is_integer()
    ]
    if unjudged := int((grade < 0).sum()):
        cause = f"{counted(unjudged, 'negative grade')}, which in qrels mark unjudged pairs"
        problems.append(notice("negative-grades", cause, "They are passed over.", source.name))
    return Entries(entries, problems, False)
