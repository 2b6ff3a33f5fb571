"""Blocks for a terminal."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from campaign.report.blocks import Block, Bullets, Heading, Paragraph, Table, printable

_STYLES = {1: "bold underline", 2: "bold magenta", 3: "bold cyan", 4: "bold"}


def to_terminal(blocks: Iterable[Block], width: int) -> Iterator[RenderableType]:
    for block in blocks:
        if isinstance(block, Heading):
            yield Text(printable(block.text), _STYLES[block.level])
            if block.level > 2:
                continue
        elif isinstance(block, Paragraph):
            yield Text(printable(block.text))
        elif isinstance(block, Bullets):
            grid = RichTable.grid(padding=(0, 1))
            grid.add_column()
            grid.add_column(overflow="fold")
            for item in block.items:
                grid.add_row("•", Text(printable(item)))
            yield grid
        else:
            yield from _table(block, width)
        yield Text()


def _table(table: Table, width: int) -> Iterator[Text]:
    """Laid out here: rich would cut digits to fit, and is slow on thousands of rows.

    Columns that do not fit go on in a second table, which repeats the names.
    """
    lines = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    names = list(range(table.text_columns))
    parts: list[list[int]] = [[]]
    for column in range(table.text_columns, len(widths)):
        if parts[-1] and sum(widths[at] + 2 for at in (*names, *parts[-1], column)) - 2 > width:
            parts.append([])
        parts[-1].append(column)
    for number, part in enumerate(parts):
        header, *rows = (
            "  ".join(_padded(line[at], widths[at], at in names) for at in (*names, *part)).rstrip()
            for line in lines
        )
        rule = "─" * min(width, sum(widths[at] + 2 for at in (*names, *part)) - 2)
        text = Text("\n" * bool(number), overflow="fold")
        yield text.append(f"{header}\n", "bold").append(rule, "dim").append("\n".join(["", *rows]))


def _padded(cell: str, width: int, left: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return cell + padding if left else padding + cell
