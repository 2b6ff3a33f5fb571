"""A first config for the files in a folder."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from campaign.api import arguments
from campaign.api.data import AnyPath
from campaign.core.problems import Problem, refusal
from campaign.core.tabular import Row, Tabular
from campaign.core.workers import Progress, Workers
from campaign.formats.writing import write_file
from campaign.submissions.inventory import Found, Role, inventory
from campaign.submissions.scaffold import TABLE, scaffold


@dataclass(frozen=True)
class Initialised(Tabular):
    """What `init` wrote, with a row for each file that it found."""

    config: Path
    table: Path | None
    """None if the folder had a run table."""
    found: list[Found]
    errors: list[Problem]
    """The faults of the files that the config names."""

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return ("file", "role", "reason"), (
            (str(each.path), each.role, each.reason if each.role == "unused" else None)
            for each in self.found
        )


def init(
    folder: AnyPath = ".",
    *,
    qrels: AnyPath | None = None,
    topics: AnyPath | None = None,
    table: AnyPath | None = None,
    progress: Progress | None = None,
) -> Initialised:
    """Write campaign.yaml and a run table. The keywords choose, where several files could serve."""
    home = arguments.path("folder", folder)
    if not home.is_dir():
        raise refusal("no-file", "there is no such folder", "Check the path.", str(home))
    config = home / "campaign.yaml"
    _refuse_to_replace(config)
    given: dict[Role, AnyPath | None] = {"qrels": qrels, "topics": topics, "table": table}
    chosen = {role: _in(home, arguments.path(role, path)) for role, path in given.items() if path}
    found = inventory(home, chosen, Workers(None, progress))
    made = scaffold(home, found)
    if made.table:
        _refuse_to_replace(home / TABLE)
        write_file(home / TABLE, made.table)
    write_file(config, made.config)
    return Initialised(config, home / TABLE if made.table else None, found, made.errors)


def _in(folder: Path, path: Path) -> Path:
    return path if path.exists() or not (folder / path).exists() else folder / path


def _refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise refusal("output", "the file exists", "Rename or delete it first.", str(path))
