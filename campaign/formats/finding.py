"""The files that a path, a folder or a pattern stands for."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path


def find_files(pattern: str, folder: Path = Path()) -> list[Path]:
    """In order of name. Folders are searched to any depth, and hidden files are left out."""
    literal = folder / pattern
    if os.path.lexists(literal):
        matches = [literal]
    else:  # Path.glob would take hidden files, and refuses absolute patterns
        found = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
        matches = [folder / name for name in sorted(found)]
    return list(dict.fromkeys(file for match in matches for file in _files_in(match)))


def _files_in(path: Path) -> list[Path]:
    return sorted(_below(path, frozenset())) if path.is_dir() else [path]


def _below(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Links are followed, unless they lead back up. A broken one is kept, to be reported."""
    if (real := folder.resolve()) in above:
        return
    for path in folder.iterdir():
        if _hidden(path.name):
            continue
        if path.is_dir():
            yield from _below(path, above | {real})
        elif path.is_file() or not path.exists():
            yield path


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("Thumbs.db", "desktop.ini", "__MACOSX")
