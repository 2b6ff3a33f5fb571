"""Tables as CSV and JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence

Cell = str | int | float | None

# Text that already starts with an apostrophe gets a second one, so that it reads back unchanged.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@])")


def as_text(cell: str) -> str:
    """A spreadsheet shows a cell that starts with an apostrophe, and does not run it."""
    return f"'{cell}" if cell != "-" and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """The opposite of `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def format_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]], delimiter: str = ",") -> str:
    """Numbers keep full precision; None and NaN are empty."""
    guarded: dict[str, str] = {}

    def shown(cell: Cell) -> Cell:
        if isinstance(cell, str):
            return guarded.get(cell) or guarded.setdefault(cell, as_text(cell))
        return cell if cell == cell else None

    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(shown, row) for row in rows)
    return text.getvalue()


def format_json(document: object) -> str:
    """Strict JSON: NaN becomes null."""
    return json.dumps(_finite(document), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _finite(value: object) -> object:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value
