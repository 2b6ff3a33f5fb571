import os
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from campaign.cli.console import progress_bars, show_problems
from campaign.core.problems import counted, listing, refusal
from campaign.render.blocks import printable

if TYPE_CHECKING:
    from campaign.submissions.inventory import Found, Role

Choice = Annotated[Path | None, typer.Option(metavar="FILE", help="Which, if there are several.")]


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where the files are.")] = Path(),
    qrels: Choice = None,
    topics: Choice = None,
    table: Choice = None,
) -> None:
    """Write campaign.yaml and a run table for the files in a folder."""
    from campaign.core.workers import Workers
    from campaign.output.folder import write_file
    from campaign.submissions.inventory import inventory
    from campaign.submissions.scaffold import TABLE, scaffold

    config = folder / "campaign.yaml"
    if not folder.is_dir():
        raise refusal("no-file", "there is no such folder", "Check the path.", str(folder))
    _refuse_to_replace(config)
    options: dict[Role, Path | None] = {"qrels": qrels, "topics": topics, "table": table}
    chosen = {role: _in(folder, path) for role, path in options.items() if path}
    with progress_bars() as progress:
        found = inventory(folder, chosen, Workers(None, progress))
    made = scaffold(folder, found)
    if made.table:
        _refuse_to_replace(folder / TABLE)
        write_file(folder / TABLE, made.table)
    write_file(config, made.config)
    _account_for(found)
    show_problems(made.errors)
    if made.table:
        advice = "Its groups are guessed from the files' names: correct them"
        typer.echo(printable(f"Wrote {folder / TABLE}. {advice}, and mark the pooled runs."))
    command = "run" if any(each.role == "qrels" for each in found) else "plan"
    command = "check" if made.errors else command
    typer.echo(printable(f"Wrote {config}. Read it, then: campaign {command} {config}"))


def _in(folder: Path, path: Path) -> Path:
    return path if path.exists() or not (folder / path).exists() else folder / path


def _refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise refusal("output", "the file exists", "Rename or delete it first.", str(path))


def _account_for(found: list[Found]) -> None:
    files = defaultdict(list)
    for each in found:
        role = f"not used, as {each.reason}" if each.role == "unused" else each.role
        files[role].append(each.path)
    runs = files.pop("run")
    typer.echo(printable(f"{counted(len(runs), 'run')}: {listing(runs)}"))
    for role, paths in sorted(files.items(), key=lambda item: item[0].startswith("not")):
        typer.echo(printable(f"{role}: {listing(paths, 20)}"))
