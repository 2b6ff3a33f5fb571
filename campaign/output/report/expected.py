"""A track's expected scores, which are kept apart from its judged ones."""

from collections.abc import Iterator

from campaign.core.problems import counted
from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.track.result import TrackResult


def expected_tables(track: TrackResult, limit: int | None) -> Iterator[Block]:
    for each in track.expected:
        order = sorted(range(len(each.scores)), key=lambda at: -each.scores[at].value)
        rows = [
            [
                track.scores.runs[at],
                *map(decimal, vars(each.scores[at]).values()),
                decimal(None if below is None else each.beats[at, below], 2),
            ]
            for at, below in zip(order, [*order[1:], None], strict=True)
        ]
        yield Heading(f"Estimates: {each.measure}", 3)
        yield Table(["Run", "Estimate", "Low", "High", "Beats the next"], rows[:limit])
        yield Paragraph(
            f"{each.measure} is not a judged score. It estimates {each.estimates} on the whole "
            f"pool, with a model in place of {counted(each.unjudged, 'missing judgment')}. The 90% "
            "intervals and the probabilities hold for these topics, and only as far as the model "
            "does: trust the order more than the level. expected-wins.csv has every pair of runs."
        )
