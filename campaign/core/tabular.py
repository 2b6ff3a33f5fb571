"""Results as data frames, and as a notebook shows them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any

from campaign.core.problems import refusal

_SHOWN_ROWS = 20
_NOTEBOOK_TABLE = (
    "<table><tr>{% for name in header %}<th>{{ name }}</th>{% endfor %}</tr>"
    "{% for row in rows[:shown] %}"
    "<tr>{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>"
    "{% endfor %}</table>"
    "{% if rows[shown:] %}<p>… and more rows: see <code>to_pandas()</code>.</p>{% endif %}"
)

Row = Sequence[Any]


class Tabular:
    """A result that can be had as a dict, a data frame or a notebook's table."""

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        """The names of the columns, and the rows."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, list[Any]]:
        header, rows = self.records()
        columns = list(zip(*rows, strict=True)) or [()] * len(header)
        return {name: list(column) for name, column in zip(header, columns, strict=True)}

    def to_pandas(self) -> Any:
        return _library("pandas").DataFrame(self.to_dict())

    def to_polars(self) -> Any:
        return _library("polars").DataFrame(self.to_dict(), strict=False)

    def _repr_html_(self) -> str:
        from jinja2 import Template  # here, so that only a notebook waits for it

        header, rows = self.records()
        first = [list(map(_text, row)) for row in islice(rows, _SHOWN_ROWS + 1)]
        template: Template = Template(_NOTEBOOK_TABLE, autoescape=True)
        return template.render(header=header, rows=first, shown=_SHOWN_ROWS)


@dataclass(frozen=True)
class DataTable(Tabular):
    """A header and its rows."""

    header: Sequence[str]
    rows: Sequence[Row]

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return self.header, self.rows


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError:
        remedy = f"Run `pip install {name}`, or use `to_dict()`."
        raise refusal("extra", f"{name} is not installed", remedy) from None


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.4f}"
    return "" if cell is None else str(cell)
