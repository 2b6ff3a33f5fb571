"""How a run or qrels file is laid out: its delimiter and its header, from its first lines."""

import re
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from campaign.formats.delimited import SAMPLE_LINES, SPACE, Table, is_number, sniff
from campaign.formats.fields import content_lines
from campaign.formats.names import DOC, GRADE, RUN_ROLES, TOPIC, columns_named
from campaign.formats.source import Source

ITERATION = re.compile(r"[Qq]?0(\.0*)?")


class FirstLook(NamedTuple):
    """What the top of a file shows."""

    source: Source
    """Without no-break spaces, or NTCIR's description of the system."""
    table: Table | None
    """None where white space alone separates the fields, and there is no header."""
    header: list[str]
    lines: list[tuple[int, list[str]]]
    """The first data lines, each with its number and its fields."""


def first_look(source: Source) -> FirstLook:
    source = _tidied(source)
    plain = all(_is_trec_line(fields) for _, fields in islice(content_lines(source), 2))
    table = None if plain else _table(source)
    if table:
        lines = [(line, cells) for line, cells, _ in table.sample]
        if not lines:
            next(table.records(), None)  # raises the error that left the sample empty, if any
    else:
        lines = list(islice(content_lines(source), SAMPLE_LINES))
    header = list(table.header) if table else []
    if not header and lines:
        header, lines = _unknown_header(lines)
    if not lines:
        raise source.refusal("empty", "the file has no data lines", "Is it the right file?")
    return FirstLook(source, table, header, lines)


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
        and ITERATION.fullmatch(fields[1]) is not None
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
    rows = [trimmed(cells) for _, cells, _ in table.sample]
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
    while lines and _names_columns(top := trimmed(lines[0][1]), lines[1:]):
        header, lines = top, lines[1:]
    first = trimmed(lines[0][1]) if lines else []
    if all(re.fullmatch(r"(V|X|column_?)?\d*", name) for name in header):
        return [], lines  # the names that R, pandas and polars make up say nothing
    is_title = len(header) < 3 or (len(header) != len(first) and _is_trec_line(first))
    return [] if is_title else header, lines


def _names_columns(cells: list[str], below: list[tuple[int, list[str]]]) -> bool:
    names = list(filter(None, cells))
    if len(names) > 2 and names == [str(at) for at in range(len(names))]:  # as pandas names them
        return all(fields[0] != cells[0] for _, fields in below)
    # A damaged line such as `Rome Q0 a` has no number either.
    same_width = bool(below) and len(cells) == len(trimmed(below[-1][1]))
    return not any(map(is_number, cells)) and (same_width or "Q0" not in cells)


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells with which a spreadsheet pads a row."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]
