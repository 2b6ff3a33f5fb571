"""A report as plain text in blocks, which each format escapes in its own way."""

import html
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # `--help` loads this module, and must not wait for NumPy
    from campaign.core.interval import Interval

_CONTROL = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
_NEEDS_CARE = re.compile("[<>&\"']")


@dataclass(frozen=True)
class Heading:
    """A title at level 1, or a section's name below it."""

    text: str
    level: int


@dataclass(frozen=True)
class Paragraph:
    """Plain text, without markup."""

    text: str


@dataclass(frozen=True)
class Bullets:
    """An unnumbered list."""

    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    """Rows of cells that are already formatted."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """The leading columns that hold words. The rest hold numbers."""
    sortable: bool = False


class Card(NamedTuple):
    """A headline."""

    question: str
    answer: str
    detail: str


@dataclass(frozen=True)
class Cards:
    """For the page only."""

    items: Sequence[tuple[str, str, str]]
    """A question, its answer and a detail."""


Block = Heading | Paragraph | Bullets | Table


def printable(text: str) -> str:
    """Control characters from a user's file must not steer a terminal or break a table."""
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda match: " " if match[0].isspace() else "\ufffd", text)


def markup_text(text: str) -> str:
    """For HTML and SVG."""
    return html.escape(printable(text)) if _NEEDS_CARE.search(text) else printable(text)


def decimal(value: float | None, places: int = 4, sign: str = "") -> str:
    return "–" if value is None or math.isnan(value) else f"{value:{sign},.{places}f}"


def with_interval(estimate: Interval, places: int = 3, sign: str = "") -> str:
    value, low, high = (
        decimal(number, places, sign) for number in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value} ({low} to {high})"
