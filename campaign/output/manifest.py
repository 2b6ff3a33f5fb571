"""An output folder's manifest, and the hashes by which it knows its files."""

import hashlib
import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Literal

from campaign.formats.writing import encoded

FORMAT = 1
MANIFEST = "manifest.json"
TOOL = "campaign"

Content = str | bytes | Callable[[], bytes]
"""A large file is given as a function, so that only the one being written is held."""
Kind = Literal["run", "sweep", "generate"]


def read_manifest(path: Path) -> dict[str, Any] | None:
    """None unless campaign wrote it."""
    try:
        manifest = json.loads(path.read_bytes()) if path.is_file() else {}
        if manifest["tool"] == TOOL and isinstance(manifest["outputs"], dict):
            return dict(manifest)
    except OSError, ValueError, KeyError, TypeError, RecursionError:
        pass
    return None


def kind_of(outputs: Collection[str]) -> Kind:
    """What wrote the files of these names."""
    if "campaign.yaml" in outputs:
        return "generate"
    return "sweep" if "sweep.csv" in outputs else "run"


def content_bytes(content: Content) -> bytes:
    return content() if callable(content) else encoded(content)


def content_sha256(content: Content) -> str:
    return hashlib.sha256(content_bytes(content)).hexdigest()


def file_sha256(path: Path) -> str | None:
    """None for what cannot be read."""
    try:
        if not path.is_file():  # a pipe or a device might never end
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError, ValueError:
        return None
