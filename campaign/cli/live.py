"""What the commands of a ledger share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from campaign.cli.console import progress_bars, show_notices

if TYPE_CHECKING:
    from campaign.ledger.live import LiveTrack

TrackOption = Annotated[
    str | None, typer.Option("--track", metavar="NAME", help="Needed if several have a ledger.")
]
AllowMissing = Annotated[
    bool, typer.Option("--allow-missing", help="Go on though the corpus lacks pooled documents.")
]


def read_track(config: Path, name: str | None) -> LiveTrack:
    from campaign.config.loading import load_config
    from campaign.core.workers import Workers
    from campaign.ledger.live import LiveTrack

    with progress_bars() as progress:
        return LiveTrack.read(load_config(config), name, Workers(None, progress))


def read_texts(track: LiveTrack, allow_missing: bool) -> dict[str, str]:
    from campaign.core.workers import Workers

    with progress_bars() as progress:
        texts = track.texts(Workers(None, progress), allow_missing=allow_missing)
    show_notices(track.notices)
    return texts
