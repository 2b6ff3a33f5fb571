"""One track, from its inputs to its result: pool, judge, price, score and study."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from campaign.config.models import Track
from campaign.config.studies import DepthStudy
from campaign.core.arrays import Mask
from campaign.core.lazy import lazy
from campaign.core.pool import Pool
from campaign.core.problems import Problem, counted, listing, notice, refusal
from campaign.core.qrels import Qrels
from campaign.core.runs import RunSet
from campaign.core.workers import Workers
from campaign.judging.assessors import Assessor, SimulatedJudge
from campaign.judging.cost import Tariff
from campaign.judging.loop import judge_pool
from campaign.pipeline.evaluation import label_notices
from campaign.pipeline.inputs import TrackInputs
from campaign.pipeline.pool_choice import PoolChoice, choose_pool
from campaign.pipeline.result import Effort, TrackResult
from campaign.pooling.depth import depth_pool
from campaign.scoring.names import parse_measures
from campaign.scoring.parameters import gains_of
from campaign.scoring.scorer import Conventions, Scorer, collect
from campaign.studies.depth import depth_levels, labelled_share, usual_depths
from campaign.studies.findings import find
from campaign.studies.leave_out import leave_out_levels
from campaign.studies.levels import Level
from campaign.studies.reduction import reduction_levels
from campaign.studies.reference import References
from campaign.studies.runner import StudyRunner


@dataclass(frozen=True, eq=False)
class Judged:
    """A track's pool and judgments, all on one table of pairs."""

    pool: Pool
    labels: Qrels
    deepest: Qrels
    """Judged as deep as any study looks."""
    final: Qrels
    recorded: bool

    @lazy
    def paid(self) -> Mask:
        return self.final.judged if self.recorded else self.final.pooled

    def for_topics(self, topics: tuple[str, ...]) -> "Judged":
        pairs = self.final.for_topics(topics).pairs
        rows = self.final.pairs.per_topic(self.final.judged)[self.final.pairs.topic] > 0
        pool = replace(self.pool, pairs=pairs, best_rank=self.pool.best_rank[rows])
        labels, deepest, final = (
            replace(qrels.for_topics(topics), pairs=pairs)
            for qrels in (self.labels, self.deepest, self.final)
        )
        return Judged(pool, labels, deepest, final, self.recorded)


def run_track(track: Track, inputs: TrackInputs, seed: int, workers: Workers) -> TrackResult:
    runs, labels = inputs.runs, inputs.labels
    recorded = track.judging.recorded is not None
    labelled = None if labels.complete else labels.pairs.subset(_labelled(labels, recorded))
    choice = choose_pool(track.pool, runs, labelled)
    track = _resolved(track, choice)
    tariff = Tariff(**track.judging.cost.model_dump())
    whole = judged = _judge(track, runs, labels, choice, seed)
    notices = list(inputs.notices)
    if (topics := whole.final.judged_topics) != runs.topics:
        notices.append(_lost_topics(runs.topics, topics))
        runs, judged = runs.for_topics(topics), whole.for_topics(topics)

    measures, threshold = parse_measures(track.measures), track.relevance.threshold
    conventions = Conventions(threshold, gains_of(track.relevance.gains), track.compat)
    scorer = Scorer.of(runs, judged.final.pairs, conventions, workers)
    references = References.of(
        scorer, measures, judged.final, None if recorded else judged.labels, seed
    )
    levels = list(_levels(track, judged, scorer, choice, seed))
    studies = StudyRunner(scorer, measures, references, tariff).run(levels, workers)
    effort, topic_effort = _efforts(whole, threshold, tariff)
    brought = whole.final.pooled & whole.pool.to_depth(choice.depth)
    return TrackResult(
        settings=track,
        entrants=runs.entrants,
        titles=inputs.titles,
        source="recorded" if recorded else "complete truth" if labels.complete else "truth",
        label_count=int(np.count_nonzero(labels.judged)),
        pool=choice,
        pool_labelled=labelled_share(whole.pool, choice.depth, _labelled(whole.labels, recorded)),
        pool_accounts_for=int(np.count_nonzero(brought)) / effort.pooled,
        qrels=whole.final,
        effort=effort,
        topic_effort=topic_effort,
        scores=collect(measures, runs.names, runs.topics, references.by_topic),
        studies=studies,
        findings=find(studies, measures),
        notices=[*notices, *label_notices(judged.final, threshold, measures)],
    )


