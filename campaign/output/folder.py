"""The output folder: which of its files are campaign's own, and replacing only those."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from campaign.core.paths import portable
from campaign.core.problems import InputError, listing, refusal
from campaign.core.signals import stopping_cleanly
from campaign.core.workers import SERIAL, Workers
from campaign.formats.tables import format_json
from campaign.formats.writing import (
    check_writable,
    encoded,
    folder_made,
    real_path,
    redirected_stream,
    reporting,
)
from campaign.output.inputs import Inputs
from campaign.output.manifest import (
    FORMAT,
    MANIFEST,
    TOOL,
    Content,
    Kind,
    content_bytes,
    content_sha256,
    file_sha256,
    kind_of,
    read_manifest,
)
from campaign.output.staging import locked, stages_in, staging

_WRITERS = {"run": "`campaign run`", "sweep": "a sweep", "generate": "`campaign generate`"}
# File browsers leave these in any folder that they have shown.
_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")


class OutputFolder:
    """A folder that a command writes whole, replacing only its own earlier files."""

    def __init__(self, path: Path, kind: Kind, config_file: Path, inputs: Inputs) -> None:
        self.path, self._given = real_path(path), path
        self.kind, self.config_file, self.inputs = kind, config_file, inputs

    def check(self) -> set[str]:
        """The files that earlier runs left. Call it before the work, so as to refuse early."""
        with reporting(self._given):
            if self.path.exists() and not self.path.is_dir():
                raise self._refusal("this is a file, not a folder")
            check_writable(self.path)
            manifests = self.manifests()
            if not manifests and self._has_strangers():
                raise self._refusal("the folder holds files that campaign did not write")
            for manifest in manifests:
                self._check_kind(manifest)
            own = self._own_files(manifests)
            self._check_inputs(own)
            return own

    def write(
        self,
        files: Mapping[str, Content],
        provenance: Mapping[str, object],
        workers: Workers = SERIAL,
    ) -> None:
        files = {portable(name): content for name, content in files.items()}
        names = {*files, MANIFEST}
        with reporting(self._given), stopping_cleanly(), folder_made(self.path), locked(self.path):
            own = self.check()
            self._check_room(names, own)
            with staging(self.path) as stage:

                def add(name: str) -> str:
                    stage.add(name, data := content_bytes(files[name]))
                    return content_sha256(data)

                hashes = workers.map("Writing files", add, list(files))
                outputs = dict(zip(files, hashes, strict=True))
                manifest = {"tool": TOOL, "format": FORMAT, **provenance, "outputs": outputs}
                stage.add(MANIFEST, encoded(format_json(manifest)))
                stage.put_in_place(stale=sorted(own - names))

    def manifests(self) -> list[dict[str, Any]]:
        """The folder's own, and those of any runs that were killed while they wrote to it."""
        if not self.path.is_dir():
            return []
        places = (self.path, *stages_in(self.path))
        return [found for place in places if (found := read_manifest(place / MANIFEST))]

    def config_of(self, manifest: Mapping[str, Any]) -> Path:
        return real_path(self.path / str(manifest.get("config_file")))

    def _has_strangers(self) -> bool:
        if not self.path.is_dir():
            return False
        stages = stages_in(self.path)
        return any(
            (path.is_symlink() or not path.is_dir())
            and path.parent not in stages
            and path.name not in _SYSTEM_FILES
            and not (self.inputs.is_ledger(path) or redirected_stream(path))
            for path in self.path.rglob("*")
        )

    def _check_kind(self, manifest: Mapping[str, Any]) -> None:
        kind = kind_of(manifest["outputs"])
        # A config that has gained or lost its `sweep` is only being run again.
        same_config = self.config_of(manifest) == real_path(self.config_file)
        if kind != self.kind and ("generate" in (kind, self.kind) or not same_config):
            raise self._refusal(
                f"the folder holds what {_WRITERS[kind]} wrote, which would be lost"
            )

    def _own_files(self, manifests: Collection[Mapping[str, Any]]) -> set[str]:
        listed = {name for manifest in manifests for name in manifest["outputs"]}
        present = sorted(name for name in listed if self._is_plain_file(name))
        if edited := [
            name
            for name in present
            if file_sha256(self.path / name) not in [m["outputs"].get(name, "") for m in manifests]
        ]:
            raise self._refusal(f"{listing(edited)} changed after it was written")
        if self._is_plain_file(MANIFEST) and read_manifest(self.path / MANIFEST):
            present.append(MANIFEST)
        return set(present)

    def _is_plain_file(self, name: str) -> bool:
        """Inside the folder, and reached through no link: campaign makes none."""
        path = self.path / name
        is_file = os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return is_file and real_path(path) == path and path.is_relative_to(self.path)

    def _check_inputs(self, names: Collection[str]) -> None:
        if used := self.inputs.among(self.path / name for name in sorted(names)):
            name = used[0].relative_to(self.path).as_posix()
            raise self._refusal(f"the output would replace the input {name}")

    def _check_room(self, names: Collection[str], own: Collection[str]) -> None:
        """Nothing of anyone else's lies where a file, or a folder above one, is to go."""
        new = sorted(set(names).difference(own))
        self._check_inputs(new)
        folders = sorted({each.as_posix() for name in new for each in Path(name).parents[:-1]})
        for name in folders:
            if (self.path / name).is_symlink():
                raise self._refusal(f"the link {name} would take the output out of the folder")
        # Where case is ignored, a file of an earlier run may answer to a new name.
        folded = {name.casefold(): self.path / name for name in own}

        def is_taken(name: str) -> bool:
            path, earlier = self.path / name, folded.get(name.casefold())
            return path.is_symlink() or (path.exists() and not (earlier and earlier.samefile(path)))

        needed = [*(name for name in folders if not (self.path / name).is_dir()), *new]
        if clashes := list(filter(is_taken, needed)):
            raise self._refusal(f"the output would replace your {listing(clashes)}")

    def _refusal(self, cause: str) -> InputError:
        remedy = "Nothing was changed. Choose another `--out`."
        return refusal("output", cause, remedy, str(self._given))
