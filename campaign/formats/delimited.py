"""Tables as spreadsheets and data frames save them. Every kind of file is read through here."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from campaign.core.problems import InputError, counted
from campaign.formats.names import Names, find_columns
from campaign.formats.source import Source
from campaign.formats.tables import unguarded

Record = tuple[int, list[str], str]
"""The line that it starts on, its cells, and its text as written."""

SPACE = " "
"""As a delimiter: any mix of spaces and tabs."""
SAMPLE_LINES = 50
HEADER_WITHIN = 20

_QUOTED = re.compile(r'\A"([^"]*)"\s*\Z')
_NUMBER = re.compile(r"(?i)[+-]?((\d+[.,]?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?|nan)|L\d+")

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document


def is_number(cell: str) -> bool:
    """Also with a decimal comma, and NTCIR's grades such as `L2`."""
    return _NUMBER.fullmatch(cell.strip()) is not None


@dataclass(frozen=True, eq=False)
class Table:
    """A file with its delimiter and any header row."""

    source: Source
    delimiter: str
    header: Sequence[str] = ()
    header_line: int = 0

    def records(self) -> Iterator[Record]:
        """Those below the header, without blank rows, comments and repeats of the header."""
        header = list(self.header)
        for record in _records(self.source, self.delimiter):
            line, cells, text = record
            if line <= self.header_line or not any(cells) or cells == header:
                continue
            if not (cells[0].startswith("#") and self._is_comment(cells, text)):
                yield record

    @cached_property
    def sample(self) -> list[Record]:
        """The first records, as far as they can be read."""
        found: list[Record] = []
        try:
            found.extend(islice(self.records(), SAMPLE_LINES))
        except InputError:  # it is raised again if the file is read with this delimiter
            return found
        return found

    def layout(self, roles: Mapping[str, Names]) -> dict[str, int]:
        """The column of each role that the header names."""

        def values(at: int) -> list[list[str]]:
            return [cells[at : at + 1] for _, cells, _ in self.records()]

        return find_columns(self.header, roles, values, self.source.name, self.header_line)

    def misfit(self, record: Record, layout: Mapping[str, int]) -> tuple[str, str] | None:
        """A cause and a remedy, if it is not certain which cell belongs to which column."""
        _, cells, text = record
        width = len(self.header)
        if len(cells) > width:
            certain = not any(cells[width:]) or self._ends_in_free_text(layout)
            remedy = "Put quotes around a cell that holds the separator, and name every column."
        else:
            # Where white space separates the cells, a wide gap may stand for an empty one.
            gap = re.search(r"^\s|\s\s", text.rstrip()) or not self.header[0]
            certain = len(cells) == width or self.delimiter != SPACE or not gap
            remedy = "Fill in every cell, or separate the cells with tabs."
        if certain:
            return None
        return f"the row has {counted(len(cells), 'cell')}, but the header has {width}", remedy

    def named_rows(self, layout: Mapping[str, int]) -> Iterator[tuple[int, dict[str, str]]]:
        """Each record's line and its cells by role. Cells missing at the end are empty."""
        for record in self.records():
            line, cells, _ = record
            if fault := self.misfit(record, layout):
                raise self.source.refusal("cells", *fault, line)
            yield line, {role: cells[at] if at < len(cells) else "" for role, at in layout.items()}

    def _is_comment(self, cells: list[str], text: str) -> bool:
        """Under a header, a row such as `#1 team,run.txt` is data."""
        if not text.lstrip().startswith("#"):
            return False
        if not self.header or not any(cells[1:]):
            return True
        is_prose, fits = text.lstrip()[1] in " #", len(cells) == len(self.header)
        return is_prose or not fits if self.delimiter == SPACE else is_prose and not fits

    def _ends_in_free_text(self, layout: Mapping[str, int]) -> bool:
        """Whether a row's extra words can only belong to a last column that is not read."""
        width = len(self.header)
        if self.delimiter != SPACE or sorted(layout.values()) != list(range(width - 1)):
            return False
        # One more cell in every row may be a column of row numbers.
        return {len(cells) for _, cells, _ in self.sample} != {width + 1}


