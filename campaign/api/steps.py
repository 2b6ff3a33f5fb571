"""A campaign's steps, on runs and qrels in hand. Settings are those of a config's track."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from campaign.api.data import Data, choice, load_qrels, load_runs, load_topics, paths_in, warn
from campaign.api.whole import Result, run
from campaign.config.loading import Config, Given, config_in_hand
from campaign.core.choices import Compat, Invalid
from campaign.core.pool import Pool
from campaign.core.problems import refusal
from campaign.core.qrels import Qrels
from campaign.core.runs import RunSet
from campaign.core.scores import Scores
from campaign.core.workers import Workers
from campaign.judging.cost import Cost
from campaign.pipeline.evaluation import EvalOptions, evaluate_files, evaluate_runs
from campaign.pipeline.inputs import TrackReader
from campaign.pipeline.track import judge_track
from campaign.pooling.depth import contributors, depth_pool
from campaign.scoring.names import DEFAULT_MEASURES, MeasureError, parse_measures
from campaign.scoring.parameters import gains_of
from campaign.scoring.scorer import Conventions

Runs = Data | RunSet
Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Judged:
    qrels: Qrels
    cost: Cost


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
    if isinstance(qrels, str | PathLike) and (files := paths_in(runs)):
        evaluation = evaluate_files(Path(qrels), files, chosen, options, Workers(jobs))
        scores, notices = evaluation.scores, evaluation.notices
    else:
        held = load_runs(runs, invalid=invalid, compat=compat, jobs=jobs)
        scores, notices = evaluate_runs(load_qrels(qrels), held, chosen, options, Workers(jobs))
    warn(notices)
    return scores


def pool(runs: Runs, depth: int, *, runs_per_group: int | None = None) -> Pool:
    """The pairs in the top `depth` of any pooled run."""
    if depth < 1:
        raise refusal("setting", "`depth` starts at 1")
    held = load_runs(runs)
    return depth_pool(held, contributors(held.entrants, runs_per_group), depth)


def judge(
    runs: Runs, truth: Data | Qrels, *, seed: int = 0, jobs: int | None = None, **settings: Any
) -> Judged:
    """Simulate judging a pool: `judge(runs, truth, depth=10, strategy="hedge", budget=20)`."""
    reader = TrackReader(in_hand(runs, truth, None, seed, settings), 0)
    inputs, judging = judge_track(reader, Workers(jobs))
    warn(inputs.notices)
    return Judged(judging.final.qrels, judging.desk.meter.price(judging.final.total))


def study(
    runs: Runs | None = None,
    *,
    truth: Data | Qrels | None = None,
    recorded: Data | Qrels | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Result:
    """A whole one-track campaign: `study(runs, recorded=qrels, studies=["leave_out"])`."""
    return run(in_hand(runs, truth, recorded, seed, settings), jobs=jobs, scheduler=scheduler)


def in_hand(
    runs: Runs | None,
    truth: Data | Qrels | None,
    recorded: Data | Qrels | None,
    seed: int,
    settings: Settings,
) -> Config:
    """A keyword may be a key of the track, or of its `pool`, `judging` or `relevance`."""
    labels = {
        key: data for key, data in (("truth", truth), ("recorded", recorded)) if data is not None
    }
    topics = settings.get("topics")
    reading = {key: settings[key] for key in ("invalid", "order", "compat") if key in settings}
    given = Given(
        None if runs is None else load_runs(runs, **reading),
        next(map(load_qrels, labels.values()), None),
        None if topics is None else load_topics(topics),
    )
    rest = {
        key: value for key, value in settings.items() if key not in ("topics", "invalid", "order")
    }
    return config_in_hand({**rest, **dict.fromkeys(labels, Given.MARK)}, given, seed)
