"""The files of a corpus. Each format yields documents with an id and their text."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from campaign.core.problems import listing, quoted
from campaign.formats.lines import id_and_text_lines
from campaign.formats.names import plain_name
from campaign.formats.nested_json import is_json, parse_json
from campaign.formats.smart import slashed_records, smart_records, starred_records
from campaign.formats.source import Source

FORMATS = (
    "Documents may be `<DOC>` records, SMART `.I` records, JSON Lines, `id<TAB>text`, "
    "or in the npl or time format."
)
# The first of these that a record has is its id.
_IDS = ("docno", "docid", "documentid", "id", "pid", "passageid", "corduid", "pmid")
_TEXTS = ("title", "headline", "abstract", "text", "contents", "content", "body", "passage")

_DOC = re.compile(r"<doc(\s[^<>]*+)?>", re.IGNORECASE)
_DOC_END = re.compile(r"</doc\s*+>", re.IGNORECASE)
_DOCNO = re.compile(r"<docno\s*+>([^<]*+)", re.IGNORECASE)
_ID_ATTRIBUTE = re.compile(r"""\s(?:id|docno)\s*+=\s*+["']?([^\s"']++)""", re.IGNORECASE)
_NOT_TEXT = re.compile(
    r"<(?:docno|docid|docoldno)\s*+>[^<]*+"
    r"|<(dochdr|script|style)\b[^<>]*+(?<!/)>.*?(?:</\1\s*+>|\Z)"
    r"|<!--.*?(?:-->|\Z)"
    r"|<!\[CDATA\[|\]\]>"
    r"|<[/!?]?[A-Za-z][^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)


class Document(NamedTuple):
    line: int
    id: str
    """Empty if the record has none."""
    text: str


@dataclass(frozen=True)
class DocumentFile:
    documents: Iterable[Document]
    """Read as it is iterated, once."""
    numbered: bool = False
    """The format's ids are numbers, so `0756` elsewhere means `756` here."""


def parse_documents(source: Source) -> DocumentFile:
    text = source.text
    start = re.match(r"(?:\s++|#.*+)*+(.*)", text)
    first = start[1] if start else ""
    if not first:
        return DocumentFile(())
    if is_json(source):
        return DocumentFile(_documents(source, _json_records(source, text)))
    if re.match(r"\.I\b", first):
        return DocumentFile(_classic_documents(smart_records(text)), numbered=True)
    if first.startswith("*TEXT"):
        return DocumentFile(_classic_documents(starred_records(text)), numbered=True)
    if first.strip().isdecimal() and re.search(r"^[ \t]*+/[ \t\r]*+$", text, re.MULTILINE):
        return DocumentFile(_classic_documents(slashed_records(text)), numbered=True)
    if "\t" in first and not first.startswith("<"):
        return DocumentFile(_documents(source, _tabbed_records(text)))
    if "," in first and plain_name(first.split(",")[0]) in _IDS:
        return DocumentFile(_documents(source, id_and_text_lines(source, _IDS, "text")))
    if _DOC.search(text):
        return DocumentFile(_tagged_documents(source, text))
    line = 1 + text.count("\n", 0, start.start(1) if start else 0)
    raise source.refusal("documents", f"{quoted(first.strip())} starts no document", FORMATS, line)


def _classic_documents(records: Iterable[tuple[int, Mapping[str, str]]]) -> Iterator[Document]:
    for line, fields in records:
        yield Document(line, fields["id"], f"{fields.get('title', '')}\n\n{fields.get('text', '')}")


def _tagged_documents(source: Source, text: str) -> Iterator[Document]:
    """Tags are stripped and not parsed, since web pages nest and break them without limit."""
    preamble, *pieces = _DOC.split(text)
    _refuse_stray_docno(source, preamble, 0, 1)
    line = 1 + preamble.count("\n")
    for attributes, record in zip(pieces[::2], pieces[1::2], strict=True):
        body = _DOC_END.split(record, maxsplit=1)[0]
        docno = _DOCNO.search(body)
        _refuse_stray_docno(source, record, docno.end() if docno else 0, line)
        named = docno or _ID_ATTRIBUTE.search(attributes or "")
        plain = html.unescape(_NOT_TEXT.sub(" ", body))
        yield Document(line, named[1].strip() if named else "", plain)
        line += record.count("\n") + (attributes or "").count("\n")


def _refuse_stray_docno(source: Source, text: str, start: int, first_line: int) -> None:
    if stray := _DOCNO.search(text, start):
        line = first_line + text.count("\n", 0, stray.start())
        cause = "this <DOCNO> has no <DOC> of its own"
        raise source.refusal("markup", cause, "Add the missing <DOC>.", line)


def _tabbed_records(text: str) -> Iterator[tuple[int, Mapping[str, str]]]:
    """Quotes are not parsed: corpora leave them unbalanced, and no word depends on them."""
    names: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or (not names and line.lstrip().startswith("#")):
            continue
        if not names:
            header = line.rstrip().split("\t")
            is_header = plain_name(header[0]) in _IDS
            names = header if is_header else ["id", "text"]
            if is_header:
                continue
        doc, *cells = line.split("\t", len(names) - 1)
        yield number, dict(zip(names, [doc.strip('"'), *cells], strict=False))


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
    source: Source, records: Iterable[tuple[int, Mapping[str, object]]]
) -> Iterator[Document]:
    for line, fields in records:
        id_name, text_names = _roles(tuple(fields))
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
        written = fields[id_name] if id_name else None
        doc = written.strip() if isinstance(written, str) else ""
        yield Document(line, doc, "\n\n".join(texts))


@lru_cache(maxsize=64)
def _roles(names: tuple[str, ...]) -> tuple[str | None, list[str]]:
    """Which of a record's fields is its id, and which are its text."""
    spelt = {plain_name(name): name for name in reversed(names)}
    id_name = next((spelt[name] for name in _IDS if name in spelt), None)
    return id_name, [spelt[name] for name in _TEXTS if name in spelt]
