"""The tables of the studies that have levels."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean

from campaign.output.report.phrases import reference, with_interval
from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.studies.results import LevelSummary
from campaign.track.result import TrackResult

Columns = Mapping[str, Callable[[LevelSummary], str]]

STUDIES = {
    "depth": ("Pool depth", "Depth"),
    "reduction": ("Random reduction", "Kept %"),
    "assessor_noise": ("Assessor noise", "Rate"),
    "groups": ("Number of pooled groups", "Groups"),
    "strategies": ("Strategies", "Budget"),
}


def level_tables(track: TrackResult, study: str, *, brief: bool) -> Iterator[Block]:
    measures, (title, name) = track.scores.measures, STUDIES[study]
    if not (levels := track.studies.levels_of(study, measures[0])):
        return
    yield Heading(title, 3)
    if study == "strategies":
        yield from _strategies(track, levels, brief=brief)
        return
    every = [each for measure in measures for each in track.studies.levels_of(study, measure)]
    yield _table(levels, {name: _label}, _cost_columns(track))
    yield _table(
        every, {"Measure": lambda e: e.measure, name: _label}, _score_columns(track, study)
    )
    yield _legend(track, levels)


def significance_tables(track: TrackResult, *, brief: bool) -> Iterator[Block]:
    shown = track.scores.measures[:1] if brief else track.scores.measures
    trials = defaultdict(list)
    for row in track.studies.significance:
        if row.measure in shown and row.study != "leave_out":
            study = row.strategy if row.study == "strategies" else row.study
            trials[row.measure, study or "", row.level].append(row)
    if not trials:
        return
    fates = "kept", "lost", "invented", "reversed"
    rows = [
        [*key, *(decimal(fmean(getattr(row, fate) for row in same), 1) for fate in fates)]
        for key, same in sorted(trials.items(), key=lambda each: shown.index(each[0][0]))
    ]
    yield Heading("Significant differences", 3)
    yield Table(["Measure", "Study", "Level", *map(str.title, fates)], rows, 3)
    yield Paragraph("Pairs of runs, against the final qrels. significance.csv has every trial.")


def _strategies(track: TrackResult, levels: list[LevelSummary], *, brief: bool) -> Iterator[Block]:
    found = track.findings.strategies
    rows = [
        [f.measure, f.strategy, *(budget or "–" for budget in f.budgets.values())] for f in found
    ]
    yield Table(["Measure", "Strategy", *(f"τ ≥ {tau}" for tau in found[0].budgets)], rows, 2)
    yield Paragraph(
        "The judgments a topic from which τ against the final qrels stays that high; "
        "– if only the whole pool, or no budget tried, does."
    )
    if brief:
        budgets = list(dict.fromkeys(map(_label, levels)))
        grid = [
            [name, *(decimal(each.tau, 3) for each in levels if each.strategy == name)]
            for name in dict.fromkeys(each.strategy or "" for each in levels)
        ]
        yield Table([f"τ for {levels[0].measure}", *budgets], grid)
        return
    names: Columns = {"Strategy": lambda each: each.strategy or "", "Budget": _label}
    yield _table(levels, names, _cost_columns(track))
    for measure in track.scores.measures:
        yield Heading(measure, 4)
        of_measure = track.studies.levels_of("strategies", measure)
        yield _table(of_measure, names, _score_columns(track, "strategies"))
    yield _legend(track, levels)


def _table(levels: Sequence[LevelSummary], names: Columns, numbers: Columns) -> Table:
    rows = [[cell(level) for cell in (*names.values(), *numbers.values())] for level in levels]
    firsts = [row[0] for row in rows]
    for row, before in zip(rows[1:], firsts, strict=False):
        row[0] = "" if row[0] == before else row[0]
    return Table([*names, *numbers], rows, len(names))


def _label(level: LevelSummary) -> str:
    return level.level + ("" if level.covered else " ‡")


def _cost_columns(track: TrackResult) -> Columns:
    columns: dict[str, Callable[[LevelSummary], str]] = {
        "Judgments": lambda each: decimal(each.judgments, 0),
        "Relevant": lambda each: decimal(each.relevant, 0),
        "Found": lambda each: f"{each.relevant_share:.0%}",
        "Hours": lambda each: decimal(each.hours, 1),
    }
    if track.effort.cost.money is not None:
        columns["Cost"] = lambda each: decimal(each.cost, 2)
    return columns


def _score_columns(track: TrackResult, study: str) -> Columns:
    columns: dict[str, Callable[[LevelSummary], str]] = {
        "Mean": lambda each: decimal(each.mean_score),
        "Error": lambda each: decimal(each.score_error),
        "τ": lambda each: decimal(each.tau, 3),
    }
    fullest = "τ" if track.source == "recorded" else "τ truth"
    columns[fullest] = lambda each: with_interval(each.tau_fullest)
    columns["τ_AP"] = lambda each: decimal(each.tau_ap, 3)
    columns["Drop"] = lambda each: str(each.max_drop)
    if study == "assessor_noise":
        columns["New winner"] = lambda each: f"{each.winner_changes:.0%}"
    return columns


def _legend(track: TrackResult, levels: Sequence[LevelSummary]) -> Paragraph:
    fullest = (
        "Found and Error (RMS)" if track.source == "recorded" else "Found, Error (RMS) and τ truth"
    )
    legend = (
        "τ, τ_AP and Drop (the most places that a run falls) are against the final qrels. "
        f"{fullest} are against {reference(track)}."
    )
    if levels[0].trials > 1:
        legend += f" Figures are means of {levels[0].trials} trials; Drop is the worst."
    if not all(level.covered for level in levels):
        legend += " ‡ Not covered by the labels, so it supports no finding."
    return Paragraph(legend)
