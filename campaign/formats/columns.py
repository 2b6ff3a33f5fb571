"""A run or qrels file: its header, if it has one, and its lines cut into columns."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from campaign.core.arrays import Ints, Mask
from campaign.core.problems import InputError, Problem, counted, listing, quoted
from campaign.core.strings import Strings
from campaign.formats.delimited import SAMPLE_LINES, SPACE, Record, Table, is_number, sniff
from campaign.formats.fields import content_lines, split_fields
from campaign.formats.names import DOC, GRADE, RUN_ROLES, TOPIC, Names, columns_named
from campaign.formats.rows import Rows
from campaign.formats.source import Source

_BATCH = 20_000
_ITERATION = re.compile(r"[Qq]?0(\.0*)?")
_NUMBER_ROLES = ("score", "rank", "grade", "probability")


class ColumnFile:
    """A first look at the file, enough to choose a layout, and then the split."""

    def __init__(self, source: Source) -> None:
        self.source = source = _tidied(source)
        self.problems: list[Problem] = []
        """What `split` found wrong with the lines that it left out."""
        lines = list(islice(content_lines(source), 2))
        plain = not lines or all(_is_trec_line(fields) for _, fields in lines)
        self.table = None if plain else _table(source)
        """None where white space alone separates the fields, and there is no header."""
        if self.table:
            lines = [(line, cells) for line, cells, _ in self.table.sample]
            if not lines:
                next(self.table.records(), None)  # raises what cut the sample short
        else:
            lines = list(islice(content_lines(source), SAMPLE_LINES))
        self.header = list(self.table.header) if self.table else []
        if not self.header and lines:
            self.header, lines = _unknown_header(lines)
        if not lines:
            raise source.refusal("empty", "the file has no data lines", "Is it the right file?")
        self.sample = [fields for _, fields in lines]
        self.first_line = lines[0][0]
        widths = Counter(map(len, self.sample))
        self.width = max(widths, key=lambda width: (widths[width], width))
        """The usual number of fields."""

    def named(self, roles: Mapping[str, Names]) -> dict[str, int]:
        """The column of each role that the header names."""
        return self.table.layout(roles) if self.table else {}

    def sampled(self, column: int) -> list[str]:
        return [fields[column] for fields in self.sample if len(fields) == self.width]

    @property
    def has_iteration(self) -> bool:
        """Whether the second column is TREC's `0` or `Q0`, which shows what the others are."""
        return self.width > 1 and all(map(_ITERATION.fullmatch, self.sampled(1)))

    def refusal(self, kind: str, cause: str, remedy: str) -> InputError:
        return self.source.refusal(kind, cause, remedy, self.first_line)

    def check_header(self, layout: Mapping[str, int], roles: Mapping[str, Names]) -> None:
        """Refuses a header that lacks a name, unless the lines are TREC's own, as in `layout`."""
        named = {role: columns_named(self.header, names) for role, names in roles.items()}
        agrees = all(layout.get(role) in at for role, at in named.items() if at)
        if not self.header or (self.has_iteration and self.width > 3 and agrees):
            return
        wanted = ("topic", "doc", "score" if "score" in roles else "grade")
        lacking = next(role for role in wanted if not named[role] or role == wanted[-1])
        what = {"doc": "the document", "score": "a score or a rank"}.get(lacking, f"the {lacking}")
        names = [*roles[lacking], *(roles["rank"] if lacking == "score" else ())]
        cause = f"no column is named as {what}: the header has {listing(self.header, 12)}"
        remedy = f"Name it one of: {listing(' '.join(names).split(), 8)}."
        if lacking == "score":
            remedy += " The highest score ranks first, so negate a distance."
        line = self.table.header_line if self.table and self.table.header else self.first_line - 1
        raise self.source.refusal("header", cause, remedy, line)

    def split(self, layout: Mapping[str, int]) -> Rows:
        """By position. The caller checks each row's width."""
        if self.table is None:
            return split_fields(self.source, layout, self.first_line, self.width)
        return self._cells(self.table, layout, by_name=False)

    def split_named(self, layout: Mapping[str, int]) -> Rows:
        """By the header. Rows that do not fit it are left out, and join `problems`."""
        assert self.table
        if _is_bare(self.table):
            rows = split_fields(self.source, layout, self.first_line, self.width)
            if (rows.width == len(self.header)).all():
                return rows
        rows = self._cells(self.table, layout, by_name=True)
        return self.without(rows, rows.width <= max(layout.values()), len(self.header))

    def without(self, rows: Rows, wrong: Mask, width: int, shape: str = "") -> Rows:
        """The rows but those with the `wrong` number of fields, which join `problems`."""
        if wrong.any():
            cause = f"the line has {counted(rows.width[wrong.argmax()], 'field')}, not {width}"
            remedy = f"Write each line as `{shape or ' '.join(self.header)}`."
            self.problems.append(rows.problem(np.flatnonzero(wrong), "fields", cause, remedy))
        return rows.where(~wrong)

    def with_sound_ids(self, rows: Rows) -> Rows:
        """Without the rows whose cells hold no id, which join `problems`."""
        if self.table is None:
            return rows
        if self.header and columns_named(self.header, TOPIC) == [0]:
            rows = self._without_comments(rows)
        for role, name in (("topic", "topic"), ("doc", "document")):
            if (bad := rows[role].matches(r"[\x00-\x20]|^$")).any():
                written = rows[role][bad.argmax()]
                cause = f"the {name} id {quoted(written)} holds a space"
                remedy = "An id is one word, the same in the runs and the qrels."
                if not written:
                    cause, remedy = f"the {name} id is empty", "Fill it in, or delete the row."
                self.problems.append(rows.problem(np.flatnonzero(bad), "id", cause, remedy))
                rows = rows.where(~bad)
        return rows

    def _without_comments(self, rows: Rows) -> Rows:
        if (marked := rows["topic"].matches("^#")).any():
            cause, remedy = "the row starts with `#`", "It is skipped, as a comment."
            self.problems.append(
                rows.problem(np.flatnonzero(marked), "comment", cause, remedy, "notice")
            )
        return rows.where(~marked)

    def _cells(self, table: Table, layout: Mapping[str, int], *, by_name: bool) -> Rows:
        lines: list[Ints] = []
        widths: list[Ints] = []
        parts: dict[str, list[Strings]] = {role: [] for role in layout}
        misfits: dict[str, tuple[str, list[int]]] = {}

        def fits(record: Record) -> bool:
            if fault := table.misfit(record, layout):
                misfits.setdefault(fault[1], (fault[0], []))[1].append(record[0])
            return not fault

        records = table.records()
        while batch := list(islice(records, _BATCH)):
            if by_name:
                batch = [each for each in batch if len(each[1]) == len(self.header) or fits(each)]
            else:
                batch = [(n, _trimmed(c), text) for n, c, text in batch if n >= self.first_line]
            rows = [cells for _, cells, _ in batch]
            lines.append(np.array([line for line, _, _ in batch], np.int64))
            widths.append(np.fromiter(map(len, rows), np.int64))
            for role, at in layout.items():
                parts[role].append(Strings.of(r[at] if at < len(r) else "" for r in rows))
        for remedy, (cause, numbers) in misfits.items():
            self.problems.append(Problem("fields", cause, remedy, self.source.name, numbers))
        columns = {role: Strings.concat(each) for role, each in parts.items()}
        for role in columns.keys() & _NUMBER_ROLES:
            columns[role] = with_decimal_points(columns[role], table.delimiter)
        return Rows(self.source.name, np.concatenate(lines), np.concatenate(widths), columns)


