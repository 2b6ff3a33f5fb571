"""What is wrong with an input, where, and what to do about it."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

Severity = Literal["error", "notice", "note"]
"""An error stops the work. A notice can change a result. A note is harmless."""

_SHOWN = 5


@dataclass(frozen=True)
class Problem:
    """One cause, with the lines of the file that have it."""

    kind: str
    cause: str
    remedy: str = ""
    file: str | None = None
    lines: Sequence[int] = ()
    severity: Severity = "error"
    lines_dropped: int = 0

    @property
    def line_count(self) -> int:
        return len(self.lines) + self.lines_dropped

    def abridged(self) -> Problem:
        """A notice with only the lines that it shows, so that many runs' notices stay small."""
        if self.severity == "error" or len(self.lines) <= _SHOWN:
            return self
        return replace(self, lines=self.lines[:_SHOWN], lines_dropped=self.line_count - _SHOWN)

    def __str__(self) -> str:
        place = self.file or ""
        cause = self.cause
        if len(self.lines):
            place += f":{self.lines[0]}"
        if len(self.lines) > 1:
            lines = listing(self.lines, total=self.line_count)
            cause += f" ({self.line_count:,} lines in all: {lines})"
        return f"{place}{': ' if place else ''}{cause}. {self.remedy}".rstrip()


def notice(kind: str, cause: str, remedy: str = "", file: str | None = None) -> Problem:
    return Problem(kind, cause, remedy, file, severity="notice")


class InputError(Exception):
    """Bad input, with every problem found in it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class InputNotice(UserWarning):
    """Something in the input that may change a result."""


def refusal(
    kind: str, cause: str, remedy: str = "", file: str | None = None, line: int | None = None
) -> InputError:
    return InputError(Problem(kind, cause, remedy, file, () if line is None else (int(line),)))


@contextmanager
def missing_extra(feature: str, extra: str) -> Iterator[None]:
    """Around an import: says how to install what it lacks."""
    try:
        yield
    except ModuleNotFoundError as error:
        cause = f"{feature} needs the `{extra}` extra, as {error.name} is not installed"
        raise refusal("extra", cause, f'In the checkout, run: pip install ".[{extra}]"') from None


def raise_errors(problems: Iterable[Problem]) -> None:
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise InputError(*errors)


def listing(items: Sequence[object], shown: int = _SHOWN, total: int | None = None) -> str:
    text = ", ".join(clipped(str(item)) for item in items[:shown])
    more = (total or len(items)) - shown
    return f"{text} and {more:,} more" if more > 0 else text


def clipped(text: str, width: int = 100) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def quoted(text: object) -> str:
    return f"`{clipped(str(text))}`"


def counted(number: float, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def suggestion(word: str, choices: Iterable[str], otherwise: str | None = None) -> str:
    """Name the nearest choice, or all of them when none is near."""
    spelt = {choice.lower(): choice for choice in choices}
    if close := difflib.get_close_matches(word.lower()[:100], spelt, n=1):
        return f"Did you mean `{spelt[close[0]]}`?"
    if otherwise is not None:
        return otherwise
    return f"Choose from: {listing(list(spelt.values()), shown=60)}."
