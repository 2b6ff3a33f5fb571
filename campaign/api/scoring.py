"""Scoring and pooling, which need no config."""

from collections.abc import Iterable, Mapping

from campaign.api.data import Data, Runs, choice, load_qrels, load_runs, paths_in, spelt_for, warn
from campaign.core.choices import Compat, Invalid
from campaign.core.pool import Pool
from campaign.core.problems import refusal
from campaign.core.qrels import Qrels
from campaign.core.scores import Scores
from campaign.core.workers import Workers
from campaign.formats.intake import Intake
from campaign.pipeline.evaluation import EvalOptions, evaluate_files, evaluate_runs
from campaign.pipeline.pool_files import pool_files
from campaign.pooling.depth import contributors, depth_pool
from campaign.scoring.names import DEFAULT_MEASURES, MeasureError, parse_measures
from campaign.scoring.parameters import gains_of
from campaign.scoring.scorer import Conventions


def evaluate(
    qrels: Data | Qrels,
    runs: Runs,
    measures: Iterable[str] = DEFAULT_MEASURES,
    *,
    threshold: int = 1,
    gains: Mapping[int, float] = {},
    judged_only: bool = False,
    top: int | None = None,
    compat: str | None = None,
    invalid: str = "fail",
    jobs: int | None = None,
) -> Scores:
    """`evaluate(...)["map"]` maps each run's name to its score. A missing topic scores 0."""
    if threshold < 1 or (top is not None and top < 1):
        raise refusal("setting", "`threshold` and `top` start at 1")
    try:
        chosen = parse_measures([measures] if isinstance(measures, str) else measures)
    except MeasureError as error:
        raise refusal("measure", str(error).rstrip(".")) from None
    conventions = Conventions(
        threshold, gains_of(gains), choice(Compat, compat) if compat else None, judged_only
    )
    options = EvalOptions(conventions, top=top, all_topics=True, invalid=choice(Invalid, invalid))
    if files := paths_in(runs):
        evaluation = evaluate_files(load_qrels(qrels), files, chosen, options, Workers(jobs))
        scores, notices = evaluation.scores, evaluation.notices
    else:
        held = load_runs(runs, invalid=invalid, compat=compat, jobs=jobs)
        labels = load_qrels(qrels)
        scores, notices = evaluate_runs(
            labels, spelt_for(labels, held, invalid), chosen, options, Workers(jobs)
        )
    warn(notices)
    return scores


def pool(runs: Runs, depth: int, *, runs_per_group: int | None = None) -> Pool:
    """The pairs in the top `depth` of any pooled run."""
    if depth < 1:
        raise refusal("setting", "`depth` starts at 1")
    if files := paths_in(runs):
        found, notices = pool_files(Intake(files), depth, runs_per_group, Workers())
        warn(notices)
        return found
    held = load_runs(runs)
    return depth_pool(held, contributors(held.entrants, runs_per_group), depth)
