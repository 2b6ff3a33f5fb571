"""Results go to stdout; progress and notices go to stderr."""

import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import typer
lazy from rich.console import Console
lazy from rich.progress import Progress

from campaign import InputError, InputNotice, Problem
from campaign.cli.options import Format
from campaign.render.blocks import Block, Bullets, Table, decimal, printable
from campaign.render.notices import digest
from campaign.render.text_table import table_lines
lazy from campaign import Tabular
lazy from campaign.api.text import csv_text, json_text
lazy from campaign.render.terminal import to_terminal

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
    wide = unwrapped_in_pipes and not sys.stdout.isatty()
    console = Console(highlight=False, width=_PIPE_WIDTH if wide else None)
    with console:
        for renderable in to_terminal(blocks, console.width):
            console.print(renderable)


def show_rows(
    style: Format, header: Sequence[str], rows: Iterable[Sequence[Cell]], text_columns: int
) -> None:
    if style is Format.CSV:
        sys.stdout.write(csv_text(header, rows))
    elif style is Format.JSON:
        show_json([dict(zip(header, row, strict=True)) for row in rows])
    else:
        _show_aligned(Table(header, [[_shown(cell) for cell in row] for row in rows], text_columns))


def show_table(style: Format, table: Tabular, text_columns: int) -> None:
    show_rows(style, *table.records(), text_columns)


def show_json(document: object) -> None:
    sys.stdout.write(json_text(document))


def show_reference(style: Format, rows: Sequence[tuple[str, str, str]]) -> None:
    if style is Format.TABLE:
        items = [
            f"{names}: {text} Takes {more}." if more else f"{names}: {text}"
            for names, more, text in rows
        ]
        show_blocks([Bullets(items)])
    else:
        show_rows(style, ("names", "parameters", "definition"), rows, 3)


@contextmanager
def usage(kind: str, option: str | None = None, said: str | None = None) -> Iterator[None]:
    """A refusal of this `kind` is a mistake on the command line, which `said` may reword."""
    try:
        yield
    except InputError as error:
        problem = error.problems[0]
        if problem.kind != kind:
            raise
        message = str(problem) if said is None else said.format(remedy=problem.remedy)
        raise typer.BadParameter(message, param_hint=option) from None


@contextmanager
def working() -> Iterator[Callable[[str, int, int], None] | None]:
    """Around calls of the API: a progress bar, and once that is gone, the calls' notices."""
    caught: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as caught, _progress_bar() as progress:
            warnings.simplefilter("always", InputNotice)
            yield progress
    finally:
        for each in caught:
            if each.category is InputNotice:
                labelled("notice", str(each.message))
            else:
                warnings.showwarning(each.message, each.category, each.filename, each.lineno)


@contextmanager
def _progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """A bar for the step in hand, where someone is there to see it."""
    if not sys.stderr.isatty():
        yield None
        return
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task("Starting", total=None)
        yield lambda step, done, total: bars.update(
            task, description=step, completed=done, total=total
        )


def _show_aligned(table: Table) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    for header, rule, rows in table_lines(table, width):
        lines = typer.style(header, bold=True), typer.style(rule, dim=True), *rows, ""
        typer.echo("\n".join(lines), color=False if plain else None)


def _shown(cell: Cell) -> str:
    return decimal(cell) if cell is None or isinstance(cell, float) else str(cell)
