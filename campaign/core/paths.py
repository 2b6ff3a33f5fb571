"""Paths as text that works on every system."""

import os
import re
from pathlib import Path

_DEVICE = re.compile(r"(?i)(?<![^/])(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?= *(?:[./]|$))")


def relative_path(path: Path | str, start: Path) -> str:
    """With `/` between folders. No relative path joins two Windows drives, so there it is whole."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return Path(os.path.abspath(path)).as_posix()  # noqa: PTH100 (links stay as written)


def portable(name: str) -> str:
    """Windows takes `aux`, `con.html` and the like for devices, so such a name gains an `@`.

    No track, group or run has an `@` in its file's name, so the result is never another's name.
    """
    return _DEVICE.sub(r"\g<0>@", name)
