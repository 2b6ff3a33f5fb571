"""A sheet to judge in, as an .xlsx workbook."""

import io
import math
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from openpyxl import Workbook
from openpyxl.cell import Cell as WorkbookCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from campaign.core.problems import clipped
from campaign.formats.sheets import SHEET_COLUMNS
from campaign.formats.tables import Cell

# In characters. Together they fit a laptop's screen.
_WIDTHS = {
    **{"topic": 7, "docid": 14, "grade": 7, "note": 16},
    **{"title": 14, "description": 20, "narrative": 28, "text": 72, "seen": 6},
}
_GUIDE_WIDTH = 100
_LINE_POINTS = 15
_MOST_LINES = 27  # a row is at most 409 points high
_MOST_IN_A_PROMPT = 255
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A workbook reads `_x0041_` as the letter A, unless its first underscore is written `_x005F_`.
_STARTS_A_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_TEXT_FORMAT = "@"
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_TO_FILL_IN = PatternFill("solid", fgColor="FFF8DC")
_RULE = Side("thin", color="999999")
_FIRST_ROW_BORDER = Border(top=_RULE, left=_RULE)
_LATER_ROW_BORDER = Border(left=_RULE)
_INSTRUCTIONS = (
    "Read each row's topic and text, and put a grade in the `grade` column. A note is optional.",
    "A long text goes on in the rows below, under the same docid. Grade its first row.",
    "Rows without a grade are left for later. Change no other column, and save as .xlsx or CSV.",
)


def sheet_workbook(
    rows: Sequence[Sequence[Cell]], grades: Mapping[int, str], guidelines: str
) -> bytes:
    """`rows` are in the order of `SHEET_COLUMNS`."""
    choices = {str(grade): label for grade, label in sorted(grades.items())} | {"?": "Cannot judge"}
    meanings = [f"{choice}: {label}" for choice, label in choices.items()]
    book = Workbook()
    book.remove(book.worksheets[0])
    sheet = book.create_sheet("Judge")
    _fill_pairs(sheet, [dict(zip(SHEET_COLUMNS, row, strict=True)) for row in rows])
    _offer_grades(sheet, list(choices), "\n".join(meanings))
    guide = [*_INSTRUCTIONS, "", *meanings, "", *guidelines.splitlines()]
    _fill_guide(book.create_sheet("Guidelines"), guide)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _fill_pairs(sheet: Worksheet, pairs: list[dict[str, Cell]]) -> None:
    for column, name in enumerate(SHEET_COLUMNS, 1):
        _put(sheet, 1, column, name).font = Font(name="Calibri", size=11, bold=True)
        dimension = sheet.column_dimensions[get_column_letter(column)]
        dimension.width = _WIDTHS[name]
        is_unused = name in ("description", "narrative") and not any(p[name] for p in pairs)
        dimension.hidden = is_unused or name == "seen"
    sheet.freeze_panes = "D2"
    number = 1
    for pair in pairs:
        for part, row in enumerate(_rows_of(pair)):
            number += 1
            for column, name in enumerate(SHEET_COLUMNS, 1):
                cell = _put(sheet, number, column, row.get(name))
                cell.border = _LATER_ROW_BORDER if part else _FIRST_ROW_BORDER
                if part == 0 and name in ("grade", "note"):
                    cell.fill = _TO_FILL_IN
                if name == "grade":
                    cell.number_format = "General"
            lines = max(_lines(str(text or ""), _WIDTHS[name]) for name, text in row.items())
            sheet.row_dimensions[number].height = _LINE_POINTS * min(lines + 1, _MOST_LINES)


def _rows_of(pair: dict[str, Cell]) -> Iterator[dict[str, Cell]]:
    """A text that one row cannot show goes on in more, which name the pair again."""
    first, *rest = _parts(str(pair["text"] or ""), _WIDTHS["text"])
    yield {**pair, "text": first}
    for text in rest:
        yield {name: pair[name] for name in ("topic", "docid", "seen")} | {"text": text}


def _offer_grades(sheet: Worksheet, choices: list[str], meanings: str) -> None:
    prompt = clipped(_NOT_IN_XML.sub(" ", meanings), _MOST_IN_A_PROMPT)
    offer = DataValidation(
        "list",
        f'"{",".join(choices)}"',
        allow_blank=True,
        showInputMessage=True,
        prompt=prompt,
        showErrorMessage=True,
        errorTitle="No such grade",
        error=prompt,
    )
    column = get_column_letter(SHEET_COLUMNS.index("grade") + 1)
    offer.add(f"{column}2:{column}{max(sheet.max_row, 2)}")
    sheet.add_data_validation(offer)


def _fill_guide(sheet: Worksheet, paragraphs: list[str]) -> None:
    sheet.column_dimensions["A"].width = _GUIDE_WIDTH
    parts = (part for paragraph in paragraphs for part in _parts(paragraph, _GUIDE_WIDTH))
    for number, text in enumerate(parts, 1):
        _put(sheet, number, 1, text)
        sheet.row_dimensions[number].height = _LINE_POINTS * _lines(text, _GUIDE_WIDTH)


def _put(sheet: Worksheet, row: int, column: int, value: Cell) -> WorkbookCell:
    """As text, which no spreadsheet takes for a number, a date or a formula, even once edited."""
    cell = sheet.cell(row, column)
    assert isinstance(cell, WorkbookCell)
    if value not in (None, ""):
        cell.value = _STARTS_A_CODE.sub("_x005F_", _NOT_IN_XML.sub(" ", str(value)))
        cell.data_type = "s"
    cell.number_format, cell.alignment = _TEXT_FORMAT, _WRAPPED
    return cell


def _parts(text: str, width: int) -> list[str]:
    """Each is short enough for one row of a column of this width."""
    count = math.ceil(_lines(text, width) / (_MOST_LINES - 3))
    if count == 1:
        return [text]
    room = math.ceil(len(text) / count) + width  # with a line to spare, as words are kept whole
    return textwrap.wrap(text, room, break_on_hyphens=False) or [""]


def _lines(text: str, width: int) -> int:
    """An estimate. Chinese, Japanese and Korean letters take the room of two."""
    room = len(text)
    if not text.isascii():
        room += sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return max(math.ceil(room / width), 1)
