"""Judgments outside the ledger: its export, a sheet to fill in, and qrels to bring in."""

import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from campaign.core.problems import Problem, counted, notice, quoted
from campaign.core.qrels import MAX_GRADE, UNJUDGED
from campaign.core.records import ANSWERS, Record, timestamp
from campaign.formats.delimited import SPACE, Table, sniff
from campaign.formats.names import DOC, GRADE, TOPIC, columns_named
from campaign.formats.qrels import graded_rows
from campaign.formats.source import Source, decoded, read_stored
from campaign.formats.tables import Cell
from campaign.formats.workbook_reading import is_workbook, read_worksheet

EXPORT_COLUMNS = ("topic", "docid", "assessor", "grade", "seconds", "time")
FURTHER_COLUMNS = ("kind", "origin", "note", "record", "seen", "stale", "batch", "source")
SHEET_COLUMNS = (
    *("topic", "docid", "grade", "note"),
    *("title", "description", "narrative", "text", "seen"),
)
CANNOT_JUDGE = ("?", "cannot judge", str(UNJUDGED))
MAX_SECONDS = 86_400

_STAMP = re.compile(r"[\d-]{10}T[\d:]{8}\.\d{3}\+00:00")
"""A time as the ledger writes it."""
_NUMBER_OR_DATE = re.compile(r"(?i)\d{16,}|\d*\.\d*0|[\d.]+e[+-]?\d+|\d{1,4}([/:-]\d{1,4}){1,2}")
_ROLES = {
    "topic": TOPIC,
    "docid": DOC,
    "grade": GRADE[:1],
    **{name: (name,) for name in ("assessor", "seconds", "time", *FURTHER_COLUMNS)},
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
    kind: str = ""
    origin: str = ""
    note: str = ""
    record: str = ""
    seen: str = ""
    stale: str = ""
    batch: str = ""
    source: str = ""
    beside: str = ""
    """The cell to the right of the grade."""


class Entries(NamedTuple):
    """The rows of a file of judgments, and which kind of file it is."""

    entries: list[Entry]
    problems: list[Problem]
    form: Literal["qrels", "sheet", "dated", "export", "backup"]
    """A sheet is a table without times, and a dated one has them.

    An export is just as `export` wrote it, and a backup as `export --full` did.
    """


def export_cells(number: int, record: Record) -> list[Cell]:
    """A record that is no answer has its kind in place of a grade."""
    grade: Cell = UNJUDGED if record.grade is None else record.grade
    cells = record._asdict() | {"record": number, "stale": int(record.stale)}
    cells["grade"] = grade if record.kind in ANSWERS else record.kind
    return [cells[name] for name in (*EXPORT_COLUMNS, *FURTHER_COLUMNS)]


def is_fragile_in_csv(text: str) -> bool:
    """Whether a spreadsheet that opens a CSV file may rewrite this id, as `1.10` to `1.1`."""
    return _NUMBER_OR_DATE.fullmatch(text) is not None


def read_import(path: Path) -> Source:
    """A file for `parse_entries`: text, or a workbook."""
    stored = read_stored(path)
    return stored if is_workbook(stored) else decoded(stored)


def parse_entries(source: Source, *, fractions: bool = False) -> Entries:
    """`fractions` allows them as grades in qrels, as a model may give."""

    def is_header(cells: list[str]) -> bool:
        return all(columns_named(cells, _ROLES[role]) for role in ("topic", "docid", "grade"))

    table = read_worksheet(source, is_header) if is_workbook(source) else sniff(source, is_header)
    if table is None:
        cause = "no worksheet has columns named `topic`, `docid` and `grade`"
        raise source.refusal("header", cause, "Put these names in the first row.")
    if not table.header or table.delimiter == SPACE:
        return _qrels_entries(source, fractions)
    layout = table.layout(_ROLES)
    is_backup = layout.keys() >= {*EXPORT_COLUMNS, "kind", "origin", "note"}
    if not is_backup:  # in other files, `kind` and `source` may mean anything
        layout = {role: at for role, at in layout.items() if role not in ("kind", "source")}
    rows = table.named_rows({**layout, "beside": layout["grade"] + 1})
    entries = [Entry(line, **cells) for line, cells in rows]
    if columns_named(table.header, ("narrative",)):
        # This is an exported sheet. An empty `seen` means that its pair had no answer yet.
        entries = [entry._replace(seen=entry.seen or "0") for entry in entries]
    if is_backup:
        return Entries(entries, [], "backup")
    _refuse_rows_in_notes(table, entries)
    if tuple(table.header) == EXPORT_COLUMNS and all(_STAMP.fullmatch(e.time) for e in entries):
        return Entries(entries, [], "export")
    return Entries(entries, [], "dated" if "time" in layout else "sheet")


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


def read_any_grade(text: str, labels: Mapping[int, str], most: float = MAX_GRADE) -> float | None:
    """`read_grade`, or any number up to `most`."""
    if 0 <= (number := _number(text)) <= most:
        return int(number) if number.is_integer() else number
    return read_grade(text, labels)


def read_seconds(text: str, most: float = MAX_SECONDS) -> float | None:
    if not text:
        return None
    if not 0 <= (seconds := _number(text)) <= most:
        remedy = "Write it as 12.5, or not at all."
        raise ValueError(f"{quoted(text)} is no number of seconds", remedy)
    return seconds


def read_count(text: str, column: str) -> int | None:
    if not text:
        return None
    if not (0 <= (number := _number(text)) < 2**53 and number.is_integer()):
        raise ValueError(f"`{column}` is {quoted(text)}", "Leave this column as it was exported.")
    return int(number)


def read_time(text: str) -> str:
    """Without a zone, it is in UTC."""
    try:
        moment = datetime.fromisoformat(text)
        return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except ValueError, OverflowError:
        remedy = "Write it as 2030-01-31T09:30:00Z, or not at all."
        raise ValueError(f"{quoted(text)} is no time", remedy) from None


def _refuse_rows_in_notes(table: Table, entries: list[Entry]) -> None:
    """A quote that opens one note and a quote that ends a later one make valid CSV."""
    if not (gap := re.escape(table.delimiter)):
        return
    start_of_row = re.compile(rf"\n[^\s{gap}]+{gap}[^\s{gap}]+{gap}")
    for entry in entries:
        has_room_for_a_row = entry.note.count(table.delimiter) >= len(table.header) - 1
        if has_room_for_a_row and start_of_row.search(entry.note):
            cause = "a quote opens the note, which then takes in the rows below"
            remedy = 'Close or delete it. Within a quoted cell, write a quote as "".'
            raise table.source.refusal("csv", cause, remedy, entry.line)


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _qrels_entries(source: Source, fractions: bool) -> Entries:
    rows, grade, problems = graded_rows(source, fractions=fractions)
    lines = [1] * len(rows) if rows.line is None else rows.line.tolist()
    columns = zip(lines, rows["topic"].tolist(), rows["doc"].tolist(), grade.tolist(), strict=True)
    entries = [
        Entry(line, topic, doc, f"{value:g}")
        for line, topic, doc, value in columns
        if value >= 0 and (fractions or value.is_integer())
    ]
    if unjudged := int((grade < 0).sum()):
        cause = f"{counted(unjudged, 'negative grade')}, which in qrels mark unjudged pairs"
        problems.append(notice("negative-grades", cause, "They are passed over.", source.name))
    return Entries(entries, problems, "qrels")
