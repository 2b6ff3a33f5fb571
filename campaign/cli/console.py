"""Results go to stdout; progress and notices go to stderr."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import typer

from campaign.cli.options import Format
from campaign.core.problems import Problem
from campaign.render.blocks import Block, Bullets, Table, decimal, printable
from campaign.render.notices import digest
from campaign.render.text_table import table_lines

Cell = str | int | float | None

_COLOURS = {"error": "red", "notice": "yellow", "note": "blue"}
_PIPE_WIDTH = 10_000


def labelled(severity: str, text: str, *, err: bool = True) -> None:
    label = severity if os.environ.get("NO_COLOR") else typer.style(severity, _COLOURS[severity])
    typer.echo(f"{label}: {printable(text)}", err=err)


def show_problems(problems: Iterable[Problem], *, err: bool = True) -> None:
    for problem in problems:
        labelled(problem.severity, str(problem), err=err)


def show_notices(notices: Iterable[Problem]) -> None:
    for line in digest(notices):
        labelled("notice", line)


def show_blocks(blocks: Iterable[Block], *, unwrapped_in_pipes: bool = False) -> None:
    from rich.console import Console

    from campaign.render.terminal import to_terminal

    wide = unwrapped_in_pipes and not sys.stdout.isatty()
    console = Console(highlight=False, width=_PIPE_WIDTH if wide else None)
    with console:
        for renderable in to_terminal(blocks, console.width):
            console.print(renderable)


def show_rows(
    style: Format, header: Sequence[str], rows: Iterable[Sequence[Cell]], text_columns: int
) -> None:
    from campaign.formats.tables import format_csv, format_json

    if style is Format.CSV:
        sys.stdout.write(format_csv(header, rows))
    elif style is Format.JSON:
        sys.stdout.write(format_json([dict(zip(header, row, strict=True)) for row in rows]))
    else:
        _show_table(Table(header, [[_shown(cell) for cell in row] for row in rows], text_columns))


def show_reference(style: Format, rows: Sequence[tuple[str, str, str]]) -> None:
    if style is Format.TABLE:
        items = [f"{names}: {text}" + f" Takes {more}." * bool(more) for names, more, text in rows]
        show_blocks([Bullets(items)])
    else:
        show_rows(style, ("names", "parameters", "definition"), rows, 3)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None] | None]:
    """A bar for the step in hand, where someone is there to see it."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task("Starting", total=None)
        yield lambda step, done, total: bars.update(
            task, description=step, completed=done, total=total
        )


def _show_table(table: Table) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    for header, rule, rows in table_lines(table, width):
        lines = typer.style(header, bold=True), typer.style(rule, dim=True), *rows, ""
        typer.echo("\n".join(lines), color=False if plain else None)


def _shown(cell: Cell) -> str:
    return decimal(cell) if cell is None or isinstance(cell, float) else str(cell)
