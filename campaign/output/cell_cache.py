"""A sweep on disk."""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from campaign.formats.tables import format_csv
from campaign.formats.writing import SCRATCH_PATTERN, real_path, write_file
from campaign.output.manifest import file_sha256
from campaign.output.report.method import plugin_sentences
from campaign.output.report.sweep import sweep_report
from campaign.render.blocks import Bullets, Heading
from campaign.render.markdown import to_markdown
from campaign.track.sweep import CellResult, SweepResult


def sweep_files(result: SweepResult) -> dict[str, str]:
    table = format_csv(result.header, result.rows)
    blocks = list(sweep_report(result))
    if result.plugins:
        blocks += [Heading("Method", 2), Bullets(plugin_sentences(result.plugins))]
    return {"sweep.csv": table, "report.md": to_markdown(blocks)}


class NoCellCache:
    """For a sweep that writes nothing, and so cannot resume."""

    def get(self, key: str) -> None:
        return None

    def put(self, key: str, result: CellResult) -> None:
        pass


class FolderCellCache:
    """Keeps the finished cells beside the output folder until the sweep is whole."""

    def __init__(self, out: Path) -> None:
        target = real_path(out)
        self._folder = target.parent / f".{target.name}.cells"
        self._hash = cache(file_sha256)

    def get(self, key: str) -> CellResult | None:
        """None too if a file that the cell read has changed."""
        result = _read_cell(self._folder / f"{key}.cell")
        if result and all(self._hash(Path(p)) == sha for p, sha in result.input_hashes.items()):
            return result
        return None

    def put(self, key: str, result: CellResult) -> None:
        write_file(self._folder / f"{key}.cell", json.dumps(vars(result)))

    def clear(self) -> None:
        for path in self._folder.glob("*"):
            is_cell = re.fullmatch(r"[0-9a-f]{64}\.cell", path.name) and _read_cell(path)
            if is_cell or re.fullmatch(SCRATCH_PATTERN, path.name):  # a kill may leave the latter
                path.unlink(missing_ok=True)
        with suppress(OSError):
            self._folder.rmdir()


def _read_cell(path: Path) -> CellResult | None:
    try:
        return CellResult(**json.loads(path.read_bytes()))
    except OSError, ValueError, TypeError:
        return None
