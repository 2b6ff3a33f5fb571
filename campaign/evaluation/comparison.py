"""Significance tests between runs, one measure at a time."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from campaign.core.arrays import Floats
from campaign.core.problems import Problem, quoted, raise_errors, refusal, suggestion
from campaign.core.workers import Workers
from campaign.evaluation.scores import Evaluation
from campaign.scoring.prels import scored_topics
from campaign.scoring.registry import Measure
from campaign.scoring.significance import (
    Criterion,
    PairTests,
    mean_intervals,
    pair_tests,
    run_pairs,
)


@dataclass(frozen=True, eq=False)
class MeasureComparison:
    """The runs' means on one measure, and the tests between them."""

    measure: Measure
    mean: Floats
    """For each run, as are the ends of its 95% interval. Geometric where the measure is."""
    low: Floats
    high: Floats
    tests: PairTests


@dataclass(frozen=True, eq=False)
class Comparison:
    """The tests between some runs, on each measure."""

    runs: tuple[str, ...]
    topics: int
    criterion: Criterion
    baseline: int | None
    measures: Sequence[MeasureComparison]
    notices: list[Problem]


def on_log_scale(measure: Measure) -> bool:
    return measure.definition.total == "geometric mean"


def find_run(name_or_file: str, runs: Sequence[str], run_files: Sequence[Path]) -> int:
    if name_or_file in runs:
        return runs.index(name_or_file)
    paths = [os.path.realpath(file) for file in run_files]
    # Runs keep the order of their files, unless one was skipped or given twice.
    if len(paths) == len(runs) and os.path.realpath(name_or_file) in paths:
        return paths.index(os.path.realpath(name_or_file))
    cause = f"no run is named {quoted(name_or_file)}"
    raise refusal("unknown-run", cause, suggestion(name_or_file, runs))


def compare(
    evaluation: Evaluation, criterion: Criterion, seed: int, baseline: int | None, workers: Workers
) -> Comparison:
    runs, by_topic = evaluation.scores.runs, list(map(scored_topics, evaluation.scores.by_topic))
    topics = [values.shape[1] for values in by_topic]
    problems = criterion.problems(len(runs), min(topics), len(run_pairs(len(runs), baseline)[0]))
    raise_errors(problems)

    def tested(at: int) -> MeasureComparison:
        measure = evaluation.measures[at]
        scores = measure.additive(by_topic[at])
        means = np.array([scores.mean(axis=1), *mean_intervals(scores)])
        mean, low, high = np.exp(means) if on_log_scale(measure) else means
        tests = pair_tests(scores, criterion, seed, baseline)
        return MeasureComparison(measure, mean, low, high, tests)

    measures = workers.map("Testing", tested, range(len(evaluation.measures)))
    notices = [*evaluation.notices, *problems]
    return Comparison(runs, max(topics), criterion, baseline, measures, notices)
