"""A user's file as UTF-8, however it was compressed and encoded."""

import codecs
import hashlib
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import charset_normalizer
from xopen import xopen

from campaign.core.problems import InputError, Problem, quoted, refusal, suggestion

STDIN = Path("-")
SIZE_SETTING = "CAMPAIGN_MAX_FILE_MIB"
MAX_FILE_MIB = 1024
_CHUNK = 1 << 22
# A declared "UTF-8" is ignored, as editors leave it there whatever encoding they save in.
_XML_ENCODING = re.compile(rb"""(?i)\s*+<\?xml[^>]*?encoding\s*=\s*["'](?!utf)([\w.:-]+)""")


@dataclass(frozen=True)
class Source:
    """A file's contents, decompressed and in UTF-8, under the name that messages use."""

    name: str
    data: bytes
    sha256: str = ""
    """Of the file as stored, where that was asked for."""

    @property
    def text(self) -> str:
        return self.data.decode()

    def lines(self) -> Iterator[str]:
        """With their endings, as `csv` wants them, and decoded only as far as they are read."""
        return io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline="")

    def refusal(
        self, kind: str, cause: str, remedy: str = "", line: int | None = None
    ) -> InputError:
        return refusal(kind, cause, remedy, self.name, line)


def read_source(path: Path, *, hashed: bool = False, max_mib: int | None = None) -> Source:
    return decoded(read_stored(path, max_mib), hashed=hashed, max_mib=max_mib)


def read_stored(path: Path, max_mib: int | None = None) -> Source:
    """The bytes as they are, which need not be text."""
    name = "standard input" if path == STDIN else str(path)
    limit = SizeLimit(name, max_mib)
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
            stored = limit.read(file, 0 if path == STDIN else path.stat().st_size)
    except FileNotFoundError:
        raise refusal("no-file", "there is no such file", missing_file_advice(path), name) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise refusal(
            "no-file", f"cannot be read: {cause}", "Name a readable file.", name
        ) from None
    return Source(name, stored)


def decoded(file: Source, *, hashed: bool = False, max_mib: int | None = None) -> Source:
    """What `read_stored` gave, unpacked and as UTF-8."""
    name, stored, limit = file.name, file.data, SizeLimit(file.name, max_mib)
    try:
        with xopen(io.BytesIO(stored), "rb", threads=0) as unpacked:
            data = limit.read(unpacked, len(stored))
    except InputError, MemoryError:
        raise
    except Exception as error:  # each codec has error types of its own
        cause = f"the compressed data is damaged or cut short ({error})"
        raise refusal("damaged", cause, "Copy or compress the file again.", name) from None
    return Source(name, as_utf8(data, name), hashlib.sha256(stored).hexdigest() if hashed else "")


def as_utf8(data: bytes, name: str) -> bytes:
    declared = _XML_ENCODING.match(data)
    # With a one-byte sample the detector cannot guess, so it takes the first encoding that fits.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", declared[1].decode() if declared else "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None and declared:
        cause = f"the text is not in {quoted(declared[1].decode())}, the encoding that it declares"
        raise refusal("encoding", cause, "Save it as UTF-8.", name, 1)
    if (match is None or match.encoding == "cp1252") and b"\0" not in data:
        _refuse_two_encodings(data, name)
    if match is None or "\0" in (text := str(match)):
        cause = "this is not a text file: it holds zero bytes, or is in an unknown encoding"
        remedy = "Unpack an archive, export a spreadsheet as CSV, or save the text as UTF-8."
        raise refusal("binary", cause, remedy, name)
    if "\n" not in text:
        text = text.replace("\r", "\n")
    # Files joined with `cat` have a byte order mark at each seam.
    return text.replace("\ufeff", "").encode()


def _refuse_two_encodings(data: bytes, name: str) -> None:
    """Read as Windows-1252, the lines that are UTF-8 would have other ids and words."""
    is_utf8 = {
        number: line.decode(errors="ignore").encode() == line
        for number, line in enumerate(data.splitlines(), 1)
        if not line.isascii()
    }
    if any(is_utf8.values()) or data.startswith(codecs.BOM_UTF8):
        stray = [number for number, valid in is_utf8.items() if not valid]
        cause = "the file is UTF-8, but this line holds a byte of another encoding"
        raise InputError(Problem("encoding", cause, "Type its accents again.", name, stray))


class SizeLimit:
    """Refuses a file that holds more than is allowed."""

    def __init__(self, name: str, fixed_mib: int | None = None) -> None:
        setting = os.environ.get(SIZE_SETTING, "")
        self.name = name
        self.mib = fixed_mib or (int(setting) if setting.isdecimal() else MAX_FILE_MIB)
        self.remedy = "Is it the right file?" if fixed_mib else f"Set {SIZE_SETTING} to raise it."

    def read(self, file: IO[bytes], expected: int) -> bytes:
        """A file of the `expected` size comes in one piece, which saves a copy."""
        chunks, size = [], 0
        while chunk := file.read(_CHUNK if size else min(expected, self.mib << 20) + 1):
            chunks.append(chunk)
            size += len(chunk)
            self.check(size)
        return b"".join(chunks)

    def check(self, size: int) -> None:
        if size > self.mib << 20:
            cause = f"holds more than the limit of {self.mib:,} MiB"
            raise refusal("too-large", cause, self.remedy, self.name)


def missing_file_advice(path: Path) -> str:
    try:
        names = [sibling.name for sibling in path.parent.iterdir()]
    except OSError:
        return f"The folder {path.parent} does not exist."
    return suggestion(path.name, names, otherwise="Check the path.")