def _labelled(labels: Qrels, recorded: bool) -> Mask:
    """A record that lists a pair as unjudged still shows that the campaign pooled it."""
    return labels.pooled if recorded else labels.judged


def _resolved(track: Track, choice: PoolChoice) -> Track:
    studies = track.studies
    if studies.depth and not studies.depth.depths:
        studies = studies.model_copy(
            update={"depth": DepthStudy(depths=usual_depths(choice.depth))}
        )
    pool = track.pool.model_copy(update={"depth": choice.depth})
    return track.model_copy(update={"pool": pool, "studies": studies})


def _depths(track: Track) -> list[int]:
    return (track.studies.depth and track.studies.depth.depths) or []


def _judge(track: Track, runs: RunSet, labels: Qrels, choice: PoolChoice, seed: int) -> Judged:
    deepest = max([choice.depth, *_depths(track)])
    pool = depth_pool(runs, choice.contributors, deepest)
    pairs = pool.pairs.union(labels.pairs)
    pool, labels = pool.on(pairs), labels.on(pairs)
    if track.judging.recorded:
        return Judged(pool, labels, labels, labels, recorded=True)
    assessors = [Assessor(a.name, a.miss, a.false_alarm) for a in track.judging.assessors]
    judge = SimulatedJudge(labels, assessors, track.relevance.threshold, seed)
    qrels = judge_pool(pairs, pool.to_depth(deepest), judge)
    final = qrels.within(pool.to_depth(choice.depth))
    if not final.judged.any():
        remedy = "Do the runs and the truth use the same document ids?"
        raise refusal("no-judgments", f"track {track.name}: no pooled pair has a label", remedy)
    return Judged(pool, labels, qrels, final, recorded=False)


def _lost_topics(before: tuple[str, ...], after: tuple[str, ...]) -> Problem:
    lost = sorted(set(before) - set(after), key=before.index)
    cause = f"no pooled pair has a label in {counted(len(lost), 'topic')}: {listing(lost)}"
    return notice("lost-topics", cause, "They are not scored, nor counted in the studies.")


def _levels(
    track: Track, judged: Judged, scorer: Scorer, choice: PoolChoice, seed: int
) -> Iterator[Level]:
    studies, paying = track.studies, not judged.recorded
    labelled = _labelled(judged.labels, judged.recorded)
    yield from depth_levels(
        _depths(track), judged.pool, judged.deepest, labelled, pays_for_unjudged=paying
    )
    if reduction := studies.reduction:
        threshold = track.relevance.threshold
        yield from reduction_levels(
            reduction.levels, reduction.trials, judged.final, threshold, seed
        )
    if studies.leave_out:
        yield from leave_out_levels(
            studies.leave_out.by,
            scorer.runs.entrants,
            choice.contributors,
            scorer.matches,
            choice.depth,
            judged.final,
            pays_for_unjudged=paying,
        )


def _efforts(judged: Judged, threshold: int, tariff: Tariff) -> tuple[Effort, dict[str, Effort]]:
    final = judged.final
    masks = (final.pooled, final.grade >= threshold, final.pooled & ~final.judged, judged.paid)
    counts = np.array([final.pairs.per_topic(mask) for mask in masks]).T

    def effort(pooled: int, relevant: int, unjudged: int, paid: int) -> Effort:
        return Effort(pooled, relevant, unjudged, tariff.price(paid))

    by_topic = {
        topic: effort(*row) for topic, row in zip(final.topics, counts.tolist(), strict=True)
    }
    return effort(*counts.sum(axis=0).tolist()), by_topic
