"""A table in an .xlsx workbook, with each cell as the text that a person meant by it."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import Any

from campaign.core.problems import InputError, listing
from campaign.formats.delimited import HEADER_WITHIN, Record, Table
from campaign.formats.source import SizeLimit, Source
from campaign.formats.tables import unguarded

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Open it, and save it as .xlsx or as CSV."

Rows = list[tuple[int, list[str]]]
"""Those that are not empty, each with its number."""


@dataclass(frozen=True, eq=False)
class Worksheet(Table):
    """Its lines are the rows, numbered as the spreadsheet shows them."""

    rows: Sequence[tuple[int, list[str]]] = ()

    def records(self) -> Iterator[Record]:
        for number, cells in self.rows:
            if number > self.header_line and cells != self.header:
                yield number, cells, ""

    def misfit(self, record: Record, layout: Mapping[str, int]) -> None:
        """Every cell's column is certain, also in a row that is longer than the header."""


def is_workbook(source: Source) -> bool:
    """By its first bytes. That includes the kinds which `read_worksheet` refuses."""
    return source.data.startswith((_ZIP, _OLD_OFFICE))


def read_worksheet(source: Source, is_header: Callable[[list[str]], bool]) -> Worksheet | None:
    """The one worksheet that has such a header near its top."""
    try:
        _check_kind_and_size(source)
        worksheets = _worksheets(source)
    except InputError, MemoryError:
        raise
    except Exception as error:  # the zip, XML and workbook readers each have errors of their own
        cause = f"the workbook is damaged or cut short ({error})"
        raise source.refusal("damaged", cause, f"Copy it again. Or: {_SAVE_AGAIN}") from None
    found: dict[str, Worksheet] = {}
    for title, rows in worksheets.items():
        for number, cells in rows[:HEADER_WITHIN]:
            if is_header(cells):
                found.setdefault(title, Worksheet(source, "", cells, number, rows))
    if len(found) > 1:
        cause = f"{len(found)} worksheets could hold the grades: {listing(list(found))}"
        raise source.refusal("workbook", cause, "Keep one, or save each as a file of its own.")
    return next(iter(found.values()), None)


def _check_kind_and_size(source: Source) -> None:
    if source.data.startswith(_OLD_OFFICE):
        cause = "this is an .xls workbook, or one with a password, and neither can be read"
        raise source.refusal("workbook", cause, f"{_SAVE_AGAIN} Set no password.")
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        parts = {part.filename: part.file_size for part in archive.infolist()}
    if "content.xml" in parts:
        cause = "this is an OpenDocument file (.ods), which cannot be read"
        raise source.refusal("workbook", cause, _SAVE_AGAIN)
    if "xl/workbook.xml" not in parts:
        cause = "this is a zip archive, but no .xlsx workbook"
        raise source.refusal("workbook", cause, "Unpack it, or save the sheet as .xlsx or as CSV.")
    SizeLimit(source.name).check(sum(parts.values()))


def _worksheets(source: Source) -> dict[str, Rows]:
    from openpyxl import load_workbook

    # openpyxl gives either the formulas or their values, so the file is opened twice.
    def opened(*, values: bool) -> Any:
        return load_workbook(
            io.BytesIO(source.data), read_only=True, data_only=values, keep_links=False
        )

    with (
        warnings.catch_warnings(action="ignore"),  # of styles and features that it passes over
        closing(opened(values=True)) as shown,
        closing(opened(values=False)) as typed,
    ):
        return {sheet.title: _rows(sheet, typed[sheet.title]) for sheet in shown.worksheets}


def _rows(shown: Any, typed: Any) -> Rows:
    for sheet in (shown, typed):
        sheet.reset_dimensions()  # some programs state too few rows, and the rest would be lost
    rows: Rows = []
    for number, (values, formulas) in enumerate(zip(shown.rows, typed.rows, strict=True), 1):
        cells = [_text(_value(*cell)) for cell in zip(values, formulas, strict=True)]
        if any(cells):
            rows.append((number, cells))
    return rows


def _value(shown: Any, typed: Any) -> object:
    """A formula that failed, or was never worked out, is taken as typed and not as empty."""
    has_no_value = shown.data_type == "e" or (shown.data_type == "n" and shown.value is None)
    if typed.data_type == "f" and has_no_value:
        return getattr(typed.value, "text", typed.value)  # an array formula keeps it in `text`
    return shown.value


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"  # the digits that a spreadsheet shows: 0.1 + 0.2 is 0.3
        case date():
            return value.isoformat().removesuffix("T00:00:00")
        case time():  # 0:01:30, with no date, is a length of time
            return _text(
                value.hour * 3600 + value.minute * 60 + value.second + value.microsecond / 1e6
            )
        case timedelta():
            return _text(value.total_seconds())
    # A workbook has `_x000D_` for a carriage return, and may have `_x005F_` for an underscore.
    return unguarded(str(value).replace("_x000D_", "").replace("_x005F_", "_")).strip()
