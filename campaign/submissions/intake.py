"""The run files to read, and what comes of reading each."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from campaign.core.problems import (
    InputError,
    Problem,
    raise_errors,
)
from campaign.core.runs import Run, RunMetadata, RunSet
from campaign.formats.run_table import RunTable
from campaign.formats.runs import RunRules


@dataclass(frozen=True)
class Intake:
    """Which files to read, and what to hold them against."""

    files: Sequence[Path]
    rules: RunRules = field(default_factory=RunRules)
    table: RunTable | None = None
    topics: tuple[str, ...] | None = None
    """None compares the runs with each other."""
    excluded: tuple[str, ...] = ()
    hashed: bool = False
    with_notes: bool = False


@dataclass(eq=False)
class Submission[Kept]:
    """One run file: its problems, and what was kept of it."""

    path: Path
    problems: list[Problem] = field(default_factory=list)
    metadata: RunMetadata = field(default_factory=lambda: RunMetadata(""))
    kept: Kept | None = None
    """None for a run that is not used."""
    tag: str | None = None
    topics: tuple[str, ...] = ()
    """Kept only to compare the runs with each other."""
    sha256: str = ""
    fingerprint: tuple[object, ...] = ()


@dataclass(frozen=True)
class Submissions[Kept]:
    """All the run files that were read, and all their problems."""

    all: list[Submission[Kept]]
    problems: list[Problem]

    def accepted(self) -> list[tuple[Submission[Kept], Kept]]:
        raise_errors(self.problems)
        used = [(each, each.kept) for each in self.all if each.kept is not None]
        if not used:
            raise InputError(*self.problems, Problem("no-runs", "no run is left", "Mend one."))
        return used

    def run_set(self: Submissions[Run]) -> RunSet:
        return RunSet.of([(each.metadata, run) for each, run in self.accepted()])


def identity(path: Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100 (links to one file stay separate runs)
