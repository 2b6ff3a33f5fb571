"""A track's charts as data."""

from campaign.output.report.layout import track_report
from campaign.render.figures import Figure
from campaign.track.result import TrackResult


def track_figures(track: TrackResult, seed: int) -> dict[str, Figure]:
    """In the report's order, by the names of their exported files."""
    parts = track_report(track, seed, brief=False)
    return {part.name.replace(" ", "-"): part for part in parts if isinstance(part, Figure)}
