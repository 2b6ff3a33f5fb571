"""One track, from its config to its result: pool, judge, price, score and study."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from campaign.core.arrays import Ints, ratio, reduce_segments
from campaign.core.problems import Problem, counted, listing, notice
from campaign.core.topics import unmatched_topics
from campaign.core.workers import Workers
from campaign.evaluation.label_notices import label_notices, stranger_notices
from campaign.evaluation.lost_zeros import differs_in_zeros, zeros_notices
from campaign.judging.agreement import agreement
from campaign.judging.cost import Cost
from campaign.scoring.names import parse_measures
from campaign.scoring.prels import scored_topics
from campaign.scoring.scorer import collect
from campaign.scoring.significance import Criterion
from campaign.studies.bias import bias
from campaign.studies.depth import labelled_share
from campaign.studies.expected import expected_scores
from campaign.studies.findings import find
from campaign.studies.outcomes import LevelScorer
from campaign.studies.reference import References
from campaign.studies.runner import run_studies
from campaign.studies.significance import Survival
from campaign.studies.unpooled import UnpooledStudy
from campaign.track.inputs import TrackInputs
from campaign.track.judging import TrackJudging
from campaign.track.levels import contributions_of, study_levels, with_usual_levels
from campaign.track.overview import overview
from campaign.track.result import Effort, TrackResult


def run_track(inputs: TrackInputs, judging: TrackJudging, workers: Workers) -> TrackResult:
    contributions = contributions_of(judging)
    track = with_usual_levels(judging, contributions)
    runs, labels, final, seed = inputs.runs, judging.labels, judging.final.qrels, judging.seed
    threshold, meter, depth = judging.loop.threshold, judging.loop.meter, judging.choice.depth
    scorer, measures = (
        replace(judging.scorer, topics=final.judged_topics, final=final),
        parse_measures(track.measures),
    )
    truth = labels if judging.source.is_truth else None
    references = References.of(scorer, measures, final, truth, seed)
    levels = list(study_levels(track.studies, judging, contributions))
    survival, doubts = None, []
    if track.studies.significance:
        criterion = Criterion(**track.studies.significance.model_dump())
        fewest = min(scored_topics(values).shape[1] for values in references.by_topic)
        doubts = criterion.problems(len(runs), fewest)
        survival = Survival(criterion, references.targets, references.targets_by_topic, seed)
    scores = collect(measures, runs.names, scorer.topics, references.by_topic)
    studies = run_studies(
        LevelScorer(scorer, measures, references, meter, survival), levels, workers
    )
    found_bias = unpooled = None
    if track.studies.bias and (depths := track.studies.bias.extrapolate_to):
        found_bias = bias(runs, contributions, judging.pool, threshold, depths)
    if wanted := track.studies.unpooled:
        study = UnpooledStudy(
            scorer, contributions, truth, meter, wanted.cutoff, wanted.samples, seed
        )
        unpooled = study.run(workers)
    made = judging.trace.judgments
    judgments = made.take(~made.adjudication)
    effort, topic_effort = _efforts(judging)
    relevant = labels.grade >= threshold
    return TrackResult(
        settings=track,
        run_metadata=runs.run_metadata,
        titles=inputs.titles,
        source=judging.source.kind,
        label_count=int(np.count_nonzero(inputs.labels.judged)),
        pool=judging.choice,
        candidates=int(np.count_nonzero(judging.pool.to_depth(depth))),
        pool_labelled=labelled_share(judging.pool, depth, judging.labelled),
        pool_accounts_for=float(judging.pool.to_depth(depth)[labels.pooled].mean()),
        relevant_share=float(ratio((relevant & (final.grade >= threshold)).sum(), relevant.sum())),
        qrels=final,
        judgments=made,
        agreement=agreement(judgments.pair, judgments.assessor, judgments.grade, threshold),
        effort=effort,
        topic_effort=topic_effort,
        scores=scores,
        intervals=references.with_intervals(measures, scores.overall),
        expected=expected_scores(scorer, measures, final, scores.overall, seed, workers),
        discriminative_power=survival.power if survival else None,
        fullest_scores=references.fullest_scores,
        overview=overview(scorer, final, scores),
        studies=studies,
        bias=found_bias,
        unpooled=unpooled,
        findings=find(studies, measures),
        notices=[
            *inputs.notices,
            *doubts,
            *_scoring_notices(judging),
            *zeros_notices(
                runs.names, [differs_in_zeros(r, inputs.labels.pairs) for r in runs.runs]
            ),
            *label_notices(final.for_topics(scorer.topics), threshold, measures),
        ],
        progress=judging.source.progress(judging),
        model=inputs.model.use(judging) if inputs.model else None,
    )


def _scoring_notices(judging: TrackJudging) -> Iterator[Problem]:
    final, scorer = judging.final.qrels, judging.scorer
    if lost := unmatched_topics(final.topics, final.judged_topics):
        cause = f"no pair is judged in {counted(len(lost), 'topic')}: {listing(lost)}"
        yield notice("lost-topics", cause, "They are not scored.")
    known = judging.source.known(judging)
    yield from stranger_notices(scorer.runs.names, [known[m.pair].any() for m in scorer.matches])


def _efforts(judging: TrackJudging) -> tuple[Effort, dict[str, Effort]]:
    final, meter = judging.final, judging.loop.meter
    qrels, table = final.qrels, final.qrels.pairs
    masks = (
        qrels.pooled,
        qrels.judged,
        qrels.grade >= judging.loop.threshold,
        final.paid & ~qrels.judged,
    )
    counts = np.array([table.per_topic(mask) for mask in masks]).T
    usage = final.usage.map(lambda row: reduce_segments(np.add, row, table.offsets))
    if final.sunk is not None:
        usage += final.sunk[:-1]

    def effort(row: Ints, cost: Cost) -> Effort:
        pooled, judged, relevant, unjudged = row.tolist()
        return Effort(pooled, judged, relevant, unjudged, cost)

    by_topic = {
        topic: effort(row, meter.price(usage[at], overhead=1 / len(counts)))
        for at, (topic, row) in enumerate(zip(qrels.topics, counts, strict=True))
    }
    return effort(counts.sum(axis=0), meter.price(final.total)), by_topic
