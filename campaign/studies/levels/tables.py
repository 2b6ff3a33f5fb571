"""The report's tables of levels."""

from collections.abc import Callable, Mapping, Sequence

from campaign.render.blocks import Paragraph, Table, decimal, with_interval
from campaign.studies.context import TrackFacts
from campaign.studies.levels.results import LevelSummary

Column = Callable[[LevelSummary], str]
Columns = Mapping[str, Column]


def level_table(levels: Sequence[LevelSummary], names: Columns, numbers: Columns) -> Table:
    """A first cell that repeats the one above is left blank."""
    rows = [[cell(level) for cell in (*names.values(), *numbers.values())] for level in levels]
    firsts = [row[0] for row in rows]
    for row, above in zip(rows[1:], firsts, strict=False):
        if row[0] == above:
            row[0] = ""
    return Table([*names, *numbers], rows, text_columns=len(names))


def label(level: LevelSummary) -> str:
    return level.level if level.covered else f"{level.level} ‡"


def cost_table(levels: Sequence[LevelSummary], names: Columns) -> Table:
    columns: dict[str, Column] = {
        "Judgments": lambda each: decimal(each.judgments, 0),
        "Relevant": lambda each: decimal(each.relevant, 0),
        "Found": lambda each: f"{each.relevant_share:.0%}",
        "Hours": lambda each: decimal(each.hours, 1),
    }
    if levels[0].cost is not None:
        columns["Cost"] = lambda each: decimal(each.cost, 2)
    return level_table(levels, names, columns)


def score_columns(track: TrackFacts) -> Columns:
    columns: dict[str, Column] = {
        "Mean": lambda each: decimal(each.mean_score),
        "Error": lambda each: decimal(each.score_error),
        "τ": lambda each: decimal(each.tau, 3),
    }
    # Recorded qrels are themselves the fullest labels, so one column of τ serves.
    fullest = "τ" if track.source == "recorded" else "τ truth"
    columns[fullest] = lambda each: with_interval(each.tau_fullest)
    columns["τ_AP"] = lambda each: decimal(each.tau_ap, 3)
    columns["Drop"] = lambda each: str(each.max_drop)
    return columns


def legend(track: TrackFacts, levels: Sequence[LevelSummary]) -> Paragraph:
    fullest = (
        "Found and Error (RMS)" if track.source == "recorded" else "Found, Error (RMS) and τ truth"
    )
    text = (
        "τ, τ_AP and Drop (the most places that a run falls) are against the final qrels. "
        f"{fullest} are against {track.reference}."
    )
    if levels[0].trials > 1:
        text += f" Figures are means of {levels[0].trials} trials; Drop is the worst."
    if not all(level.covered for level in levels):
        text += " ‡ Not covered by the labels, so it supports no finding."
    return Paragraph(text)
