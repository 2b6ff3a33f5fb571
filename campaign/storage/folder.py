"""Writing output whole or not at all, and never over anything that someone else wrote."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from campaign.core.problems import InputError, listing, refusal
from campaign.core.workers import SERIAL, Workers
from campaign.formats.tables import format_json

FORMAT = 1
MANIFEST = "manifest.json"
_TOOL = "campaign"

Content = str | bytes | Callable[[], bytes]
"""A large file is given as a function, so that only the one being written is held."""


def replaceable_files(folder: Path) -> set[str]:
    """The files that an earlier run left in `folder`. Refuses a folder that is not such output."""
    with _reporting(folder):
        if not folder.exists():
            return set()
        if not folder.is_dir():
            raise _refusal(folder, "this is a file, not a folder")
        if Path.cwd().is_relative_to(folder.resolve()):
            raise _refusal(folder, "the output would replace the folder that you are in")
        if not any(folder.iterdir()):
            return set()
        hashes = _manifest(folder)["outputs"]
        present = [name for name in _contents(folder) if name in hashes]
        if edited := [n for n in present if file_sha256(folder / n) != hashes[n]]:
            raise _refusal(folder, f"{listing(edited)} changed after it was written")
        return {MANIFEST, *present}


def write_folder(
    folder: Path,
    files: Mapping[str, Content],
    provenance: Mapping[str, object],
    inputs: Collection[Path] = (),
    workers: Workers = SERIAL,
) -> None:
    """Files that the user added to an earlier output folder stay in it."""
    old, target = replaceable_files(folder), folder.resolve()
    if used := sorted({target / name for name in old} & {path.resolve() for path in inputs}):
        raise _refusal(folder, f"the output would replace the input {used[0].name}")
    if clashes := sorted({*files, MANIFEST}.intersection(_contents(target)) - old):
        raise _refusal(folder, f"the output would replace your {listing(clashes)}")
    with _reporting(folder), _staging(target) as stage:
        if target.exists():
            _copy_additions(target, stage / "new", old)

        def put(name: str, content: Content) -> str:
            if not (path := stage / "new" / name).resolve().is_relative_to(stage):
                raise _refusal(folder, f"a link would take {name} out of the folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data := _encoded(content))
            return content_sha256(data)

        hashes = workers.map("Writing files", lambda file: put(*file), list(files.items()))
        outputs = dict(zip(files, hashes, strict=True))
        manifest = {"tool": _TOOL, "format": FORMAT, **provenance, "outputs": outputs}
        put(MANIFEST, format_json(manifest))
        try:
            if target.exists():
                target.rename(stage / "old")
            (stage / "new").rename(target)
        finally:
            if (stage / "old").exists() and not target.exists():
                (stage / "old").rename(target)


def write_file(path: Path, text: str | bytes) -> None:
    with _reporting(path):
        if path.exists() and not path.is_file():  # a pipe or a device cannot be swapped
            path.write_bytes(_encoded(text))
            return
        with _staging(path.resolve()) as stage:
            (stage / "new").write_bytes(_encoded(text))
            (stage / "new").replace(path.resolve())


def written_for(folder: Path) -> Path | None:
    """The config whose output is in `folder`."""
    if not replaceable_files(folder):
        return None
    return (folder.resolve() / str(_manifest(folder).get("config_file"))).resolve()


def content_sha256(content: Content) -> str:
    return hashlib.sha256(_encoded(content)).hexdigest()


def file_sha256(path: Path) -> str | None:
    """None for what cannot be read."""
    try:
        if not path.is_file():  # a pipe or a device might never end
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return None


def _copy_additions(old: Path, new: Path, ours: Collection[str]) -> None:
    def own(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name).relative_to(old).as_posix() in ours]

    shutil.copytree(old, new, symlinks=True, ignore=own)
    for folder in sorted({(new / name).parent for name in ours} - {new}, reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["tool"] == _TOOL and isinstance(manifest["outputs"], dict):
            return dict(manifest)
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        pass
    raise _refusal(folder, "the folder holds files that campaign did not write")


def _contents(folder: Path) -> list[str]:
    entries = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in entries)


@contextmanager
def _staging(target: Path) -> Iterator[Path]:
    """A scratch folder beside `target`, so that a rename puts the result in place."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".campaign-", dir=target.parent) as stage:
        yield Path(stage)


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot be written: {error.strerror or error}"
        raise refusal("output", cause, "Choose another place.", os.fspath(path)) from None


def _refusal(folder: Path, cause: str) -> InputError:
    return refusal("output", cause, "Nothing was changed. Choose another `--out`.", str(folder))


def _encoded(content: Content) -> bytes:
    if isinstance(content, str):
        return content.encode(errors="replace")
    return content if isinstance(content, bytes) else content()
