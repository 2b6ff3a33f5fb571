"""The charts of a track, each defined once."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from campaign.core.arrays import Ints
from campaign.output.report.phrases import reference, with_interval
from campaign.render.figures import Axis, Chart, Figure, HeatMap, Point, Series
from campaign.scoring.correlation import runs_above
from campaign.scoring.names import parse_measures
from campaign.studies.findings import SAFE_TAU
from campaign.studies.results import LevelSummary
from campaign.track.result import TrackResult

_LEADERS = 8
_MOST_CELLS = 200, 120
_LEVELS = {
    "depth": Axis("Pool depth (documents a run and topic)", log=True, whole=True),
    "reduction": Axis("Judgments kept (%)", log=True),
    "assessor_noise": Axis("Error rate (share of judgments)", from_zero=True),
    "groups": Axis("Groups pooled", log=True, whole=True),
    "strategies": Axis("Budget (judgments a topic)", log=True),
}
_TAU = Axis("Kendall's τ")


def overview_charts(track: TrackResult) -> Iterator[Figure]:
    scores = track.scores
    plain = [
        [at for at, m in enumerate(parse_measures(track.settings.measures)) if m.is_plain(name)]
        for name in ("map", "bpref")
    ]
    if all(plain):
        ap, bpref = (scores.overall[at].tolist() for at, *_ in plain)
        series = [
            Series(name, points, "points")
            for name, pooled in (("Pooled", True), ("Not pooled", False))
            if (
                points := [
                    Point(ap[at], bpref[at], f"{run}: MAP {ap[at]:.4f}, bpref {bpref[at]:.4f}")
                    for at, run in enumerate(scores.runs)
                    if (at in track.pool.contributors) == pooled
                ]
            )
        ]
        yield Chart(
            "map-against-bpref",
            "MAP against bpref",
            Axis("MAP"),
            Axis("bpref"),
            series,
            "One point a run.",
        )
    curves = [
        Series(run, [Point(r, p, f"{run}: precision {p:.3f} at recall {r:g}") for r, p in curve])
        for run, curve in track.overview.curves.items()
    ]
    axes = Axis("Recall"), Axis("Interpolated precision", from_zero=True)
    yield Chart(
        "precision-recall",
        "Precision and recall of the leading runs",
        *axes,
        curves,
        "Averaged over topics.",
    )


def heat_map(track: TrackResult) -> HeatMap:
    scores, scored = track.scores, np.flatnonzero(~np.isnan(track.scores.by_topic[0, 0]))
    values = scores.by_topic[0][:, scored]
    runs, topics = (
        order[np.unique(np.linspace(0, len(order) - 1, most).round().astype(int))]
        for order, most in zip(
            (_by_score(track), np.argsort(-values.mean(axis=0))), _MOST_CELLS, strict=True
        )
    )
    note = "The best run is at the top and the easiest topic on the left."
    if (len(runs), len(topics)) != values.shape:
        note += f" An even sample of {len(runs)} runs and {len(topics)} topics is shown."
    return HeatMap(
        "runs-by-topics",
        f"{scores.measures[0]} by run and topic",
        scores.measures[0],
        [scores.runs[at] for at in runs],
        [scores.topics[at] for at in scored[topics]],
        values[np.ix_(runs, topics)].tolist(),
        note,
    )


def study_charts(track: TrackResult, study: str) -> Iterator[Figure]:
    first, x = track.scores.measures[0], _LEVELS[study]
    if study == "strategies":
        levels = track.studies.levels_of(study, first)
        lines = {
            name: [each for each in levels if each.strategy == name]
            for name in dict.fromkeys(each.strategy or "" for each in levels)
        }
        taus = _lines(lines, lambda e: (e.tau, f"τ {e.tau:.3f}"))
        yield Chart(
            "tau-by-budget",
            f"τ for {first} by budget",
            x,
            _TAU,
            taus,
            "Against the final qrels.",
            SAFE_TAU,
        )
        yield _relevant("relevant-by-budget", "Relevant documents found by budget", x, lines)
        return
    lines = {measure: track.studies.levels_of(study, measure) for measure in track.scores.measures}
    note = f"Against {reference(track)}, with 95% intervals. The dashed line is {SAFE_TAU}."
    if not all(each.covered for each in lines[first]):
        note += " The labels do not cover the hollow points."
    title = {"depth": "depth", "reduction": "judgments kept", "groups": "groups pooled"}.get(
        study, "error rate"
    )
    yield Chart(f"tau-by-{title}", f"τ by {title}", x, _TAU, _taus(lines, _level), note, SAFE_TAU)
    if study == "depth":
        currency = track.settings.judging.cost.currency
        unit = (
            "Judging time (hours)"
            if lines[first][0].cost is None
            else f"Cost ({currency or 'at the rates given'})"
        )
        by_cost = _taus(lines, lambda each: each.hours if each.cost is None else each.cost)
        yield Chart(
            "tau-by-cost", "τ by cost", Axis(unit, from_zero=True), _TAU, by_cost, note, SAFE_TAU
        )
        yield _relevant(
            "relevant-by-depth", "Relevant documents found by depth", x, {"": lines[first]}
        )
        yield _rank_changes(track, lines[first])
    if study == "reduction":
        series = [
            Series(name, [_mean_score(track, e) for e in levels]) for name, levels in lines.items()
        ]
        y = Axis("Mean score of the runs", from_zero=True)
        yield Chart(
            "score-by-judgments-kept",
            "Mean score by judgments kept",
            x,
            y,
            series,
            "Bands span the trials.",
        )


def leave_out_charts(track: TrackResult) -> Iterator[Figure]:
    for number, measure in enumerate(track.scores.measures[:2], 1):
        points = [
            Point(r.full, r.left_out, f"{r.run} ({r.group}): {r.full:.4f} to {r.left_out:.4f}")
            for r in track.studies.left_out
            if r.measure == measure
        ]
        yield Chart(
            f"left-out-{number}",
            f"{measure} in the pool and left out",
            Axis(f"{measure} under the final qrels"),
            Axis(f"{measure} when left out"),
            [Series(measure, points, "points")],
            "One point a pooled run. Below the line it is penalised, and above it flattered.",
            diagonal=True,
        )


def _level(each: LevelSummary) -> float:
    return float(each.level)


def _by_score(track: TrackResult) -> Ints:
    return np.argsort(-track.scores.overall[0], kind="stable")


def _taus(lines: dict[str, list[LevelSummary]], x: Callable[[LevelSummary], float]) -> list[Series]:
    def point(each: LevelSummary) -> Point:
        tau = each.tau_fullest
        tip = f"{each.measure} at {each.level}: τ {with_interval(tau)}"
        return Point(x(each), tau.value, tip, tau.low, tau.high, not each.covered)

    return [Series(name, list(map(point, levels))) for name, levels in lines.items()]


def _lines(
    lines: dict[str, list[LevelSummary]], y: Callable[[LevelSummary], tuple[float, str]]
) -> list[Series]:
    def point(name: str, each: LevelSummary) -> Point:
        value, words = y(each)
        return Point(
            _level(each),
            value,
            f"{name} at {each.level}: {words}".strip(),
            doubtful=not each.covered,
        )

    return [Series(name, [point(name, each) for each in levels]) for name, levels in lines.items()]


def _relevant(name: str, title: str, x: Axis, lines: dict[str, list[LevelSummary]]) -> Chart:
    series = _lines(
        lines, lambda e: (e.relevant, f"{e.relevant:,.0f} relevant in {e.judgments:,.0f}")
    )
    return Chart(
        name, title, x, Axis("Relevant documents, all topics", from_zero=True, whole=True), series
    )


def _mean_score(track: TrackResult, level: LevelSummary) -> Point:
    key = level.study, level.level, level.measure
    trials = [r.mean_score for r in track.studies.rows if (r.study, r.level, r.measure) == key]
    tip = f"{level.measure} at {level.level}%: {level.mean_score:.4f}"
    return Point(_level(level), level.mean_score, tip, min(trials), max(trials))


def _rank_changes(track: TrackResult, levels: Sequence[LevelSummary]) -> Chart:
    ranks = [(runs_above(track.studies.scores[level]) + 1).tolist() for level in levels]
    series = [
        Series(
            run := track.scores.runs[at],
            [
                Point(
                    _level(e),
                    rank[at],
                    f"{run}: rank {rank[at]} at depth {e.level}",
                    doubtful=not e.covered,
                )
                for e, rank in zip(levels, ranks, strict=True)
            ],
        )
        for at in _by_score(track)[:_LEADERS]
    ]
    y = Axis(f"Rank on {levels[0].measure}", reverse=True, whole=True)
    return Chart("rank-by-depth", "Ranks of the leading runs by depth", _LEVELS["depth"], y, series)
