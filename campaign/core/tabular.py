"""Results as data frames, and as a notebook shows them."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any

from campaign.core.problems import refusal

_SHOWN_ROWS = 20

Row = Sequence[Any]


class Tabular:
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
        header, rows = self.records()
        shown = list(islice(rows, _SHOWN_ROWS + 1))
        lines = [_line("th", header), *(_line("td", row) for row in shown[:_SHOWN_ROWS])]
        table = f"<table>{''.join(lines)}</table>"
        if len(shown) > _SHOWN_ROWS:
            return f"{table}<p>… and more rows: see <code>to_pandas()</code>.</p>"
        return table


@dataclass(frozen=True)
class DataTable(Tabular):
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


def _line(tag: str, cells: Row) -> str:
    texts = (f"{c:.4f}" if isinstance(c, float) else "" if c is None else str(c) for c in cells)
    return f"<tr>{''.join(f'<{tag}>{html.escape(text)}</{tag}>' for text in texts)}</tr>"
