"""Putting a set of files into a folder, so that a failure or a kill does no harm.

The files are first written to a scratch folder inside it, the *stage*. Each is then renamed into
place, the manifest last. If the process is killed between two renames, the manifest that is still
on the stage tells the next run which of the files are its own.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from campaign.core.signals import stopping_cleanly, uninterrupted
from campaign.formats.writing import SCRATCH_PATTERN, scratch_in, write_replacement
from campaign.output.manifest import MANIFEST


class Stage:
    """New files that wait in a hidden folder until all of them can be put in place."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.path = folder, scratch_in(folder)
        self._staged: dict[str, Path] = {}
        self.is_needed = False
        """The folder holds a mix of old and new files, which only the stage accounts for."""

    def add(self, name: str, data: bytes) -> None:
        staged = self.path / (MANIFEST if name == MANIFEST else scratch_in(Path()))
        write_replacement(staged, data, self._folder / name)
        self._staged[name] = staged

    def put_in_place(self, stale: Sequence[str]) -> None:
        """If a file cannot be replaced, as when Excel has it open, the old ones are put back."""
        # Stale files go first: where case is ignored, one may have the name of a new file.
        names = [*stale, *sorted(self._staged.keys() - {MANIFEST}), MANIFEST]
        begun: dict[str, Path | None] = {}
        with uninterrupted():
            self.is_needed = True
            try:
                for name in names:
                    path = self._folder / name
                    begun[name] = self._kept(path)
                    if name in self._staged:
                        path.parent.mkdir(parents=True, exist_ok=True)
                        self._staged[name].replace(path)
                    else:
                        path.unlink(missing_ok=True)
            except BaseException:
                for name, old in reversed(begun.items()):
                    self._put_back(name, old)
                self.is_needed = False
                self._remove_empty_folders(names)
                raise
            self.is_needed = False
            self._remove_empty_folders(stale)
            for stage in stages_in(self._folder):
                shutil.rmtree(stage, ignore_errors=True)

    def _kept(self, path: Path) -> Path | None:
        """A second name for the file at `path`, if there is one."""
        if not path.exists():
            return None
        kept = scratch_in(self.path)
        try:
            kept.hardlink_to(path)
        except OSError:  # some file systems have no hard links
            shutil.copy2(path, kept)
        return kept

    def _put_back(self, name: str, old: Path | None) -> None:
        path = self._folder / name
        if self._staged.get(name, path).exists():  # this is the step that failed
            return
        if old:
            old.replace(path)
        else:
            path.unlink(missing_ok=True)

    def _remove_empty_folders(self, names: Sequence[str]) -> None:
        inner = {parent for name in names for parent in Path(name).parents[:-1]}
        for each in sorted(inner, reverse=True):
            with suppress(OSError):
                (self._folder / each).rmdir()


@contextmanager
def staging(folder: Path) -> Iterator[Stage]:
    stage = Stage(folder)
    with stopping_cleanly():
        try:
            stage.path.mkdir()
            yield stage
        finally:
            if not stage.is_needed:
                with uninterrupted():
                    shutil.rmtree(stage.path, ignore_errors=True)


def stages_in(folder: Path) -> list[Path]:
    """Any that is not in use was left by a run that was killed."""
    named = (path for path in folder.iterdir() if re.fullmatch(SCRATCH_PATTERN, path.name))
    return [path for path in named if path.is_dir() and not path.is_symlink()]


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Two runs into one folder take turns, where the system can lock a folder."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network drives have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
