"""The files of a track's expected scores."""

from campaign.formats.tables import format_csv
from campaign.pipeline.result import TrackResult


def expected_files(track: TrackResult) -> dict[str, str]:
    if not track.expected:
        return {}
    names = track.scores.runs
    scores = (
        (name, each.measure, score.value, score.low, score.high)
        for each in track.expected
        for name, score in zip(names, each.scores, strict=True)
    )
    wins = (
        (names[run], names[other], each.measure, probability)
        for each in track.expected
        for run, other, probability in each.contests()
    )
    return {
        "expected-scores.csv": format_csv(("run", "measure", "estimate", "low", "high"), scores),
        "expected-wins.csv": format_csv(("run", "other", "measure", "probability"), wins),
    }
