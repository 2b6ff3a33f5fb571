"""A document's text, laid out for reading."""

import re
import textwrap
import unicodedata
from itertools import pairwise

from campaign.ledger.documents.html_text import html_text, is_html

_WRAPPED_WIDTHS = range(30, 133)
"""The columns at which files are wrapped. Shorter lines are a list, and longer ones paragraphs."""
_ITEM = re.compile(r"\s*+(?:[-*•·–>|#]\s|\(?(?:\d{1,2}|[a-z])[.)]\s)")
_COLUMNS = re.compile(r"\S(?: {3,}+|\t++)\S")
_SENTENCE_END = re.compile(r"""[.!?:。！？؟]["'”’)」]?$""")  # noqa: RUF001


def readable(text: str) -> str:
    """Paragraphs with one blank line between them. Only white space and HTML markup are lost.

    A web page becomes its text, and lines that were wrapped to fit a file are joined. Lists,
    tables and code keep their lines.
    """
    if is_html(text):
        return "\n\n".join("\n".join(lines) for lines in _paragraphs(html_text(text)))
    return "\n\n".join(map(_unwrapped, _paragraphs(text)))


def _paragraphs(text: str) -> list[list[str]]:
    trimmed = "\n".join(line.rstrip() for line in text.splitlines())
    blocks = (textwrap.dedent(block).strip("\n") for block in re.split(r"\n{2,}", trimmed))
    return [block.split("\n") for block in blocks if block]


def _unwrapped(lines: list[str]) -> str:
    width = max(map(_width, lines))
    parts = [lines[0].lstrip()]
    for line, following in pairwise(lines):
        if not _runs_on(line, following, width):
            parts += ["\n", following]
        elif _needs_no_space(line, following.lstrip()):
            parts.append(following.lstrip())
        else:
            parts += [" ", following.lstrip()]
    return "".join(parts)


def _runs_on(line: str, following: str, width: int) -> bool:
    """Whether the line ends only because it was full."""
    if width < _WRAPPED_WIDTHS.start or _ITEM.match(following):
        return False
    if _is_row(line) or _is_row(following) or line.endswith(("{", "}")):
        return False
    if _SENTENCE_END.search(line[-2:]) and _indent(following) > _indent(line) + 1:
        return False  # an indent starts a paragraph
    if following.lstrip()[0].islower() and not line.endswith(";"):
        return True
    next_word = following.split()[0]
    return width in _WRAPPED_WIDTHS and _width(f"{line} {next_word}") > 0.66 * width


def _is_row(line: str) -> bool:
    return len(_COLUMNS.findall(line)) > 1


def _needs_no_space(line: str, following: str) -> bool:
    """After a hyphen within a word, and between Chinese or Japanese characters."""
    if line.endswith("-") and line[-2:-1].isalpha():
        return True
    ends = line[-1], following[0]
    return all(_is_wide(end) and "HANGUL" not in unicodedata.name(end, "") for end in ends)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + sum(map(_is_wide, line))


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"
