"""What the report holds, and in what order: findings, the leaderboard, then the studies."""

from collections.abc import Iterator

from campaign.core.problems import counted
from campaign.pipeline.result import CampaignResult, TrackResult
from campaign.report import sentences
from campaign.report.bias_tables import group_tables, leave_out_tables, unpooled_tables
from campaign.report.blocks import Block, Bullets, Heading, Paragraph, Table, decimal
from campaign.report.expected import expected_tables
from campaign.report.level_tables import level_tables, significance_tables
from campaign.report.notices import digest
from campaign.report.phrases import with_interval
from campaign.scoring.correlation import runs_above

_BRIEF_ROWS = 15


def report(result: CampaignResult, *, brief: bool = False) -> Iterator[Block]:
    """`brief` suits a terminal: long tables are cut, and notices are left to stderr."""
    yield Heading(result.config.campaign.name, 1)
    for track in result.tracks:
        yield Heading(f"Track {track.name}", 2)
        yield Heading("Findings", 3)
        yield Bullets(list(sentences.findings(track)))
        yield from _leaderboard(track, _BRIEF_ROWS if brief else None)
        yield from expected_tables(track, _BRIEF_ROWS if brief else None)
        yield from level_tables(track, brief=brief)
        yield from significance_tables(track, brief=brief)
        for tables in (leave_out_tables, group_tables, unpooled_tables):
            yield from tables(track, _BRIEF_ROWS // 3 if brief else None)
        if not brief:
            yield from _topics(track)
            if track.notices:
                yield from (Heading("Notices", 3), Bullets(digest(track.notices)))


def _leaderboard(track: TrackResult, limit: int | None) -> Iterator[Block]:
    scores = track.scores
    rank = (runs_above(scores.overall[0]) + 1).tolist()
    pooled = set(track.pool.contributors)
    rows = [
        [
            str(rank[at]),
            scores.runs[at] + ("" if at in pooled else " †"),
            *([] if limit else [track.entrants[at].group or ""]),
            with_interval(track.intervals[0][at], 4),
            *map(decimal, scores.overall[1:, at]),
        ]
        for at in sorted(range(len(rank)), key=rank.__getitem__)[:limit]
    ]
    names = ["Rank", "Run", *([] if limit else ["Group"])]
    yield Heading("Leaderboard", 3)
    yield Table([*names, *scores.measures], rows, len(names))
    topics = counted(len(scores.topics), "topic")
    legend = f"By {scores.measures[0]}, with its 95% interval, over {topics}."
    if track.expected:
        legend += f" Estimates, not judged scores: {', '.join(e.measure for e in track.expected)}."
    if len(pooled) < len(rank):
        legend += " † Not pooled."
    if len(rows) < len(rank):
        legend += f" report.md and scores.csv have all {len(rank)} runs."
    yield Paragraph(legend)


def _topics(track: TrackResult) -> Iterator[Block]:
    rows = [
        [
            topic,
            track.titles.get(topic, ""),
            *(f"{count:,}" for count in (each.cost.judgments, each.relevant, each.unjudged)),
            f"{each.density:.0%}",
            *(decimal(amount, 2) for amount in (each.cost.hours, each.cost.days, each.cost.money)),
        ]
        for topic, each in track.topic_effort.items()
    ]
    counts = ["Judgments", "Relevant", "Unjudged", "Density", "Hours", "Days", "Cost"]
    yield Heading("Topics", 3)
    yield Table(["Topic", "Title", *counts], rows, 2)
