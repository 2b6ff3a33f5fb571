"""A results sheet for each group, as TREC returns them. It names no other group or run."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from campaign.core.problems import counted
from campaign.render.blocks import Block, Heading, Paragraph, Table, with_interval
from campaign.render.figures import Axis, Chart, Figure, Point, Series
from campaign.scoring.correlation import runs_above
from campaign.track.result import TrackResult

_FIELD = "Best", "Median", "Worst"
_MOST_CHARTED = 200


class Sheets:
    """A track's sheets, which share each topic's best, median and worst score."""

    def __init__(self, title: str, track: TrackResult) -> None:
        self._title, self._track = title, track
        ordered = np.sort(track.scores.by_topic, axis=1)
        middle = (ordered[:, (ordered.shape[1] - 1) // 2] + ordered[:, ordered.shape[1] // 2]) / 2
        self._field = np.stack((ordered[:, -1], middle, ordered[:, 0]), axis=1)
        self._field_text = [[_column(row) for row in measure] for measure in self._field.tolist()]
        self._rank = runs_above(track.scores.overall) + 1
        self.groups: dict[str, list[int]] = defaultdict(list)
        for at, metadata in enumerate(track.run_metadata):
            self.groups[metadata.group_name].append(at)

    def of(self, group: str) -> Iterator[Block | Figure]:
        track, scores, own = self._track, self._track.scores, self.groups[group]
        names = [scores.runs[at] for at in own]
        yield Heading(f"Results for {group}", 1)
        yield Paragraph(
            f"{self._title}, track {track.name}: {counted(len(scores.runs), 'run')} on "
            f"{counted(len(scores.topics), 'topic')}. "
            "Best, median and worst are over all runs, topic by topic."
        )
        for m, measure in enumerate(scores.measures):
            values, median = scores.by_topic[m, own], self._field[m, 1]
            summary = [
                [
                    name,
                    "yes" if at in track.pool.contributors else "no",
                    with_interval(track.intervals[m][at], 4),
                    str(self._rank[m, at]),
                    *(
                        str(np.count_nonzero(side))
                        for side in (row > median, row == median, row < median)
                    ),
                ]
                for at, name, row in zip(own, names, values, strict=True)
            ]
            yield Heading(measure, 2)
            yield Table(
                ["Run", "Pooled", "Score (95%)", "Rank", "Topics above median", "At", "Below"],
                summary,
                2,
            )
            if m == 0 and len(scores.topics) <= _MOST_CHARTED:
                yield self._chart(own)
            relevant = [f"{track.topic_effort[topic].relevant:,}" for topic in scores.topics]
            columns = (
                scores.topics,
                relevant,
                *map(_column, values.tolist()),
                *self._field_text[m],
            )
            yield Table(
                ["Topic", "Relevant", *names, *_FIELD],
                list(zip(*columns, strict=True)),
                sortable=True,
            )

    def _chart(self, own: list[int]) -> Chart:
        scores = self._track.scores
        order = np.argsort(-self._field[0, 1], kind="stable")
        order = order[~np.isnan(self._field[0, 1, order])]
        topics, field = [scores.topics[at] for at in order], self._field[0][:, order].T.tolist()
        backdrop = [
            Point(n, median, "", worst, best) for n, (best, median, worst) in enumerate(field, 1)
        ]
        series = [
            Series(
                scores.runs[at],
                [
                    Point(n, value, f"{scores.runs[at]}, topic {topic}: {value:.4f}")
                    for n, (topic, value) in enumerate(
                        zip(topics, scores.by_topic[0, at, order].tolist(), strict=True), 1
                    )
                ],
                "points",
            )
            for at in own
        ]
        x, y = (
            Axis("Topics, from the easiest", whole=True),
            Axis(scores.measures[0], from_zero=True),
        )
        series.append(Series("Median, and worst to best", backdrop, "backdrop"))
        return Chart("by-topic", "Against the field, topic by topic", x, y, series)


def _column(values: list[float]) -> list[str]:
    return [f"{value:.4f}" if value == value else "left out" for value in values]
