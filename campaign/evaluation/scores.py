"""Scoring runs against qrels. Each run file is scored as it is read, and then let go."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from campaign.core.arrays import Floats, Mask
from campaign.core.choices import Compat, Invalid, Order
from campaign.core.matches import Matches, blocks_of
from campaign.core.problems import Problem, quoted, raise_errors, refusal
from campaign.core.qrels import Qrels
from campaign.core.runs import Run, RunSet
from campaign.core.scores import Scores
from campaign.core.workers import Workers
from campaign.evaluation.label_notices import label_notices, stranger_notices
from campaign.evaluation.lost_zeros import differs_in_zeros, zeros_notices
from campaign.formats.qrels import parse_qrels
from campaign.formats.runs import RunRules
from campaign.formats.source import read_source
from campaign.scoring.counting import Lanes, lanes_for
from campaign.scoring.curves import Curves, Point
from campaign.scoring.labels import Labels, without_model
from campaign.scoring.prels import left_out_topics
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import BLOCK_SIZE, Block, Conventions, overall
from campaign.submissions.held_runs import under_rules
from campaign.submissions.intake import Intake
from campaign.submissions.reading import read_submissions


@dataclass(frozen=True)
class EvalOptions:
    """How runs are read and scored."""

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
    """Scores, with the measures and qrels that gave them."""

    scores: Scores
    measures: Sequence[Measure]
    qrels: Qrels
    answered: Mask
    """(runs, topics): whether the run has the topic."""
    notices: list[Problem]


def evaluate_runs(
    judgments: Path | Qrels,
    runs: Sequence[Path] | RunSet,
    measures: Sequence[Measure],
    options: EvalOptions,
    workers: Workers,
) -> Evaluation:
    """Either side may be loaded already, and then scores as its files would."""
    if modelled := [measure.name for measure in measures if measure.definition.modelled]:
        raise without_model(quoted(modelled[0]))
    qrels, notices = _mapped_qrels(judgments, options)
    conventions, labels = options.conventions, Labels(qrels)
    lanes = {count: Lanes([labels], count) for count in (2, 4)}

    answered_only = conventions.compat is not None and not options.all_topics
    topics = qrels.topics if options.by_topic else ()
    left_out = left_out_topics(qrels, measures, conventions.threshold)[:, np.newaxis]

    def score(matches: Matches) -> tuple[Floats, Floats, Mask]:
        lane, answered = lanes[lanes_for(int(matches.length.max()))], matches.length > 0
        values = Block(matches).score(lane, measures, conventions)[0]
        if answered_only:
            values[:, ~answered] = np.nan
        if left_out.any():
            values = np.where(left_out, np.nan, values)
            _refuse_unscored(measures, values)
        means, kept = overall(measures, qrels.topics, values), slice(len(topics))
        return values[..., kept].copy(), means, answered[np.newaxis, :, kept].copy()

    if isinstance(runs, RunSet):
        names, scored, problems = _each_block(qrels, runs, options, score, workers)
    else:
        names, scored, problems = _each_run(qrels, runs, options, score, workers)
    by_topic, means, answered = (np.concatenate(part, axis=1) for part in zip(*scored, strict=True))
    if answered_only:
        problems = [_under_compat(problem, conventions.compat) for problem in problems]
        raise_errors(problems)
    notices += [*label_notices(qrels, conventions.threshold, measures), *problems]
    scores = Scores(tuple(measure.name for measure in measures), names, topics, by_topic, means)
    return Evaluation(scores, measures, qrels, answered[0], notices)


def run_curves(
    judgments: Path | Qrels,
    runs: Sequence[Path] | RunSet,
    points: Callable[[Curves], Iterable[Point]],
    options: EvalOptions,
    workers: Workers,
) -> tuple[dict[str, list[Point]], list[Problem]]:
    """Each run's precision-recall points, by its name."""
    qrels, notices = _mapped_qrels(judgments, options)
    labels = Labels(qrels)

    def curve(matches: Matches) -> list[Point]:
        return list(points(Curves.of(matches, labels, options.conventions)))

    if isinstance(runs, RunSet):
        names, curves, problems = _each_block(qrels, runs, options, curve, workers, together=False)
    else:
        names, curves, problems = _each_run(qrels, runs, options, curve, workers)
    return dict(zip(names, curves, strict=True)), notices + problems