def with_decimal_points(numbers: Strings, delimiter: str) -> Strings:
    """`0,5` as `0.5`, unless the commas could separate thousands."""
    text = numbers.joined()
    if b"," not in text or b"." in text:
        return numbers
    thousands = numbers.matches(r"^[+-]?[1-9]\d{0,2}(,\d{3})+$").sum()
    # A spreadsheet separates cells with semicolons because its decimal mark is the comma.
    if delimiter == ";" or thousands < numbers.matches(",").sum():
        return numbers.replaced(r"^([+-]?\d+),(\d)", r"\1.\2")
    return numbers


def doubt_without_iteration(rows: Rows, third_values: str) -> str | None:
    """Why lines whose second field is not TREC's `0` or `Q0` may have another layout.

    `third_values` is a pattern for what would follow the document, were that second.
    """
    if not len(rows):
        return None
    topic, topics = rows["topic"].encode()
    if len(topics) == len(rows) and topics.matches(r"^\d+$" if len(rows) > 1 else "^0$").all():
        return "the first column could hold topics or row numbers"
    second, seconds = rows["iteration"].encode()
    varies = 2 * len(np.unique(topic + len(topics) * second.astype(np.int64))) > len(rows)
    codes = seconds.matches("^[A-Z]{2,4}$").all()  # as CLEF's `AF` and `NF`
    if varies and not codes and rows["doc"].matches(third_values).all():
        return "the document could be in the second column or the third"
    return None


def _tidied(source: Source) -> Source:
    data = source.data
    if not data.isascii():
        data = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    if described := re.match(rb"(?is)\s*+<SYSDESC>(?:.*?</SYSDESC>|[^\n]*)", data):  # NTCIR's
        data = b"\n" * described[0].count(b"\n") + data[described.end() :]
    return replace(source, data=data)


