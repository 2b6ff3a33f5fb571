"""A corpus file of any size, as pieces that each hold whole documents."""

import re
from collections.abc import Iterator
from pathlib import Path

from xopen import xopen

from campaign.core.problems import refusal
from campaign.formats.source import Source, as_utf8, read_source

PIECE_BYTES = 1 << 24


def read_pieces(path: Path, *, whole: bool = False) -> Iterator[Source]:
    """JSON Lines, TSV and <DOC> files are cut. Each later piece starts as the file does.

    A TSV file's first line may be its header, so it is repeated: a document can come twice.
    """
    blocks = _blocks(path)
    piece = next(blocks, b"")
    first = piece.removeprefix(b"\xef\xbb\xbf").lstrip().partition(b"\n")[0]
    tagged, listed = first.startswith(b"<"), first.startswith(b"{")
    cuttable = tagged or listed or (b"\t" in first and not first.startswith((b"#", b"[", b".")))
    if whole or len(piece) < PIECE_BYTES or not cuttable or b"\0" in first:
        yield read_source(path)
        return
    # A quoted cell may hold line breaks, so a TSV file is cut only before an id and its tab.
    line_end = rb"(?s).*\n" if listed else rb"(?s).*\n(?=\S+\t)"
    end, head = re.compile(rb"(?is).*</doc>" if tagged else line_end), b""
    if declaration := re.match(rb"<\?xml[^>]*>", first):  # it names the encoding
        first = declaration[0]
    repeated = declaration or not (tagged or listed)
    for number, block in enumerate(blocks, 1):
        if cut := end.match(piece):
            yield _source(path, number, head + cut[0])
            piece, head = piece[cut.end() :], first + b"\n" if repeated else b""
        piece += block
    if not tagged or re.search(rb"(?i)<doc[\s>]", piece):
        yield _source(path, None, head + piece)


def _source(path: Path, number: int | None, data: bytes) -> Source:
    name = f"{path} ({f'piece {number}' if number else 'last piece'})"
    return Source(name, as_utf8(data, name))


def _blocks(path: Path) -> Iterator[bytes]:
    try:
        with xopen(path, "rb", threads=0) as file:
            while block := file.read(PIECE_BYTES):
                yield block
    except MemoryError:
        raise
    except Exception as error:  # each codec has error types of its own
        cause = f"cannot be read: {getattr(error, 'strerror', None) or error}"
        raise refusal("damaged", cause, "Copy or compress the file again.", str(path)) from None
