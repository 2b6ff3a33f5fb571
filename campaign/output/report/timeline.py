"""A timeline as tables."""

from collections.abc import Iterator, Sequence

from campaign.core.arrays import Floats
from campaign.core.problems import counted
from campaign.formats.tables import Cell
from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.scoring.correlation import runs_above
from campaign.track.timeline import MEASURES, Timeline

COLUMNS = (
    "track",
    "judgments",
    "hours",
    "cost",
    "relevant",
    "measure",
    "tau",
    "rank",
    "run",
    "value",
)
_LEADERS = 3
_ROWS = 15


def timeline_rows(timeline: Timeline) -> Iterator[Sequence[Cell]]:
    for moment in timeline.moments:
        cost = moment.cost
        state = timeline.track, cost.judgments, cost.hours, cost.money, moment.relevant
        for measure, scores, tau in zip(MEASURES, moment.scores, moment.tau, strict=True):
            for rank, at in _ranked(scores):
                yield *state, measure, tau, rank, timeline.runs[at], float(scores[at])


def timeline_report(timeline: Timeline) -> Iterator[Block]:
    moments, last = timeline.moments, timeline.moments[-1]
    yield Heading(f"Track {timeline.track}", 2)
    if timeline.by_rank:
        yield Paragraph("Recorded qrels have no order, so the shallowest pairs are played first.")
    rows = [
        [
            f"{each.cost.judgments:,}",
            *(decimal(amount, 2) for amount in (each.cost.hours, each.cost.money)),
            f"{each.relevant:,}",
            *(decimal(tau, 3) for tau in each.tau),
        ]
        for each in moments
    ]
    yield Table(["Judgments", "Hours", "Cost", "Relevant", *(f"τ {m}" for m in MEASURES)], rows)
    yield Paragraph(f"τ is against the ranking after all {timeline.judgments:,}, so it ends at 1.")
    for index, measure in enumerate(MEASURES):
        leaders = [
            [f"{each.cost.judgments:,}"]
            + [timeline.runs[at] for _, at in _ranked(each.scores[index])[:_LEADERS]]
            for each in moments
        ]
        header = ["Judgments", "First", "Second", "Third"][: len(leaders[0])]
        yield from (Heading(f"Leaders by {measure}", 3), Table(header, leaders, len(header)))
    by_bpref = {at: rank for rank, at in _ranked(last.scores[1])}
    board = [
        [str(rank), timeline.runs[at], *map(decimal, last.scores[:, at]), str(by_bpref[at])]
        for rank, at in _ranked(last.scores[0])[:_ROWS]
    ]
    yield Heading(f"Leaderboard after {counted(last.cost.judgments, 'judgment')}", 3)
    yield Table(["Rank", "Run", *MEASURES, "Rank by bpref"], board, 2)


def _ranked(scores: Floats) -> list[tuple[int, int]]:
    """Rank and run. Tied runs share their best rank."""
    return sorted((rank + 1, at) for at, rank in enumerate(runs_above(scores).tolist()))
