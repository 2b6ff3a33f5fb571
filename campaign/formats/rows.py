"""The records of a run or of qrels as columns of text, wherever they came from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from campaign.core.arrays import Ints, Mask
from campaign.core.problems import Problem, Severity
from campaign.core.strings import Strings


@dataclass(frozen=True, eq=False)
class Rows:
    """Some columns of every data line. Where a line is too short, its last field repeats."""

    file: str
    line: Ints | None
    """None for a format without a line for each record."""
    width: Ints
    columns: Mapping[str, Strings]

    def __len__(self) -> int:
        return len(self.width)

    def __getitem__(self, name: str) -> Strings:
        return self.columns[name]

    def where(self, keep: Mask) -> Self:
        if keep.all():
            return self
        rows = np.flatnonzero(keep)
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        line = None if self.line is None else self.line[rows]
        return type(self)(self.file, line, self.width[rows], columns)

    def with_numeric_ids(self) -> Self:
        return replace(self, columns={**self.columns, "doc": self["doc"].unpadded()})

    def problem(
        self, rows: Ints, kind: str, cause: str, remedy: str, severity: Severity = "error"
    ) -> Problem:
        lines = () if self.line is None else np.sort(self.line[rows]).tolist()
        return Problem(kind, cause, remedy, self.file, lines, severity)

    def both(self, first: int, second: int) -> str:
        """Words that name the lines of two rows."""
        if self.line is None:
            return ""
        low, high = sorted((self.line[first], self.line[second]))
        return f", on line {low} and line {high}"
