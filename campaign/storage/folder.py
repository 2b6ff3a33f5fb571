"""Writing output whole or not at all, and never over anything that someone else wrote."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from campaign.core.problems import InputError, listing, refusal
from campaign.formats.tables import format_json

FORMAT = 1
MANIFEST = "manifest.json"
_TOOL = "campaign"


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
        hashes = _recorded_hashes(folder)
        present = [name for name in _contents(folder) if name in hashes]
        if edited := [n for n in present if _sha256((folder / n).read_bytes()) != hashes[n]]:
            raise _refusal(folder, f"{listing(edited)} changed after it was written")
        return {MANIFEST, *present}


def write_folder(
    folder: Path,
    texts: Mapping[str, str],
    provenance: Mapping[str, object],
    inputs: Collection[Path] = (),
) -> None:
    """Files that the user added to an earlier output folder stay in it."""
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    outputs = {name: _sha256(data) for name, data in files.items()}
    manifest = {"tool": _TOOL, "format": FORMAT, **provenance, "outputs": outputs}
    files[MANIFEST] = format_json(manifest).encode(errors="replace")
    old, target = replaceable_files(folder), folder.resolve()
    if used := sorted({target / name for name in old} & {path.resolve() for path in inputs}):
        raise _refusal(folder, f"the output would replace the input {used[0].name}")
    added = [name for name in _contents(target) if name not in old]
    if clashes := [name for name in added if name in files]:
        raise _refusal(folder, f"the output would replace your {listing(clashes)}")
    with _reporting(folder), _staging(target) as stage:
        for name, data in files.items():
            (stage / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / "new" / name).write_bytes(data)
        for name in added:
            (stage / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(target / name, stage / "new" / name, follow_symlinks=False)
        try:
            if target.exists():
                shutil.copymode(target, stage / "new")
                target.rename(stage / "old")
            (stage / "new").rename(target)
        finally:
            if (stage / "old").exists() and not target.exists():
                (stage / "old").rename(target)


def write_file(path: Path, text: str) -> None:
    with _reporting(path):
        if path.exists() and not path.is_file():  # a pipe or a device cannot be swapped
            path.write_text(text, encoding="utf-8")
            return
        with _staging(path.resolve()) as stage:
            (stage / "new").write_bytes(text.encode())
            (stage / "new").replace(path.resolve())


def _recorded_hashes(folder: Path) -> dict[str, str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["tool"] == _TOOL:
            return dict(manifest["outputs"])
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


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
