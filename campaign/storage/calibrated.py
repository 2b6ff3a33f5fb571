"""The config that `calibrate` writes."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from campaign.config.document import dumped
from campaign.core.problems import refusal
from campaign.formats.source import read_source
from campaign.participants.field import Synthetic


def calibrated_config(name: str, tracks: Sequence[tuple[str, Synthetic, int]]) -> str:
    """From each track's name, field and depth."""
    settings = [
        {"name": track, "runs": {"synthetic": field.model_dump()}, "pool": {"depth": depth}}
        for track, field, depth in tracks
    ]
    return _stamped(dumped(name=f"Like {name}", seed=1, tracks=settings).encode()).decode()


def refuse_to_replace_edits(path: Path) -> None:
    """Only a config that is still as `calibrate` wrote it may be written over."""
    if path.is_file() and (data := read_source(path).data) != _stamped(data.partition(b"\n")[2]):
        remedy = "Name another with `-o`."
        raise refusal(
            "output", "the file exists, and is not as calibrate left it", remedy, str(path)
        )


def _stamped(body: bytes) -> bytes:
    return b"# Written by `campaign calibrate` (checksum %08x).\n%s" % (zlib.crc32(body), body)
