"""The config that `calibrate` writes."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from campaign.config.document import dumped
from campaign.output.inputs import Inputs
from campaign.output.output_file import OutputFile
from campaign.participants.field import Synthetic

_STAMP = b"# Written by `campaign calibrate` (checksum %08x).\n"


def twin_config(name: str, tracks: Sequence[tuple[str, Synthetic, int]]) -> dict[str, object]:
    """From each track's name, field and depth."""
    settings = [
        {"name": track, "runs": {"synthetic": field.model_dump()}, "pool": {"depth": depth}}
        for track, field, depth in tracks
    ]
    return {"name": f"Like {name}", "seed": 1, "tracks": settings}


def calibrated_text(config: dict[str, object]) -> str:
    return _stamped(dumped(**config).encode()).decode()


def calibrated_file(path: Path, inputs: Inputs, force: bool) -> OutputFile:
    return OutputFile(path, inputs, force, _is_unedited, "as calibrate left it")


def _is_unedited(path: Path) -> bool:
    with path.open("rb") as file:
        stamp = file.readline(len(_STAMP % 0) + 1)
        if not stamp.startswith(_STAMP.partition(b"%")[0]):
            return False
        # Git on Windows may have changed the ends of the lines.
        data = (stamp + file.read()).replace(b"\r\n", b"\n")
    return data == _stamped(data.partition(b"\n")[2])


def _stamped(body: bytes) -> bytes:
    return _STAMP % zlib.crc32(body) + body
