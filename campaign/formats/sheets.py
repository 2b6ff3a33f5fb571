"""Judgments outside the ledger: its export, a sheet to fill in, and qrels to bring in."""

import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from campaign.core.problems import Problem, counted, notice, quoted
from campaign.core.qrels import UNJUDGED
from campaign.core.records import Record, timestamp
from campaign.formats.delimited import SPACE, sniff
from campaign.formats.names import DOC, GRADE, TOPIC, columns_named
from campaign.formats.qrels import graded_rows
from campaign.formats.source import Source
from campaign.formats.tables import Cell

EXPORT_COLUMNS = ("topic", "docid", "assessor", "grade", "seconds", "time")
FURTHER_COLUMNS = ("kind", "origin", "note")
SHEET_COLUMNS = ("topic", "docid", "grade", "note", "title", "description", "narrative", "text")
UNDO = "undo"
CANNOT_JUDGE = ("?", "cannot judge", str(UNJUDGED))
MAX_SECONDS = 86_400

_ROLES = {
    "topic": TOPIC,
    "docid": DOC,
    "grade": GRADE[:1],
    **{name: (name,) for name in ("assessor", "seconds", "time", "note", "origin")},
}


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
    def is_header(cells: list[str]) -> bool:
        return all(columns_named(cells, _ROLES[role]) for role in ("topic", "docid", "grade"))

    table = sniff(source, is_header)
    if not table.header or table.delimiter == SPACE:
        return _qrels_entries(source)
    layout = table.layout(_ROLES)
    entries = [Entry(line, **cells) for line, cells in table.named_rows(layout) if cells["grade"]]
    return Entries(entries, [], "time" not in layout)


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
