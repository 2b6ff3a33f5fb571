"""Scores in trec_eval's layout."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from campaign.core.arrays import Mask
from campaign.core.choices import Compat
from campaign.core.scores import Scores
from campaign.evaluation.scores import EvalOptions, Evaluation
from campaign.render.blocks import printable
from campaign.scoring.names import SETS
from campaign.scoring.registry import Measure


class _Column(NamedTuple):
    """How one measure is printed."""

    at: int
    """Its position among the scores."""
    name: str
    is_count: bool
    by_topic: bool
    total: float | None
    """Printed in place of the overall score."""


@dataclass(frozen=True, eq=False)
class TrecLayout:
    """What trec_eval's output needs besides the scores."""

    columns: list[_Column]
    printed: Mask
    """(runs, topics): version 9 leaves out a topic that the run lacks."""
    run_ids: bool

    @classmethod
    def of(cls, evaluation: Evaluation, options: EvalOptions, *, run_ids: bool) -> Self:
        compat, columns = options.conventions.compat, []
        for at, measure in sorted(enumerate(evaluation.measures), key=lambda m: _order(m[1])):
            kind, total = measure.definition.total, None
            if compat and options.all_topics and measure.is_plain("num_rel"):
                total = int(np.count_nonzero(evaluation.qrels.grade > 0))  # trec_eval ignores -l
            by_topic = kind != "geometric mean" and not measure.is_plain("num_q")
            name = measure.trec_name or measure.name
            columns.append(_Column(at, name, kind == "sum", by_topic, total))
        return cls(columns, evaluation.answered | (compat is not Compat.V9), run_ids)

    def lines(self, scores: Scores) -> Iterator[str]:
        topics = sorted(range(len(scores.topics)), key=scores.topics.__getitem__)
        for run, name in enumerate(scores.runs):
            values = scores.by_topic[:, run].T.tolist()
            for topic in topics:
                for column in self.columns if self.printed[run, topic] else ():
                    value = values[topic][column.at]
                    if column.by_topic and not math.isnan(value):  # NaN: the topic is left out
                        yield _line(column, scores.topics[topic], value)
            if self.run_ids:
                yield f"{'runid':<22}\tall\t{printable(name)}"
            for column in self.columns:
                value = scores.overall[column.at, run] if column.total is None else column.total
                yield _line(column, "all", value)


def _line(column: _Column, topic: str, value: float) -> str:
    number = f"{value:.0f}" if column.is_count else f"{value:6.4f}"
    return f"{column.name:<22}\t{printable(topic)}\t{number}"


def _order(measure: Measure) -> tuple[int, float]:
    order, definition = SETS["all_trec"], measure.definition
    at = measure.cutoff or measure.arguments.get(definition.at or "")
    family = definition.series if at is not None and definition.series else definition.name
    place = order.index(family) if family in order else len(order)
    return place, at if isinstance(at, int | float) else 0
