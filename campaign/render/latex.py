"""A table as LaTeX, for the booktabs package."""

from collections.abc import Sequence

from campaign.render.blocks import Table, printable

_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*"},  # unbraced, \\ would take it as an argument
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "τ": r"$\tau$",
        "≥": r"$\geq$",
        "′": r"$'$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        "–": "--",
    }
)


def to_latex(table: Table) -> str:
    columns = "l" * table.text_columns + "r" * (len(table.header) - table.text_columns)
    rows = [r"\toprule", _row(table.header), r"\midrule", *map(_row, table.rows), r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *rows, r"\end{tabular}", ""])


def _row(cells: Sequence[str]) -> str:
    return " & ".join(printable(cell).translate(_ESCAPES) for cell in cells) + r" \\"
