"""Arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from campaign import Compat, Export, Invalid, Order

LARGEST = 10**9


class Format(StrEnum):
    """How a result is printed."""

    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
ConfigArgument = Annotated[Path, typer.Argument(metavar="CONFIG", help="The campaign's YAML file.")]
QrelsArgument = Annotated[Path, typer.Argument(metavar="QRELS", help="The judgments.")]
RunsArgument = Annotated[
    list[str], typer.Argument(metavar="RUN...", help="Run files or folders; - is standard input.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The output folder. [default: results/NAME]")
]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that exists, unless it is an input.")
]
Seed = Annotated[
    int | None, typer.Option(min=0, max=2**63 - 1, metavar="N", help="Replaces the config's seed.")
]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=1024, metavar="N", help="Threads. [default: one a core]")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the simulations on this Dask cluster.")
]
Measures = Annotated[
    list[str] | None,
    typer.Option("-m", "--measure", metavar="MEASURE", help="See `campaign measures`."),
]
Gains = Annotated[str, typer.Option("--gains", metavar="1=1,2=3", help="The gain of each grade.")]
GradeMap = Annotated[str, typer.Option("--map", metavar="-2=0", help="Replace grades.")]
Exports = Annotated[
    list[Export] | None,
    typer.Option("--export", help="Also write the charts or tables in this form. May be repeated."),
]
ByTopic = Annotated[bool, typer.Option("-q", "--by-topic", help="Print each topic too.")]
JudgedOnly = Annotated[
    bool, typer.Option("-J", "--judged-only", help="Delete unjudged documents before scoring.")
]
Threshold = Annotated[
    int,
    typer.Option(
        "-l", "--threshold", min=1, max=LARGEST, metavar="N", help="Lowest relevant grade."
    ),
]
Top = Annotated[
    int | None,
    typer.Option("-M", "--top", min=1, max=LARGEST, metavar="N", help="Keep each topic's top N."),
]
CompatOption = Annotated[
    Compat | None, typer.Option("--compat", help="Follow a version of trec_eval.")
]
InvalidOption = Annotated[
    Invalid, typer.Option("--invalid", help="What to do with a run that has errors.")
]
OrderOption = Annotated[Order, typer.Option("--order", help="The column that ranks a run.")]
TrackOption = Annotated[
    str | None, typer.Option("--track", metavar="NAME", help="Needed if several have a ledger.")
]
AllowMissing = Annotated[
    bool, typer.Option("--allow-missing", help="Go on though the corpus lacks pooled documents.")
]


def probability(value: float) -> float:
    if not 0 < value < 1:
        raise typer.BadParameter("give a number between 0 and 1.")
    return value


Alpha = Annotated[
    float, typer.Option("--alpha", callback=probability, metavar="P", help="Significance level.")
]
DrawSeed = Annotated[
    int, typer.Option("--seed", min=0, max=2**63 - 1, metavar="N", help="Fixes the random draws.")
]
