"""A run or qrels file's lines, cut into columns."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice

import numpy as np

from campaign.core.arrays import Ints, Mask
from campaign.core.problems import InputError, Problem, counted, listing, quoted
from campaign.core.strings import Strings
from campaign.formats.delimited import SPACE, Record, Table
from campaign.formats.fields import split_fields
from campaign.formats.first_look import ITERATION, first_look, trimmed
from campaign.formats.names import TOPIC, Names, columns_named
from campaign.formats.rows import Rows
from campaign.formats.source import Source

_BATCH = 20_000
_NUMBER_ROLES = ("score", "other score", "rank", "grade", "probability")


class ColumnFile:
    """A sample of a file's lines, from which the caller chooses a layout, and the split by it."""

    def __init__(self, source: Source) -> None:
        self.source, self.table, self.header, lines = first_look(source)
        self.problems: list[Problem] = []
        """Why lines were left out. Each step that leaves some out adds to it."""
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
        return self.width > 1 and all(map(ITERATION.fullmatch, self.sampled(1)))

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
                batch = [(n, trimmed(c), text) for n, c, text in batch if n >= self.first_line]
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