def _is_trec_line(fields: list[str]) -> bool:
    return (
        len(fields) > 3
        and _ITERATION.fullmatch(fields[1]) is not None
        and is_number(fields[3])
        and not fields[0].endswith((",", ";", '"'))
        and not fields[2].startswith('"')
    )


def _is_header(cells: list[str]) -> bool:
    if not (columns_named(cells, TOPIC) and columns_named(cells, DOC)):
        return False
    values = (GRADE, RUN_ROLES["score"], RUN_ROLES["rank"])
    return any(columns_named(cells, names) for names in values) or not any(map(is_number, cells))


def _rating(cells: list[str], delimiter: str) -> int:
    """How much a line, so cut, looks like a topic, a document and a number."""
    if len(cells) < 3:
        return int(delimiter == SPACE)
    words = all(re.fullmatch(r"\S*[^\s,;|]", cell) for cell in cells[:2]) and " " not in cells[2]
    return 3 if words and any(map(is_number, cells[2:])) else 1


def _table(source: Source) -> Table | None:
    table = sniff(source, _is_header, _rating, without_header=",;| ")
    if table.header:
        return table
    if table.delimiter == SPACE:
        tabbed = replace(table, delimiter="\t")
        table = tabbed if _needs_tabs(tabbed) else table
    if commented := _commented_header(table):
        return commented
    return table if table.delimiter != SPACE or _is_quoted(table) else None


def _needs_tabs(table: Table) -> bool:
    """Whether tabs separate the cells, and spaces stand within some."""
    rows = [_trimmed(cells) for _, cells, _ in table.sample]
    return (
        len(set(map(len, rows))) == 1
        and len(rows[0]) > 2
        and any(" " in cell for cells in rows for cell in cells)
        and not any(_is_trec_line(text.split()) for _, _, text in table.sample)
        and all(all(cells) and not is_number(cells[0].partition(" ")[2]) for cells in rows)
    )


def _is_quoted(table: Table) -> bool:
    """Whether all text is in quotes. Elsewhere a quote is part of an id, as it is to trec_eval."""
    texts = [text for _, _, text in table.sample]
    bare = (word for text in texts for word in re.sub(r'(?<!\S)"[^"]*"\S*', " ", text).split())
    return any('"' in text for text in texts) and all(map(is_number, bare))


def _commented_header(table: Table) -> Table | None:
    """NumPy and many people put `#` before the header."""
    line, cells, _ = table.sample[0] if table.sample else (1, [], "")
    above = [text.strip() for text in islice(table.source.lines(), line - 1)]
    last = above[-1].lstrip("#") if above else ""
    header = last.split(None if table.delimiter == SPACE else table.delimiter)
    if len(header) != len(cells) or not _is_header(header):
        return None
    return replace(table, header=[name.strip() for name in header], header_line=line - 1)


def _unknown_header(
    lines: list[tuple[int, list[str]]],
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """A row of words at the top that may name the columns, and the lines below any such rows."""
    header: list[str] = []
    while lines and _names_columns(top := _trimmed(lines[0][1]), lines[1:]):
        header, lines = top, lines[1:]
    first = _trimmed(lines[0][1]) if lines else []
    is_title = len(header) < 3 or (len(header) != len(first) and _is_trec_line(first))
    return [] if is_title else header, lines


def _names_columns(cells: list[str], below: list[tuple[int, list[str]]]) -> bool:
    names = list(filter(None, cells))
    if len(names) > 2 and names == [str(at) for at in range(len(names))]:  # as pandas names them
        return all(fields[0] != cells[0] for _, fields in below)
    # A damaged line such as `Rome Q0 a` has no number either.
    same_width = bool(below) and len(cells) == len(_trimmed(below[-1][1]))
    return not any(map(is_number, cells)) and (same_width or "Q0" not in cells)


def _trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells with which a spreadsheet pads a row."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _is_bare(table: Table) -> bool:
    """Whether the rows are plain words and white space, which NumPy splits ten times faster."""
    data = table.source.data
    if table.delimiter not in "\t " or any(mark in data for mark in b"\"'#,"):
        return False
    head = "".join(islice(table.source.lines(), table.header_line)).encode()
    if data.find(head.splitlines()[-1], len(head)) >= 0:  # joined files repeat their header
        return False
    no_cell_hides = all(table.header) and data.find(b" ", len(head)) < 0
    return table.delimiter == SPACE or (
        no_cell_hides and b"\t\t" not in data and b"\n\t" not in data
    )
