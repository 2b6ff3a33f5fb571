"""The record formats of the classic collections: SMART's `.I`, time's `*FIND` and npl's `/`."""

import re
from collections.abc import Iterator

Record = tuple[int, dict[str, str]]
"""A record's first line, and its fields. The id is under `id`."""

_SMART_FIELDS = {"T": "title", "W": "text", "A": "author", "B": "source", "N": "note"}
CITATIONS = "X"
"""The field that links a record to others, by number."""


def smart_records(text: str) -> Iterator[Record]:
    for line, head, body in _sections(text, r"^\.I\b(.*)"):
        fields = {"id": _number(head)}
        for _, letter, content in _sections(body, r"^\.([A-Z])(?=\s|\Z)"):
            name = _SMART_FIELDS.get(letter, letter)
            fields[name] = f"{fields.get(name, '')} {content}"
        yield line, fields


def starred_records(text: str) -> Iterator[Record]:
    for line, head, body in _sections(text, r"^\*((?:FIND|TEXT|STOP).*)"):
        if not head.startswith("STOP"):
            yield line, {"id": _number(head[4:]), "text": body}


def slashed_records(text: str) -> Iterator[Record]:
    line = 1
    for record in re.split(r"^[ \t]*+/[ \t\r]*+$", text, flags=re.MULTILINE):
        if content := record.lstrip():
            head, _, body = content.partition("\n")
            start = line + record.count("\n", 0, len(record) - len(content))
            yield start, {"id": _number(head), "text": body}
        line += record.count("\n")


def _sections(text: str, marker: str) -> Iterator[tuple[int, str, str]]:
    """(line, what the marker's group holds, the text up to the next marker)."""
    preamble, *pieces = re.split(marker, text, flags=re.MULTILINE)
    line = 1 + preamble.count("\n")
    for head, body in zip(pieces[::2], pieces[1::2], strict=True):
        yield line, head, body
        line += body.count("\n")


def _number(head: str) -> str:
    return unpadded("".join(head.split()[:1]))


def unpadded(written: str) -> str:
    """Ids in these files are numbers, so `001` is `1`."""
    return (written.lstrip("0") or "0") if written.isdecimal() else written
