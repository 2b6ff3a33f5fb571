"""What the report holds, and in what order: findings, the leaderboard, then the studies."""

from collections.abc import Iterator
from statistics import fmean

from campaign.core.problems import counted
from campaign.pipeline.result import CampaignResult, TrackResult
from campaign.report import sentences
from campaign.report.blocks import Block, Bullets, Heading, Paragraph, Table, decimal
from campaign.report.notices import digest
from campaign.scoring.correlation import runs_above
from campaign.studies.results import LevelSummary

_BRIEF_ROWS = 15
_STUDIES = {"depth": ("Pool depth", "Depth"), "reduction": ("Random reduction", "Kept %")}


def report(result: CampaignResult, *, brief: bool = False) -> Iterator[Block]:
    """`brief` suits a terminal: long tables are cut, and notices are left to stderr."""
    yield Heading(result.config.campaign.name, 1)
    for track in result.tracks:
        yield Heading(f"Track {track.name}", 2)
        yield Heading("Findings", 3)
        yield Bullets(list(sentences.findings(track)))
        yield from _leaderboard(track, _BRIEF_ROWS if brief else None)
        for study in _STUDIES:
            yield from _study(track, study)
        yield from _leave_out(track, _BRIEF_ROWS // 3 if brief else None)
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
            *map(decimal, scores.overall[:, at]),
        ]
        for at in sorted(range(len(rank)), key=rank.__getitem__)[:limit]
    ]
    names = ["Rank", "Run", *([] if limit else ["Group"])]
    yield Heading("Leaderboard", 3)
    yield Table([*names, *scores.measures], rows, len(names))
    legend = f"By {scores.measures[0]}, over {counted(len(scores.topics), 'topic')}."
    if len(pooled) < len(rank):
        legend += " † Not pooled."
    if len(rows) < len(rank):
        legend += f" report.md and scores.csv have all {len(rank)} runs."
    yield Paragraph(legend)


def _study(track: TrackResult, study: str) -> Iterator[Block]:
    title, level_name = _STUDIES[study]
    levels = track.studies.levels_of(study, track.scores.measures[0])
    if not levels:
        return

    def label(level: LevelSummary) -> str:
        return level.level + ("" if level.covered else " ‡")

    priced = levels[0].cost is not None
    costs = [
        [label(each), decimal(each.judgments, 0), decimal(each.relevant, 0), decimal(each.hours, 1)]
        + [decimal(each.cost, 2)] * priced
        for each in levels
    ]
    yield Heading(title, 3)
    yield Table([level_name, "Judgments", "Relevant", "Hours"] + ["Cost"] * priced, costs)
    has_truth = track.source != "recorded"
    rows = [
        [measure if each.level == levels[0].level else "", label(each), decimal(each.mean_score)]
        + [decimal(each.tau, 3)] * has_truth
        + [sentences.with_interval(each.tau_fullest), decimal(each.tau_ap, 3), str(each.max_drop)]
        for measure in track.scores.measures
        for each in track.studies.levels_of(study, measure)
    ]
    taus = ["τ", "τ truth (95%)"] if has_truth else ["τ (95%)"]
    yield Table(["Measure", level_name, "Mean", *taus, "τ_AP", "Drop"], rows, 2)
    legend = "τ, τ_AP and Drop, the most places that a run falls, are against the final qrels."
    if has_truth:
        legend += f" τ truth is against {sentences.reference(track)}."
    if levels[0].trials > 1:
        legend += f" Figures are means of {levels[0].trials} trials; Drop is the worst."
    if not all(level.covered for level in levels):
        legend += " ‡ Not covered by the labels, so it supports no finding."
    yield Paragraph(legend)


def _leave_out(track: TrackResult, limit: int | None) -> Iterator[Block]:
    studies = track.studies
    if not studies.left_out:
        return
    summary = []
    for effect in track.findings.leave_out:
        rows = [r for r in studies.rows if (r.study, r.measure) == ("leave_out", effect.measure)]
        summary.append(
            [
                effect.measure,
                decimal(effect.change.value, sign="+"),
                decimal(effect.worst.left_out - effect.worst.full, sign="+"),
                decimal(fmean(row.tau for row in rows), 3),
                decimal(fmean(row.tau_ap for row in rows), 3),
                str(max(row.max_drop for row in rows)),
            ]
        )
    yield Heading("Leave-out", 3)
    yield Table(["Measure", "Mean change", "Worst", "Mean τ", "Mean τ_AP", "Drop"], summary)
    measures = track.scores.measures
    change = {(each.run, each.measure): each.left_out - each.full for each in studies.left_out}
    runs = sorted({run: None for run, _ in change}, key=lambda run: change[run, measures[0]])
    worst = [[run, *(decimal(change[run, m], sign="+") for m in measures)] for run in runs[:limit]]
    yield Table(["Change when left out", *measures], worst)
    if len(worst) < len(runs):
        yield Paragraph(f"report.md and leave-out.csv have all {len(runs)} pooled runs.")


def _topics(track: TrackResult) -> Iterator[Block]:
    rows = [
        [
            topic,
            track.titles.get(topic, ""),
            *(f"{count:,}" for count in (each.cost.judgments, each.relevant, each.unjudged)),
            *(decimal(amount, 2) for amount in (each.cost.hours, each.cost.days, each.cost.money)),
        ]
        for topic, each in track.topic_effort.items()
    ]
    yield Heading("Topics", 3)
    yield Table(
        ["Topic", "Title", "Judgments", "Relevant", "Unjudged", "Hours", "Days", "Cost"], rows, 2
    )
