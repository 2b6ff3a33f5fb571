"""Lines of fields with white space between them, as TREC writes them, split with NumPy."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from campaign.core.arrays import Ints
from campaign.core.problems import InputError
from campaign.core.strings import Strings
from campaign.formats.rows import Rows
from campaign.formats.source import Source

MAX_LINE_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 22
_CONTENT_LINE = re.compile(rb"^[\x00-\x09\x0b-\x20]*+[^\x00-\x20#].*", re.MULTILINE)
_FIELD = re.compile(r"[^\x00-\x20]+")


def content_lines(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The number and the fields of each line that is neither blank nor a comment."""
    number, position = 1, 0
    for match in _CONTENT_LINE.finditer(source.data):
        number += source.data.count(b"\n", position, match.start())
        position = match.start()
        if match.end() - position > MAX_LINE_BYTES:
            raise _too_long(source, number)
        yield number, _FIELD.findall(match[0].decode())


def split_fields(source: Source, layout: Mapping[str, int], first_line: int, width: int) -> Rows:
    """The lines from `first_line` on, most of which have `width` fields."""
    lines, widths = [], []
    columns: dict[str, list[Strings]] = {name: [] for name in layout}
    lines_before = 0
    for block in _blocks(source.data):
        octets = np.frombuffer(block, np.uint8)
        ends = np.append(np.flatnonzero(octets[:-1] == ord("\n")), len(octets))
        if len(too_long := np.flatnonzero(np.diff(ends, prepend=-1) > MAX_LINE_BYTES + 2)):
            raise _too_long(source, lines_before + too_long[0] + 1)
        blank = np.ones(len(octets) + 2, np.bool_)
        np.less_equal(octets, ord(" "), out=blank[1:-1])
        edges = np.flatnonzero(blank[1:] != blank[:-1])  # each field's start and end
        first, stop = _edges_by_line(edges, ends, width)
        rows = np.flatnonzero(stop > first)
        rows = rows[octets[edges[first[rows]]] != ord("#")]
        rows = rows[rows >= first_line - 1 - lines_before]
        if len(rows):
            first, last = first[rows], stop[rows] - 2
            pieces = Strings.between(edges, block)
            for name, column in layout.items():
                columns[name].append(pieces.take(np.minimum(first + 2 * column, last)))
            lines.append(rows + (lines_before + 1))
            widths.append(((last - first) >> 1) + 1)
        lines_before += len(ends)
    joined = {name: Strings.concat(parts) for name, parts in columns.items()}
    return Rows(source.name, np.concatenate(lines), np.concatenate(widths), joined)


def _blocks(data: bytes) -> Iterator[memoryview]:
    """Whole lines, a few megabytes at a time, which bounds the working memory."""
    start = 0
    while start < len(data):
        reach = start + _BLOCK_BYTES
        limit = reach + MAX_LINE_BYTES + 2
        stop = data.find(b"\n", reach, limit) + 1 or limit
        yield memoryview(data)[start:stop]
        start = stop


def _too_long(source: Source, line: int) -> InputError:
    cause = f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes"
    return source.refusal("too-long", cause, "Write one record a line.", line)


def _edges_by_line(edges: Ints, ends: Ints, usual_width: int) -> tuple[Ints, Ints]:
    """Line i owns `edges[first[i]:stop[i]]`."""
    step = 2 * usual_width
    if (
        len(edges) == step * len(ends)
        and (edges[step - 1 :: step] <= ends).all()
        and (edges[step::step] > ends[:-1]).all()
    ):
        stop = np.arange(step, len(edges) + 1, step)
    else:
        stop = np.searchsorted(edges, ends, side="right")
    return np.append(0, stop[:-1]), stop
