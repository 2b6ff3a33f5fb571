"""Files of one record a line, as runs and qrels are, split into columns with NumPy."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from campaign.core.arrays import Ints
from campaign.core.problems import InputError
from campaign.core.strings import Strings
from campaign.formats.names import plain_name
from campaign.formats.rows import Rows
from campaign.formats.source import Source

MAX_LINE_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 22
_SAMPLE_LINES = 50
_TITLE_LINES = 5
_CONTENT_LINE = re.compile(rb"^[\x00-\x09\x0b-\x20]*+[^\x00-\x20#].*", re.MULTILINE)
_FIELD = re.compile(r"[^\x00-\x20]+")
# What follows the topic id shows how a spreadsheet or a data frame wrote the file.
_DELIMITER = re.compile(rb'\s*+(?:"[^"]*+"([,;\t ])|[^\s,;]*+([,;]))')

TOPIC_NAMES = ("qid", "queryid", "topicid", "topic", "query")
DOC_NAMES = ("docno", "docid", "documentid", "corpusid", "pid", "passageid", "doc", "document")


class ColumnFile:
    """A first look at the file, enough to choose a layout, and then the split."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._data = source.data
        if not self._data.isascii():
            self._data = self._data.replace("\N{NO-BREAK SPACE}".encode(), b" ")
        head = list(islice(self._content_lines(), _SAMPLE_LINES))
        if head and (delimiter := _DELIMITER.match(head[len(head) // 2][1])):
            self._data = self._with_tabs(delimiter[1] or delimiter[2])
            head = list(islice(self._content_lines(), _SAMPLE_LINES))
        lines = [(number, _FIELD.findall(text.decode())) for number, text in head]
        self.header: list[str] = []
        self._header_line = 0
        if (at := _header_position([fields for _, fields in lines])) is not None:
            self._header_line, self.header = lines[at][0], list(map(plain_name, lines[at][1]))
            del lines[: at + 1]
        if not lines:
            raise source.refusal("empty", "the file has no data lines", "Is it the right file?")
        self.sample = [fields for _, fields in lines]
        self.first_line = lines[0][0]
        widths = Counter(map(len, self.sample))
        self.width = max(widths, key=lambda width: (widths[width], width))
        """The usual number of fields."""

    def named(self, roles: Mapping[str, Sequence[str]]) -> dict[str, int]:
        """The column of each role that the header names."""
        if len(self.header) > self.width:
            return {}
        found = {
            role: [self.header.index(name) for name in names if name in self.header]
            for role, names in roles.items()
        }
        return {role: columns[0] for role, columns in found.items() if columns}

    def sampled(self, column: int) -> list[str]:
        return [fields[column] for fields in self.sample if len(fields) == self.width]

    def refusal(self, kind: str, cause: str, remedy: str) -> InputError:
        return self.source.refusal(kind, cause, remedy, self.first_line)

    def split(self, layout: Mapping[str, int]) -> Rows:
        lines, widths = [], []
        columns: dict[str, list[Strings]] = {name: [] for name in layout}
        lines_before = 0
        for block in self._blocks():
            octets = np.frombuffer(block, np.uint8)
            ends = np.append(np.flatnonzero(octets[:-1] == ord("\n")), len(octets))
            if len(too_long := np.flatnonzero(np.diff(ends, prepend=-1) > MAX_LINE_BYTES + 2)):
                raise self._too_long(lines_before + too_long[0] + 1)
            blank = np.ones(len(octets) + 2, np.bool_)
            np.less_equal(octets, ord(" "), out=blank[1:-1])
            edges = np.flatnonzero(blank[1:] != blank[:-1])  # each field's start and end
            first, stop = _edges_by_line(edges, ends, self.width)
            rows = np.flatnonzero(stop > first)
            rows = rows[octets[edges[first[rows]]] != ord("#")]
            rows = rows[rows >= self._header_line - lines_before]
            if len(rows):
                first, last = first[rows], stop[rows] - 2
                pieces = Strings.between(edges, block)
                for name, column in layout.items():
                    columns[name].append(pieces.take(np.minimum(first + 2 * column, last)))
                lines.append(rows + (lines_before + 1))
                widths.append(((last - first) >> 1) + 1)
            lines_before += len(ends)
        joined = {name: Strings.concat(parts) for name, parts in columns.items()}
        return Rows(self.source.name, np.concatenate(lines), np.concatenate(widths), joined)

    def _blocks(self) -> Iterator[memoryview]:
        """Whole lines, a few megabytes at a time, which bounds the working memory."""
        start, data = 0, self._data
        while start < len(data):
            reach = start + _BLOCK_BYTES
            limit = reach + MAX_LINE_BYTES + 2
            stop = data.find(b"\n", reach, limit) + 1 or limit
            yield memoryview(data)[start:stop]
            start = stop

    def _content_lines(self) -> Iterator[tuple[int, bytes]]:
        number, position = 1, 0
        for match in _CONTENT_LINE.finditer(self._data):
            number += self._data.count(b"\n", position, match.start())
            position = match.start()
            if match.end() - position > MAX_LINE_BYTES:
                raise self._too_long(number)
            yield number, match[0]

    def _with_tabs(self, delimiter: bytes) -> bytes:
        data = re.sub(rb"\Asep=.", b"", self._data)  # Excel's hint
        if b'"' not in data:
            return data.replace(delimiter, b"\t")
        lines = io.StringIO(data.decode(), newline="")
        reader = csv.reader(lines, delimiter=delimiter.decode(), skipinitialspace=True)
        try:
            return "\n".join("\t".join(cells) for cells in reader).encode()
        except csv.Error as error:
            remedy = "Look for an unclosed quote."
            raise self.source.refusal("csv", str(error), remedy, reader.line_num) from None

    def _too_long(self, line: int) -> InputError:
        cause = f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes"
        return self.source.refusal("too-long", cause, "Write one record a line.", line)


def _header_position(lines: Sequence[Sequence[str]]) -> int | None:
    """A row that names the topic and document columns, under any title; or a top row of words."""

    def wordy(fields: Sequence[str]) -> bool:
        return not any(re.search(r"\d", field) for field in fields if field.upper() != "Q0")

    for at, fields in enumerate(lines[:_TITLE_LINES]):
        names = set(map(plain_name, fields))
        if wordy(fields) and names & set(TOPIC_NAMES) and names & set(DOC_NAMES):
            return at
        if len(fields) == len(lines[-1]) and not wordy(fields):
            break
    return 0 if lines and len(lines[0]) > 1 and wordy(lines[0]) else None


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
