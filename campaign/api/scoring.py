"""Scoring and pooling, which need no config."""

from collections.abc import Mapping

from campaign.api import arguments
from campaign.api.data import (
    Data,
    Runs,
    listed,
    load_qrels,
    load_runs,
    paths_in,
    reading_for,
    rules_of,
    warn,
)
from campaign.core.pool import Pool
from campaign.core.problems import refusal
from campaign.core.qrels import MAX_GRADE, Qrels
from campaign.core.scores import Scores
from campaign.core.workers import Workers
from campaign.evaluation.scores import EvalOptions, evaluate_files
from campaign.pooling.depth import contributors, depth_pool
from campaign.scoring.labels import Gains
from campaign.scoring.names import DEFAULT_MEASURES, MeasureError, parse_measures
from campaign.scoring.parameters import gains_of
from campaign.scoring.scorer import Conventions
from campaign.submissions.intake import Intake
from campaign.submissions.pool_files import pool_files


def evaluate(
    qrels: Data | Qrels,
    runs: Runs,
    measures: object = DEFAULT_MEASURES,
    *,
    threshold: int = 1,
    gains: Mapping[int, float] = {},
    grade_map: Mapping[int, int] = {},
    judged_only: bool = False,
    top: int | None = None,
    compat: str | None = None,
    all_topics: bool = False,
    invalid: str | None = None,
    order: str | None = None,
    jobs: int | None = None,
) -> Scores:
    """The scores of `campaign eval`. `evaluate(...)["map"]` maps each run's name to its score.

    `measures` are names or ir_measures' objects. A missing topic scores 0, except that under
    `compat` it does so only with `all_topics`, which is the command's `-c`.
    """
    try:
        chosen = parse_measures(arguments.measure_names(measures))
    except MeasureError as error:
        raise refusal("measure", str(error).rstrip(".")) from None
    reading, workers = reading_for(runs, invalid, order, compat), Workers(jobs)
    conventions = Conventions(
        arguments.whole_number("threshold", threshold),
        _gains(gains),
        reading.compat,
        arguments.flag("judged_only", judged_only),
    )
    options = EvalOptions(
        conventions,
        _grade_map(grade_map),
        None if top is None else arguments.whole_number("top", top),
        arguments.flag("all_topics", all_topics),
        reading.invalid,
        reading.order,
    )
    labels, runs = load_qrels(qrels), listed(runs)
    scored = paths_in(runs) or load_runs(runs, invalid=invalid, order=order, compat=compat)
    evaluation = evaluate_files(labels, scored, chosen, options, workers)
    warn(evaluation.notices)
    return evaluation.scores


def pool(
    runs: Runs,
    depth: int,
    *,
    runs_per_group: int | None = None,
    invalid: str | None = None,
    order: str | None = None,
) -> Pool:
    """The pairs in the top `depth` of any pooled run."""
    depth, runs = arguments.whole_number("depth", depth), listed(runs)
    if runs_per_group is not None:
        runs_per_group = arguments.whole_number("runs_per_group", runs_per_group)
    if files := paths_in(runs):
        intake = Intake(files, rules_of(reading_for(runs, invalid, order, None)))
        found, notices = pool_files(intake, depth, runs_per_group, Workers())
        warn(notices)
        return found
    held = load_runs(runs, invalid=invalid, order=order)
    return depth_pool(held, contributors(held.run_metadata, runs_per_group), depth)


def _gains(gains: object) -> Gains:
    given = arguments.mapping("gains", gains, "{1: 1, 2: 3}")
    try:
        return gains_of(given)
    except TypeError, ValueError, OverflowError:
        wanted = "grades with gains of 0 or more, such as {1: 1, 2: 3}"
        raise arguments.bad_argument("gains", gains, wanted) from None


def _grade_map(grade_map: object) -> dict[int, int]:
    def grade(value: object) -> int:
        return arguments.whole_number("grade_map", value, -MAX_GRADE, MAX_GRADE)

    given = arguments.mapping("grade_map", grade_map, "{-2: 0}")
    return {grade(old): grade(new) for old, new in given.items()}
