"""Scores."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from campaign.core.arrays import Floats
from campaign.core.problems import quoted, refusal, suggestion
from campaign.core.tabular import DataTable, Row, Tabular


@dataclass(frozen=True, eq=False)
class Scores(Tabular):
    """Each run's score under each measure, by topic and overall."""

    measures: tuple[str, ...]
    runs: tuple[str, ...]
    topics: tuple[str, ...]
    by_topic: Floats
    """(measures, runs, topics). NaN marks a topic that is left out of the overall score."""
    overall: Floats
    """(measures, runs): the mean over topics, or the sum or geometric mean where that is usual."""

    def __getitem__(self, measure: object) -> dict[str, float]:
        """Each run's overall score. A measure is its name, or an ir_measures object."""
        if (name := str(measure)) not in self.measures:
            cause = f"{quoted(name)} is not among the measures that were scored"
            raise refusal("measure", cause, suggestion(name, self.measures))
        row = self.overall[self.measures.index(name)]
        return dict(zip(self.runs, row.tolist(), strict=True))

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        """A row for each run, and a column for each measure."""
        return ("run", *self.measures), zip(self.runs, *self.overall.tolist(), strict=True)

    def per_topic(self) -> DataTable:
        rows = (
            (run, *row)
            for at, run in enumerate(self.runs)
            for row in self.rows(at, topics=True, overall=False)
        )
        return DataTable(("run", "topic", "measure", "value"), list(rows))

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
