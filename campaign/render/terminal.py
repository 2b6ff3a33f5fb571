"""Blocks for a terminal."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from campaign.render.blocks import Block, Bullets, Heading, Paragraph, Table, printable
from campaign.render.text_table import table_lines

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
    for number, (header, rule, rows) in enumerate(table_lines(table, width)):
        text = Text("\n" if number else "", overflow="fold")
        yield text.append(f"{header}\n", "bold").append(rule, "dim").append("\n".join(["", *rows]))
