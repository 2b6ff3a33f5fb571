"""The charts that every track has, whatever its studies."""

from collections.abc import Iterator

import numpy as np

from campaign.core.arrays import Ints
from campaign.render.figures import Axis, Chart, Figure, HeatMap, Point, Series
from campaign.track.result import TrackResult

_MOST_RUNS = 200
_MOST_TOPICS = 120


def overview_charts(track: TrackResult) -> Iterator[Figure]:
    scores = track.scores
    of_map, of_bpref = track.name_of("map"), track.name_of("bpref")
    if of_map and of_bpref:
        ap, bpref = (scores.overall[scores.measures.index(m)].tolist() for m in (of_map, of_bpref))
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
    runs = _even_sample(np.argsort(-scores.overall[0], kind="stable"), _MOST_RUNS)
    topics = _even_sample(np.argsort(-values.mean(axis=0)), _MOST_TOPICS)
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


def _even_sample(order: Ints, most: int) -> Ints:
    if len(order) <= most:
        return order
    sample: Ints = order[np.unique(np.linspace(0, len(order) - 1, most).round().astype(int))]
    return sample
