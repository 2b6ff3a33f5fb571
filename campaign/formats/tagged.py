"""Records in SGML or XML, as TREC writes them: fields may be closed or left open.

No XML parser accepts these files, and as nothing here expands entities or fetches a DTD, a file
cannot grow in the reading.
"""

import html
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from campaign.formats.source import Source

MAX_NESTING = 100
_ATTRIBUTE = r"""([\w.:-]++)\s*+=\s*+(?:"([^"<]*+)"|'([^'<]*+)'|([^\s<>"']++))"""
_MARKUP = re.compile(
    r"<!--.*?(?P<comment_end>-->|\Z)"
    r"|<!\[CDATA\[(?P<literal>.*?)(?:\]\]>|\Z)"
    r"|<[!?](?P<declaration>[A-Za-z]++)[^<>\[]*+[>\[]"
    rf"|<(?P<closing>/?)(?P<name>[A-Za-z_][\w.:-]*+)(?P<attributes>(?:\s++{_ATTRIBUTE})*+)"
    r"\s*+(?P<empty>/?)>",
    re.DOTALL,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_INLINE = {"a", "b", "i", "u", "em", "strong", "sub", "sup", "p", "br", "li", "ul", "ol"}


@dataclass(eq=False)
class Element:
    """A tag of an SGML or XML file, with the text and the tags inside it."""

    name: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    parts: list[str | Element] = field(default_factory=list)
    written: str = ""
    """The tag as written, if it stands within a line and so may be plain text."""

    @property
    def children(self) -> list[Element]:
        return [part for part in self.parts if isinstance(part, Element)]

    @property
    def own_text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def text(self) -> str:
        return "".join(p if isinstance(p, str) else f" {p.text} " for p in self.parts)


def tagged_records(source: Source, record: str, fields: Collection[str]) -> list[Element]:
    """Each element named `record`. `fields` are the names that are tags wherever they stand."""
    stack = [Element("", 0)]
    records = []

    def close(name: str) -> None:
        """What is still open inside had no closing tag: each such field ends at the next."""
        depth = max(at for at, element in enumerate(stack) if element.name == name)
        while len(stack) > depth + 1:
            _flatten(stack.pop(), stack[-1], fields)
        stack.pop()

    for line, match, before in _markup(source):
        stack[-1].parts.append(before)
        name = (match["name"] or "").lower() if match else ""
        if not match or not name:
            continue
        is_open = any(element.name == name for element in stack)
        within_line = match.string[max(0, match.start() - 80) : match.start()].rstrip(" \t")
        starts_line = not within_line or within_line[-1] in "\n>"
        if name in _INLINE:
            stack[-1].parts.append(" " if name in ("p", "br", "li") else "")
        elif match["closing"] or (name == stack[-1].name != record and not starts_line):
            if is_open:
                close(name)
        else:
            if name == record and is_open:
                close(name)
            elif name in ("num", "docno") and all(each.name != record for each in stack):
                cause = f"<{name}> stands outside any <{record}>"
                raise source.refusal("markup", cause, f"Add the missing <{record}>.", line)
            element = Element(name, line, _attributes(match["attributes"]))
            element.written = "" if starts_line else match[0]
            stack[-1].parts.append(element)
            if name == record:
                records.append(element)
            if not match["empty"]:
                stack.append(element)
            if len(stack) > MAX_NESTING:
                cause = f"tags are nested deeper than the limit of {MAX_NESTING}"
                raise source.refusal("too-deep", cause, "Close each tag.", line)
    if any(element.name == record for element in stack):
        close(record)
    return records


def _flatten(element: Element, parent: Element, fields: Collection[str]) -> None:
    """Hand what follows an unclosed field's text back to its parent."""
    if element.written and element.name not in fields:
        parent.parts[-1:] = [element.written, *element.parts]
        return
    ends = (at for at, part in enumerate(element.parts) if isinstance(part, Element))
    end = next(ends, len(element.parts))
    parent.parts += element.parts[end:]
    del element.parts[end:]


def _markup(source: Source) -> Iterator[tuple[int, re.Match[str] | None, str]]:
    """(line, piece of markup, the text before it); the last has no markup."""
    text, line, position = source.text, 1, 0
    for match in _MARKUP.finditer(text):
        line += text.count("\n", position, match.start())
        if match["comment_end"] == "":
            raise source.refusal("markup", "a comment is never closed", "Add `-->`.", line)
        if (match["declaration"] or "").upper() == "ENTITY":
            cause = "the file declares an XML entity, and the limit on entity expansion is 0"
            raise source.refusal("entity", cause, "Write the text out in full.", line)
        yield line, match, _unescaped(text[position : match.start()]) + (match["literal"] or "")
        line += match[0].count("\n")
        position = match.end()
    yield line, None, _unescaped(text[position:])


def _attributes(text: str) -> dict[str, str]:
    found = re.findall(_ATTRIBUTE, text)
    return {name.lower(): _unescaped("".join(values)) for name, *values in found}


def _unescaped(text: str) -> str:
    # Only with the semicolon: `&copy=1` in a URL is not an entity.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
