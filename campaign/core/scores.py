"""Scores."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaign.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scores:
    measures: tuple[str, ...]
    runs: tuple[str, ...]
    topics: tuple[str, ...]
    by_topic: Floats
    """(measures, runs, topics). NaN marks a topic that trec_eval 9's rules leave out."""
    overall: Floats
    """(measures, runs): the mean over topics, or the sum or geometric mean where that is usual."""

    def __getitem__(self, measure: str) -> dict[str, float]:
        """Each run's overall score."""
        row = dict(zip(self.measures, self.overall, strict=True))[measure]
        return dict(zip(self.runs, row.tolist(), strict=True))

    def rows(self, run: int, *, topics: bool, overall: bool) -> Iterator[tuple[str, str, float]]:
        """(topic, measure, value) for one run; the overall score has the topic `all`."""
        blocks: list[tuple[str, list[float]]] = []
        if topics:
            blocks += zip(self.topics, self.by_topic[:, run].T.tolist(), strict=True)
        if overall:
            blocks.append(("all", self.overall[:, run].tolist()))
        for topic, values in blocks:
            for measure, value in zip(self.measures, values, strict=True):
                if value == value:  # not NaN
                    yield topic, measure, value
