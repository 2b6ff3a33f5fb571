"""A sweep on disk."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from campaign.formats.tables import format_csv
from campaign.pipeline.sweep import CellResult, SweepResult
from campaign.report.markdown import to_markdown
from campaign.report.sweep import sweep_report
from campaign.storage.folder import file_sha256, write_file


def sweep_files(result: SweepResult) -> dict[str, str]:
    table = format_csv(result.header, result.rows)
    return {"sweep.csv": table, "report.md": to_markdown(sweep_report(result))}


class FolderShelf:
    """Keeps the finished cells beside the output folder until the sweep is whole."""

    def __init__(self, out: Path) -> None:
        target = out.resolve()
        self._folder = target.with_name(f".{target.name}.cells")
        self._hash = cache(file_sha256)

    def get(self, key: str) -> CellResult | None:
        """None too if a file that the cell read has changed."""
        try:
            result = CellResult(**json.loads((self._folder / f"{key}.cell").read_bytes()))
            fresh = all(self._hash(Path(path)) == sha for path, sha in result.input_hashes.items())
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
