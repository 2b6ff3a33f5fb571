"""A table as aligned lines. rich would cut digits to fit, and is slow on thousands of rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaign.render.blocks import Table, printable


class Lines(NamedTuple):
    """The columns of a table that fit the width together, as lines of text."""

    header: str
    rule: str
    rows: list[str]


def table_lines(table: Table, width: int) -> Iterator[Lines]:
    """Columns that do not fit go on in a further part, which repeats the names."""
    names = list(range(table.text_columns))
    cells = zip(table.header, *table.rows, strict=True)
    widths, columns = zip(*(_aligned(c, at in names) for at, c in enumerate(cells)), strict=True)

    def span(part: Sequence[int]) -> int:
        return int(sum(widths[at] + 2 for at in (*names, *part)) - 2)

    parts: list[list[int]] = [[]]
    for column in range(table.text_columns, len(widths)):
        if parts[-1] and span([*parts[-1], column]) > width:
            parts.append([])
        parts[-1].append(column)
    for part in parts:
        lines = zip(*(columns[at] for at in (*names, *part)), strict=True)
        header, *rows = ("  ".join(line).rstrip() for line in lines)
        yield Lines(header, "─" * min(width, span(part)), rows)


def _aligned(cells: Sequence[str], left: bool) -> tuple[int, list[str]]:
    cells = list(map(printable, cells))
    sizes = [len(cell) if cell.isascii() else _wide_length(cell) for cell in cells]
    width, pad = max(sizes), str.ljust if left else str.rjust
    return width, [pad(c, width + len(c) - size) for c, size in zip(cells, sizes, strict=True)]


def _wide_length(cell: str) -> int:
    from rich.cells import cell_len  # imported late: rich loads slower than one run is scored

    return cell_len(cell)
