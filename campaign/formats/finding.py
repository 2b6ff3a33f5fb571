"""The files that a path, a folder or a pattern stands for."""

import glob
import os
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
    if not path.is_dir():
        return [path]
    inside = (file for file in path.rglob("*") if file.is_file())
    return sorted(file for file in inside if not any(map(_hidden, file.relative_to(path).parts)))


def _hidden(name: str) -> bool:
    return name.startswith(".") or name in ("Thumbs.db", "desktop.ini", "__MACOSX")
