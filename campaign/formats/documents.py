"""The files of a corpus. Each format yields documents with an id and their text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from campaign.core.problems import listing, quoted
from campaign.formats.delimited import is_number
from campaign.formats.lines import text_records, text_table
from campaign.formats.markup import without_markup
from campaign.formats.names import GRADE, columns_named, plain_name
from campaign.formats.nested_json import is_json, parse_json
from campaign.formats.smart import CITATIONS, slashed_records, smart_records, starred_records
from campaign.formats.source import Source

FORMATS = (
    "Documents may be `<DOC>` records, SMART `.I` records, JSON Lines, `id<TAB>text`, "
    "or in the npl or time format."
)
# The first of these that a record has is its id.
_IDS = ("docno", "docid", "documentid", "id", "pid", "passageid", "corduid", "pmid")
_TEXTS = ("title", "headline", "abstract", "text", "contents", "content", "body", "passage")
# Some corpora carry a label or a run's score, which would sway an assessor.
_NEVER_SHOWN = (*GRADE, "*score rank run")

_DOC = re.compile(r"<doc(\s[^<>]*+)?>", re.IGNORECASE)
_DOC_END = re.compile(r"</doc\s*+>", re.IGNORECASE)
_DOCNO = re.compile(r"<docno\s*+>([^<]*+)", re.IGNORECASE)
_ID_ATTRIBUTE = re.compile(r"""\s(?:id|docno)\s*+=\s*+["']?([^\s"']++)""", re.IGNORECASE)


class Document(NamedTuple):
    """One record of a corpus file."""

    line: int
    id: str
    """Empty if the record has none."""
    text: str
    longer_field: str = ""
    """The name of one that `text` leaves out, although it holds more."""


@dataclass(frozen=True)
class DocumentFile:
    """The documents of one corpus file."""

    documents: Iterable[Document]
    """Read as it is iterated, once."""
    numbered: bool = False
    """The format's ids are numbers, so `0756` elsewhere means `756` here."""


def parse_documents(source: Source, *, whole: bool = False) -> DocumentFile:
    """The text is that of the fields which baselines index, or the `whole` of it, to be read."""
    text = source.text
    start = re.match(r"(?:\s++|#.*+)*+(.*)", text)
    first = start[1] if start else ""
    if not first:
        return DocumentFile(())
    if is_json(source):
        return DocumentFile(_documents(source, _json_records(source, text), whole))
    if re.match(r"\.I\b", first):
        return DocumentFile(_classic_documents(smart_records(text), whole), numbered=True)
    if first.startswith("*TEXT"):
        return DocumentFile(_classic_documents(starred_records(text), whole), numbered=True)
    if first.strip().isdecimal() and re.search(r"^[ \t]*+/[ \t\r]*+$", text, re.MULTILINE):
        return DocumentFile(_classic_documents(slashed_records(text), whole), numbered=True)
    if not first.startswith("<"):
        table = text_table(source, _IDS, _TEXTS)
        if table.delimiter != " " and (table.header or "\t" in first):
            return DocumentFile(_documents(source, text_records(table, "text"), whole))
    if _DOC.search(text):
        return DocumentFile(_tagged_documents(source, text, whole))
    line = 1 + text.count("\n", 0, start.start(1) if start else 0)
    raise source.refusal("documents", f"{quoted(first.strip())} starts no document", FORMATS, line)


def _classic_documents(
    records: Iterable[tuple[int, Mapping[str, str]]], whole: bool
) -> Iterator[Document]:
    for line, fields in records:
        names = [name for name in fields if name not in ("id", CITATIONS)]
        texts = (fields.get(name, "") for name in (names if whole else ("title", "text")))
        yield Document(line, fields["id"], "\n\n".join(map(str.strip, texts)))


def _tagged_documents(source: Source, text: str, whole: bool) -> Iterator[Document]:
    preamble, *pieces = _DOC.split(text)
    _refuse_stray_docno(source, preamble, 0, 1)
    line = 1 + preamble.count("\n")
    for attributes, record in zip(pieces[::2], pieces[1::2], strict=True):
        body = _DOC_END.split(record, maxsplit=1)[0]
        docno = _DOCNO.search(body)
        _refuse_stray_docno(source, record, docno.end() if docno else 0, line)
        named = docno or _ID_ATTRIBUTE.search(attributes or "")
        plain = without_markup(body, whole=whole)
        yield Document(line, named[1].strip() if named else "", plain)
        line += record.count("\n") + (attributes or "").count("\n")


def _refuse_stray_docno(source: Source, text: str, start: int, first_line: int) -> None:
    if stray := _DOCNO.search(text, start):
        line = first_line + text.count("\n", 0, stray.start())
        cause = "this <DOCNO> has no <DOC> of its own"
        raise source.refusal("markup", cause, "Add the missing <DOC>.", line)


def _json_records(source: Source, text: str) -> Iterator[tuple[int, Mapping[str, object]]]:
    items: Iterable[tuple[int, object]]
    if text.lstrip().startswith("["):
        items = ((1, item) for item in parse_json(source, text))
    else:
        lines = enumerate(text.split("\n"), 1)
        items = ((n, parse_json(source, line, n)) for n, line in lines if line.strip())
    for line, item in items:
        if not isinstance(item, dict):
            remedy = 'Write each document as {"id": "d1", "text": "..."}.'
            raise source.refusal("json", "a document is not a JSON object", remedy, line)
        yield line, item


def _documents(
    source: Source, records: Iterable[tuple[int, Mapping[str, object]]], whole: bool
) -> Iterator[Document]:
    for line, fields in records:
        id_name, text_names = _roles(tuple(fields))
        written = fields[id_name] if id_name else None
        doc = written.strip() if isinstance(written, str) else ""
        if whole:
            yield Document(line, doc, _all_text(fields, id_name, text_names))
            continue
        # A record that is only an id is an empty document.
        if not text_names and len(fields) > (id_name is not None):
            cause = f"the document has no text field, only {listing(list(fields))}"
            remedy = f"Name its text one of: {', '.join(_TEXTS)}."
            raise source.refusal("documents", cause, remedy, line)
        texts = []
        for name in text_names:
            value = fields[name]
            for part in value if isinstance(value, list) else [value]:
                if not isinstance(part, str | None):
                    remedy = "Write it as a string, or a list of strings."
                    raise source.refusal("documents", f"{quoted(name)} is not text", remedy, line)
                texts.append(part or "")
        text = "\n\n".join(texts)
        others = (name for name in fields if name != id_name and name not in text_names)
        longer = (name for name in others if _spaces(fields[name]) > _spaces(text) + 1)
        yield Document(line, doc, text, next(longer, ""))


def _spaces(value: object) -> int:
    return value.count(" ") if isinstance(value, str) else 0


def _all_text(fields: Mapping[str, object], id_name: str | None, text_names: list[str]) -> str:
    """The usual fields first, and then each other field that has words, after its name."""
    parts = ["\n\n".join(_strings(fields[name])) for name in text_names]
    for name, value in fields.items():
        if name != id_name and name not in text_names and _is_shown(name):
            texts = list(_strings(value))
            if not all(map(is_number, texts)):
                parts.append(f"{name}: " + "\n".join(texts))
    return "\n\n".join(filter(None, parts))


@lru_cache(maxsize=256)
def _is_shown(name: str) -> bool:
    return not columns_named([name], _NEVER_SHOWN)


def _strings(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting += reversed(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, str) and value.strip():
            yield value


@lru_cache(maxsize=64)
def _roles(names: tuple[str, ...]) -> tuple[str | None, list[str]]:
    """Which of a record's fields is its id, and which are its text."""
    spelt = {plain_name(name): name for name in reversed(names)}
    id_name = next((spelt[name] for name in _IDS if name in spelt), None)
    return id_name, [spelt[name] for name in _TEXTS if name in spelt]