def sniff(
    source: Source,
    is_header: Callable[[list[str]], bool],
    rating: Callable[[list[str], str], int] = lambda cells, delimiter: 0,
    *,
    with_header: str = "\t,;| ",
    without_header: str = " ,;|",
) -> Table:
    """The table under the first header row, which may have a title above it.

    If there is none, the delimiter is the one whose cells have the best `rating` in the first rows.
    """
    if hint := re.match(rb'"?sep=([\t,;|])"?\r?\n', source.data):  # Excel's
        source = replace(source, data=b"\n" + source.data[hint.end() :])
    tried = {each: Table(source, each) for each in with_header + without_header}
    headed = [table for each in with_header if (table := _under_header(tried[each], is_header))]
    if headed:
        return next(filter(_rows_match_header, headed), headed[0])

    def total(delimiter: str) -> int:
        return sum(rating(cells, delimiter) for _, cells, _ in tried[delimiter].sample)

    return tried[max(without_header, key=total)]


def _under_header(table: Table, is_header: Callable[[list[str]], bool]) -> Table | None:
    top = table.sample[:HEADER_WITHIN]
    at = next((at for at, (_, cells, _) in enumerate(top) if is_header(cells)), None)
    if at is None:
        return None
    header_line, header, _ = top[at]
    below = table.sample[at + 1 :]
    if _has_unnamed_row_numbers(table.delimiter, top[at], below):
        header = ["", *header]
    for line, cells, _ in top[:at]:
        if any(_alike(cells, first) for _, first, _ in below[:1]):
            cause = f"this row stands above the header on line {header_line}"
            raise table.source.refusal("header", cause, "Move the header to the top.", line)
    return replace(table, header=header, header_line=header_line)


def _has_unnamed_row_numbers(delimiter: str, header: Record, rows: list[Record]) -> bool:
    """pandas starts such a header with a space, and R's `write.table` leaves it a cell short."""
    _, names, written = header
    if delimiter == SPACE and written[0] == " ":
        return any(text[0] != " " for _, _, text in rows)
    from_r = (len(cells) == len(names) + 1 and re.match(r'"\d+"', text) for _, cells, text in rows)
    return delimiter in "\t " and written[0] == '"' and bool(rows) and all(from_r)


def _rows_match_header(table: Table) -> bool:
    """False for a header with tabs over rows with spaces, or with runs of tabs."""
    width = len(table.header)
    rows = [cells for _, cells, _ in table.sample]
    matching = sum(len(cells) >= min(2, width) and not any(cells[width:]) for cells in rows)
    return 2 * matching >= len(rows)


def _alike(one: list[str], other: list[str]) -> bool:
    """Whether two rows have their numbers, and they have some, in the same columns."""
    numbers = list(map(is_number, one))
    return any(numbers) and all(one[1:3]) and numbers == list(map(is_number, other))


def _records(source: Source, delimiter: str) -> Iterator[Record]:
    """Cells lose the white space around them, and the mark that keeps them from being formulas."""
    lines, guarded = source.lines(), b"'" in source.data
    held: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            held.append(line)
            yield f"{line.expandtabs(1).strip()}\n" if delimiter == SPACE else line

    number, width = 1, 0
    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        try:
            if (cells := next(reader, None)) is None:
                return
            if len(held) > 1 and _are_rows(held, delimiter, width):
                raise csv.Error("two stray quotes have joined several rows")
        except csv.Error:
            if delimiter in ",;|" and not held[0].startswith("#"):
                cause = "a quote opens a cell and does not close it"
                remedy = 'Close or delete it. Within a quoted cell, write a quote as "".'
                raise source.refusal("csv", cause, remedy, number) from None
            # Most programs that separate with tabs or spaces never quote: the quote is text.
            again.extendleft(reversed(held[1:]))
            del held[1:]
            cells = [_QUOTED.sub(r"\1", cell) for cell in _split(held[0], delimiter)]
            reader = csv.reader(feed(), reader.dialect)
        cells = list(map(str.strip, map(unguarded, cells) if guarded else cells))
        yield number, cells, "".join(held)
        number, width = number + len(held), len(cells) or width
        held.clear()


def _split(line: str, delimiter: str) -> list[str]:
    return line.split(None if delimiter == SPACE else delimiter)


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether the lines of one record look like rows of their own, of `width` cells."""
    first, *others = rows = [_split(line, delimiter) for line in lines]
    widths = {len(row) for row in rows if "".join(row).strip()}
    if (
        delimiter == "\t"
        and widths == {max(width or len(first), 2)}
        and "".join(lines).count('"') == 2
    ):
        return True

    def starts_with_words(row: list[str]) -> bool:
        return len(row) > 2 and all(re.fullmatch(r'[^\s"]*', cell.strip()) for cell in row[:3])

    alike = (starts_with_words(row) and _alike(first[:3], row[:3]) for row in others)
    return starts_with_words(first) and any(alike)
