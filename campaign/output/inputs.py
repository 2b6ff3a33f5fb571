"""The files that a command reads, and so must never replace."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from campaign.config.loading import Config
from campaign.config.sweep import sweep_cells
from campaign.core.problems import InputError
from campaign.formats.finding import find_files
from campaign.formats.run_table import parse_run_table
from campaign.formats.source import STDIN, read_source
from campaign.formats.writing import real_path
from campaign.runtime.plugins import plugin_files
from campaign.track.spec import LEDGER_SUFFIXES, named_files


class Inputs:
    """It knows a file by any spelling or link, and by its name if it does not exist yet."""

    def __init__(self, files: Iterable[Path] = (), ledgers: Iterable[Path] = ()) -> None:
        self.ledgers = [real_path(ledger) for ledger in ledgers]
        self._ledger_files = {
            Path(f"{ledger}{suffix}") for ledger in self.ledgers for suffix in LEDGER_SUFFIXES
        }
        # In full, as a program may change its working folder before it saves.
        self.files = {
            Path("/dev/stdin") if file == STDIN else file.absolute()
            for file in (*files, *plugin_files())
        }

    @classmethod
    def of(cls, config: Config) -> Inputs:
        """All that the config names, in any track or cell, whether or not this command reads it."""
        tracks = list(config.campaign.tracks)
        if config.campaign.sweep:
            with suppress(InputError):  # a faulty sweep is reported when it is run
                tracks += [t for cell in sweep_cells(config) for t in cell.config.campaign.tracks]
        files = [config.file] if config.sha256 else []
        for written in {name for track in tracks for name in named_files(track)}:
            files.append(config.folder / config.expand(written))
        for pattern in {name for track in tracks for name in (*track.runs.files, *track.corpus)}:
            files += find_files(config.expand(pattern), config.folder)
        for table in {track.runs.table for track in tracks if track.runs.table}:
            files += _listed(config.folder / config.expand(table))
        ledgers = {track.judging.ledger for track in tracks if track.judging.ledger}
        return cls(files, [config.folder / config.expand(ledger) for ledger in ledgers])

    def with_files(self, files: Iterable[Path]) -> Inputs:
        return Inputs([*self.files, *files], self.ledgers)

    def among(self, paths: Iterable[Path]) -> list[Path]:
        """Those of `paths` that are inputs."""
        if not (paths := list(paths)):
            return []
        known = set(map(_identity, self.files | self._ledger_files))
        return [path for path in paths if _identity(path) in known]

    def is_ledger(self, path: Path) -> bool:
        """A ledger's side files count too."""
        return real_path(path) in self._ledger_files


def _listed(table: Path) -> list[Path]:
    """A faulty table lists nothing here. A command that needs it reports the fault."""
    if not os.path.isfile(table):  # noqa: PTH113 (a pipe can be read only once)
        return []
    try:
        return parse_run_table(read_source(table), table.parent).files
    except InputError:
        return []


def _identity(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:  # some network drives number every file 0
            return status.st_dev, status.st_ino
    return real_path(path)
