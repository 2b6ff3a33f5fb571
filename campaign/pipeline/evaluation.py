"""Scoring run files against a qrels file. Each run is scored as it is read, and then let go."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from campaign.core.arrays import Floats, Mask
from campaign.core.choices import Compat, Invalid, Order
from campaign.core.matches import Matches
from campaign.core.problems import Problem, quoted, raise_errors
from campaign.core.qrels import Qrels
from campaign.core.runs import Run, RunSet
from campaign.core.scores import Scores
from campaign.core.workers import Workers
from campaign.formats.intake import Intake
from campaign.formats.qrels import parse_qrels
from campaign.formats.run_topics import on_topics
from campaign.formats.runs import RunRules
from campaign.formats.source import read_source
from campaign.formats.submissions import read_submissions
from campaign.pipeline.label_notices import label_notices, stranger_notices
from campaign.scoring.counting import Lanes, lanes_for
from campaign.scoring.curves import Curves, Point
from campaign.scoring.labels import Labels, without_model
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import Block, Conventions, Scorer, collect, overall

Kept = TypeVar("Kept")


@dataclass(frozen=True)
class EvalOptions:
    conventions: Conventions = field(default_factory=Conventions)
    grade_map: Mapping[int, int] = field(default_factory=dict)
    top: int | None = None
    """Keep this many documents a topic."""
    all_topics: bool = False
    """Score a missing topic 0 even under `compat`, as trec_eval's `-c` does."""
    invalid: Invalid = Invalid.FAIL
    order: Order = Order.SCORE
    by_topic: bool = True
    """Keep each topic's scores. Without them the result has no topics, and stays small."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: Scores
    measures: Sequence[Measure]
    qrels: Qrels
    answered: Mask
    """(runs, topics): whether the run has the topic."""
    notices: list[Problem]


def evaluate_files(
    judgments: Path | Qrels,
    run_files: Sequence[Path],
    measures: Sequence[Measure],
    options: EvalOptions,
    workers: Workers,
) -> Evaluation:
    if modelled := [measure.name for measure in measures if measure.definition.modelled]:
        raise without_model(quoted(modelled[0]))
    if isinstance(judgments, Qrels):
        qrels, notices = judgments, list[Problem]()
    else:
        qrels, notices = parse_qrels(read_source(judgments), options.grade_map)
    conventions, labels = options.conventions, Labels(qrels)
    lanes = {count: Lanes([labels], count) for count in (2, 4)}

    answered_only = conventions.compat is not None and not options.all_topics
    topics = qrels.topics if options.by_topic else ()

    def score(matches: Matches) -> tuple[Floats, Floats, Mask]:
        lane, answered = lanes[lanes_for(int(matches.length.max()))], matches.length > 0
        values = Block(matches).score(lane, measures, conventions)[0]
        if answered_only:
            values[:, ~answered] = np.nan
        means, kept = overall(measures, qrels.topics, values), slice(len(topics))
        return values[..., kept].copy(), means, answered[np.newaxis, :, kept].copy()

    names, scored, problems = _each_run(qrels, run_files, options, score, workers)
    by_topic, means, answered = (np.concatenate(part, axis=1) for part in zip(*scored, strict=True))
    if answered_only:
        problems = [_under_compat(problem, conventions.compat) for problem in problems]
        raise_errors(problems)
    notices += [*label_notices(qrels, conventions.threshold, measures), *problems]
    scores = Scores(tuple(measure.name for measure in measures), names, topics, by_topic, means)
    return Evaluation(scores, measures, qrels, answered[0], notices)


def evaluate_runs(
    qrels: Qrels, runs: RunSet, measures: Sequence[Measure], options: EvalOptions, workers: Workers
) -> tuple[Scores, list[Problem]]:
    runs, notices = on_topics(runs, qrels.topics)
    if options.top:
        runs = replace(runs, runs=tuple(run.top(options.top) for run in runs.runs))
    scorer = Scorer.of(runs, qrels.pairs, options.conventions, workers)
    notices += stranger_notices(runs.names, [len(matches.pair) for matches in scorer.matches])
    notices += label_notices(qrels, options.conventions.threshold, measures)
    return collect(
        measures, runs.names, qrels.topics, scorer.by_topic([qrels], measures)[0]
    ), notices


def curves_of_files(
    qrels_file: Path,
    run_files: Sequence[Path],
    points: Callable[[Curves], Iterable[Point]],
    options: EvalOptions,
    workers: Workers,
) -> tuple[dict[str, list[Point]], list[Problem]]:
    qrels, notices = parse_qrels(read_source(qrels_file), options.grade_map)
    labels = Labels(qrels)

    def curve(matches: Matches) -> list[Point]:
        return list(points(Curves.of(matches, labels, options.conventions)))

    names, curves, problems = _each_run(qrels, run_files, options, curve, workers)
    return dict(zip(names, curves, strict=True)), notices + problems


def _each_run(
    qrels: Qrels,
    files: Sequence[Path],
    options: EvalOptions,
    keep: Callable[[Matches], Kept],
    workers: Workers,
) -> tuple[tuple[str, ...], list[Kept], list[Problem]]:
    def matched(run: Run) -> tuple[Kept, int]:
        matches = Matches.of(run.top(options.top) if options.top else run, qrels.pairs)
        return keep(matches), len(matches.pair)

    rules = RunRules(
        options.invalid,
        options.order,
        options.conventions.compat is Compat.V9,
        numeric_ids=qrels.numeric_ids,
    )
    submissions = read_submissions(Intake(files, rules, topics=qrels.topics), matched, workers)
    accepted = submissions.accepted()
    names = tuple(each.entrant.name for each, _ in accepted)
    strangers = stranger_notices(names, [met for _, (_, met) in accepted])
    return names, [kept for _, (kept, _) in accepted], [*submissions.problems, *strangers]


def _under_compat(problem: Problem, compat: Compat | None) -> Problem:
    if problem.kind != "missing-topics":
        return problem
    if compat is Compat.V9:
        return replace(
            problem, remedy="trec_eval 9 leaves them out of the mean; `-c` scores them 0."
        )
    return replace(problem, remedy="trec_eval 10 stops here; `-c` scores them 0.", severity="error")
