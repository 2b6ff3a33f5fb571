"""The finished cells of a sweep, kept beside its output folder until the sweep is whole."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from campaign.pipeline.sweep import CellResult
from campaign.storage.folder import write_file


class FolderShelf:
    def __init__(self, out: Path) -> None:
        target = out.resolve()
        self._folder = target.with_name(f".{target.name}.cells")
        self._hashes: dict[str, str] = {}

    def get(self, key: str) -> CellResult | None:
        """None too if a file that the cell read has changed."""
        try:
            result = CellResult(**json.loads((self._folder / f"{key}.cell").read_bytes()))
            fresh = all(self._hash(path) == sha for path, sha in result.input_hashes.items())
        except (OSError, ValueError, TypeError):
            return None
        return result if fresh else None

    def put(self, key: str, result: CellResult) -> None:
        write_file(self._folder / f"{key}.cell", json.dumps(vars(result)))

    def clear(self) -> None:
        for cell in self._folder.glob("*.cell"):
            cell.unlink()
        with suppress(OSError):
            self._folder.rmdir()

    def _hash(self, path: str) -> str:
        if path not in self._hashes:
            with Path(path).open("rb") as file:
                self._hashes[path] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._hashes[path]
