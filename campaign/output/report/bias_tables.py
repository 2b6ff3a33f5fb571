"""The tables of the leave-out, bias and unpooled studies. `limit` cuts the long ones."""

from collections.abc import Iterator
from statistics import fmean

from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.track.result import TrackResult


def leave_out_tables(track: TrackResult, limit: int | None) -> Iterator[Block]:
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
    yield Table(["Change when left out", *measures], worst, sortable=True)
    if len(worst) < len(runs):
        yield Paragraph(f"report.md and leave-out.csv have all {len(runs)} pooled runs.")


def group_tables(track: TrackResult, limit: int | None) -> Iterator[Block]:
    if track.bias is None:
        return
    rows = [
        [group.group, *(f"{count:,}" for count in [*vars(group).values()][1:])]
        for group in track.bias.groups[:limit]
    ]
    yield Heading("Contributions to the pool", 3)
    yield Table(
        ["Group", "Runs", "Judged", "Relevant", "Unique", "Unique relevant"], rows, sortable=True
    )
    yield Paragraph("groups.csv has every group, and overlap.csv the overlap of every two runs.")


def unpooled_tables(track: TrackResult, limit: int | None) -> Iterator[Block]:
    if not (track.unpooled and (study := track.settings.studies.unpooled)):
        return
    columns = {
        "judged": f"judged@{study.cutoff}",
        "map": "MAP",
        "corrected_map": "Corrected",
        "condensed_map": "AP'",
        "bpref": "bpref",
        "ndcg": f"nDCG@{study.cutoff}",
        "bootstrapped_ndcg": "Bootstrapped",
    }
    rows = [
        [
            run.run,
            *(decimal(getattr(run, name)) for name in columns),
            f"{run.holes:,}",
            decimal(run.hours, 1),
        ]
        for run in sorted(track.unpooled, key=lambda run: run.judged)[:limit]
    ]
    yield Heading("Unpooled runs", 3)
    yield Table(["Run", *columns.values(), "Holes", "Hours"], rows, sortable=True)
    yield Paragraph("Corrected and Bootstrapped are estimates. unpooled.csv has every such run.")