def _mapped_qrels(judgments: Path | Qrels, options: EvalOptions) -> tuple[Qrels, list[Problem]]:
    if isinstance(judgments, Qrels):
        return judgments.on_pooled_topics().mapped(options.grade_map), []
    return parse_qrels(read_source(judgments), options.grade_map)


def _each_run[Kept](
    qrels: Qrels,
    files: Sequence[Path],
    options: EvalOptions,
    keep: Callable[[Matches], Kept],
    workers: Workers,
) -> tuple[tuple[str, ...], list[Kept], list[Problem]]:
    def matched(run: Run) -> tuple[Kept, int, bool]:
        matches = _matches(run, qrels, options)
        return keep(matches), len(matches.pair), differs_in_zeros(run, qrels.pairs)

    intake = Intake(files, _rules(qrels, options), topics=qrels.topics)
    submissions = read_submissions(intake, matched, workers)
    accepted = submissions.accepted()
    names = tuple(each.metadata.name for each, _ in accepted)
    kept, met, differs = zip(*(result for _, result in accepted), strict=True)
    doubts = [*stranger_notices(names, met), *zeros_notices(names, differs)]
    return names, list(kept), [*submissions.problems, *doubts]


def _each_block[Kept](
    qrels: Qrels,
    held: RunSet,
    options: EvalOptions,
    keep: Callable[[Matches], Kept],
    workers: Workers,
    *,
    together: bool = True,
) -> tuple[tuple[str, ...], list[Kept], list[Problem]]:
    """`_each_run` for loaded runs. `together` gives `keep` several at once, which is quicker."""
    runs, problems = under_rules(held, _rules(qrels, options), qrels.topics)
    matches = workers.map("Matching runs", lambda run: _matches(run, qrels, options), runs.runs)
    singly = [slice(at, at + 1) for at in range(len(matches))]
    blocks = blocks_of(matches, BLOCK_SIZE) if together else singly
    kept = workers.map("Scoring runs", lambda own: keep(Matches.concat(matches[own])), blocks)
    strangers = stranger_notices(runs.names, [len(each.pair) for each in matches])
    differs = [differs_in_zeros(run, qrels.pairs) for run in runs.runs]
    return runs.names, kept, [*problems, *strangers, *zeros_notices(runs.names, differs)]


def _rules(qrels: Qrels, options: EvalOptions) -> RunRules:
    single_precision = options.conventions.compat is Compat.V9
    return RunRules(options.invalid, options.order, single_precision, numeric_ids=qrels.numeric_ids)


def _matches(run: Run, qrels: Qrels, options: EvalOptions) -> Matches:
    return Matches.of(run.top(options.top) if options.top else run, qrels.pairs)


def _refuse_unscored(measures: Sequence[Measure], values: Floats) -> None:
    for measure, by_topic in zip(measures, values, strict=True):
        if np.isnan(by_topic).all(axis=1).any():
            cause = f"a run answers none of the topics that {quoted(measure.name)} can score"
            raise refusal("no-topics", cause, "`-c`, or `all_topics=True`, scores them 0.")


def _under_compat(problem: Problem, compat: Compat | None) -> Problem:
    if problem.kind != "missing-topics":
        return problem
    otherwise = "`-c`, or `all_topics=True` in Python, scores them 0."
    if compat is Compat.V9:
        return replace(problem, remedy=f"trec_eval 9 leaves them out of the mean; {otherwise}")
    return replace(problem, remedy=f"trec_eval 10 stops here; {otherwise}", severity="error")
