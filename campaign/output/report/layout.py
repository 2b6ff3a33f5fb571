"""What the report holds, and in what order: findings, the leaderboard, then the studies."""

from collections.abc import Iterator

from campaign.core.problems import counted, quoted, refusal
from campaign.output.report import sentences
from campaign.output.report.charts import heat_map, overview_charts
from campaign.output.report.expected import expected_tables
from campaign.output.report.headlines import headlines
from campaign.output.report.method import method
from campaign.render.blocks import (
    Block,
    Bullets,
    Cards,
    Heading,
    Paragraph,
    Table,
    decimal,
    with_interval,
)
from campaign.render.figures import Figure
from campaign.render.notices import digest
from campaign.scoring.correlation import runs_above
from campaign.track.overview import JUDGED
from campaign.track.result import CampaignResult, TrackResult

_BRIEF_ROWS = 15


def report(result: CampaignResult, *, brief: bool = False) -> Iterator[Block]:
    """In words and tables. `brief` suits a terminal: it cuts long tables and leaves out notices."""
    return (
        each for each in illustrated(result, brief=brief, charts=False) if isinstance(each, Block)
    )


def illustrated(
    result: CampaignResult, *, brief: bool = False, charts: bool = True
) -> Iterator[Block | Cards | Figure]:
    campaign = result.config.campaign
    yield Heading(campaign.name, 1)
    for track in result.tracks:
        yield from track_report(track, campaign.seed, brief=brief, charts=charts)


def track_report(
    track: TrackResult, seed: int, *, brief: bool, charts: bool = True
) -> Iterator[Block | Cards | Figure]:
    yield Heading(f"Track {track.name}", 2)
    yield from (Heading("Findings", 3), headlines(track))
    for title, found in sentences.sections(track).items():
        if found:
            yield from (Heading(title, 4), Bullets(found))
    yield from _leaderboard(track, _BRIEF_ROWS if brief else None)
    if charts:
        yield from overview_charts(track)
    yield from expected_tables(track, _BRIEF_ROWS if brief else None)
    for name, findings in track.findings.items():
        figures = findings.charts() if charts else ()
        parts: list[Block | Figure] = [*figures, *findings.tables(brief=brief)]
        if not all(isinstance(part, Block | Figure) for part in parts):
            cause = f"the study {quoted(name)} gives something that a report cannot show"
            raise refusal("plugin", cause, "Give each as a `campaign.Table` or a `campaign.Chart`.")
        if parts:
            yield Heading(track.settings.studies[name].title, 3)
            yield from parts
    if brief:
        return
    yield Heading("Topics", 3)
    if charts and (grid := heat_map(track)).columns:  # a plugin's measure may score no topic
        yield grid
    yield _topics(track)
    if track.notices:
        yield from (Heading("Notices", 3), Bullets(digest(track.notices)))
    yield from (Heading("Method", 3), Bullets(list(method(track, seed))))


def _leaderboard(track: TrackResult, limit: int | None) -> Iterator[Block]:
    scores = track.scores
    rank = (runs_above(scores.overall[0]) + 1).tolist()
    pooled = set(track.pool.contributors)
    extra = [] if limit or JUDGED in map(str.lower, scores.measures) else [JUDGED]
    rows = [
        [
            str(rank[at]),
            scores.runs[at] + ("" if at in pooled else " †"),
            *([] if limit else [track.run_metadata[at].group or ""]),
            with_interval(track.intervals[0][at], 4),
            *map(decimal, scores.overall[1:, at]),
            *([decimal(track.overview.judged[at], 2)] if extra else []),
        ]
        for at in sorted(range(len(rank)), key=rank.__getitem__)[:limit]
    ]
    names = ["Rank", "Run", *([] if limit else ["Group"])]
    yield Heading("Leaderboard", 3)
    yield Table([*names, *scores.measures, *extra], rows, len(names), sortable=True)
    topics = counted(len(scores.topics), "topic")
    legend = f"By {scores.measures[0]}, with its 95% interval, over {topics}."
    if track.expected:
        legend += f" Estimates, not judged scores: {', '.join(e.measure for e in track.expected)}."
    if len(pooled) < len(rank):
        legend += " † Not pooled."
    if len(rows) < len(rank):
        legend += f" report.md and scores.csv have all {len(rank)} runs."
    yield Paragraph(legend)


def _topics(track: TrackResult) -> Table:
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
    return Table(["Topic", "Title", *counts], rows, 2, sortable=True)
