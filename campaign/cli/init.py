from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign.cli.console import show_problems, working
from campaign.render.blocks import printable
from campaign.render.words import counted, listing

Choice = Annotated[Path | None, typer.Option(metavar="FILE", help="Which, if there are several.")]


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where the files are.")] = Path(),
    qrels: Choice = None,
    topics: Choice = None,
    table: Choice = None,
) -> None:
    """Write campaign.yaml and a run table for the files in a folder."""
    with working() as progress:
        made = campaign.init(folder, qrels=qrels, topics=topics, table=table, progress=progress)
    _list_files(made)
    show_problems(made.errors)
    if made.table:
        advice = "Its groups are guessed from the files' names: correct them"
        typer.echo(printable(f"Wrote {made.table}. {advice}, and mark the pooled runs."))
    command = "run" if any(each.role == "qrels" for each in made.found) else "plan"
    command = "check" if made.errors else command
    typer.echo(printable(f"Wrote {made.config}. Read it, then: campaign {command} {made.config}"))


def _list_files(made: campaign.Initialised) -> None:
    files = defaultdict(list)
    for each in made.found:
        role = f"not used, as {each.reason}" if each.role == "unused" else each.role
        files[role].append(each.path)
    runs = files.pop("run")
    typer.echo(printable(f"{counted(len(runs), 'run')}: {listing(runs)}"))
    for role, paths in sorted(files.items(), key=lambda item: item[0].startswith("not")):
        typer.echo(printable(f"{role}: {listing(paths, 20)}"))
