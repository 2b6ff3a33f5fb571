from pathlib import Path
from typing import Annotated

import typer

from campaign.cli.console import Cell, show_notices, show_rows
from campaign.cli.options import Format, FormatOption, Threshold


def agreement(
    files: Annotated[list[Path], typer.Argument(metavar="QRELS...", help="One file an assessor.")],
    matrix: Annotated[
        bool, typer.Option("--matrix", help="Print how the second file grades the first's grades.")
    ] = False,
    threshold: Threshold = 1,
    style: FormatOption = Format.TABLE,
) -> None:
    """Measure how far qrels files agree."""
    from campaign.evaluation.agreement import compare_qrels, fitted_confusion
    from campaign.formats.source import read_source

    if len(files) < 2 or (matrix and len(files) > 2):
        raise typer.BadParameter("give two qrels files, or without --matrix two or more.")
    sources = [read_source(file) for file in files]
    if matrix:
        confusion, notices = fitted_confusion(*sources)
        show_notices(notices)
        header = ["grade", *map(str, range(len(confusion)))]
        show_rows(style, header, ([grade, *row] for grade, row in enumerate(confusion.tolist())), 1)
        return
    found = compare_qrels(sources, threshold)
    figures = "kappa", "binary_kappa", "overlap"
    rows: list[list[Cell]] = [
        [
            str(files[p.first]),
            str(files[p.second]),
            p.shared,
            *(getattr(p, f) for f in figures),
            None,
        ]
        for p in found.pairs
    ]
    rows.append(["all", "all", found.shared, *map(found.mean, figures), found.alpha])
    show_rows(style, ("first", "second", "pairs", *figures, "alpha"), rows, 2)
