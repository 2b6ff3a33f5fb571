"""Scores in trec_eval's layout."""

import math
from collections.abc import Iterator

import numpy as np

from campaign.core.choices import Compat
from campaign.evaluation.scores import EvalOptions, Evaluation
from campaign.render.blocks import printable
from campaign.scoring.names import SETS
from campaign.scoring.registry import Measure


def trec_lines(
    evaluation: Evaluation, options: EvalOptions, *, by_topic: bool, run_ids: bool
) -> Iterator[str]:
    scores, compat = evaluation.scores, options.conventions.compat
    measures = sorted(enumerate(evaluation.measures), key=lambda each: _printing_order(each[1]))
    topics = sorted(range(len(scores.topics)), key=scores.topics.__getitem__) if by_topic else []
    for run, name in enumerate(scores.runs):
        values = scores.by_topic[:, run].T.tolist()
        for topic in topics:
            if evaluation.answered[run, topic] or compat is not Compat.V9:
                for at, measure in measures:
                    if math.isnan(values[topic][at]):  # the measure leaves this topic out
                        continue
                    if measure.definition.total != "geometric mean" and not measure.is_plain(
                        "num_q"
                    ):
                        yield _line(measure, scores.topics[topic], values[topic][at])
        if run_ids:
            yield f"{'runid':<22}\tall\t{printable(name)}"
        for at, measure in measures:
            value = scores.overall[at, run]
            if compat and options.all_topics and measure.is_plain("num_rel"):
                value = np.count_nonzero(evaluation.qrels.grade > 0)  # trec_eval ignores -l here
            yield _line(measure, "all", value)


def _line(measure: Measure, topic: str, value: float) -> str:
    number = f"{value:.0f}" if measure.definition.total == "sum" else f"{value:6.4f}"
    return f"{measure.trec_name or measure.name:<22}\t{printable(topic)}\t{number}"


def _printing_order(measure: Measure) -> tuple[int, float]:
    order, definition = SETS["all_trec"], measure.definition
    at = measure.cutoff or measure.arguments.get(definition.at or "")
    family = definition.series if at is not None and definition.series else definition.name
    place = order.index(family) if family in order else len(order)
    return place, at if isinstance(at, int | float) else 0
