"""One track, from its config to its result: pool, judge, price, score and study."""

from collections.abc import Iterator

import numpy as np

from campaign.core.arrays import Ints, ratio, reduce_segments
from campaign.core.problems import Problem, counted, listing, notice
from campaign.core.topics import unmatched_topics
from campaign.core.workers import Workers
from campaign.evaluation.label_notices import label_notices, stranger_notices
from campaign.evaluation.lost_zeros import differs_in_zeros, zeros_notices
from campaign.judging.agreement import agreement
from campaign.judging.cost import Cost
from campaign.studies.expected import expected_scores
from campaign.studies.running import run_studies
from campaign.track.inputs import TrackInputs
from campaign.track.judging import TrackJudging
from campaign.track.overview import overview
from campaign.track.result import Effort, TrackResult
from campaign.track.studying import study_context


def run_track(inputs: TrackInputs, judging: TrackJudging, workers: Workers) -> TrackResult:
    model = inputs.model.use(judging) if inputs.model else None
    label_count = int(np.count_nonzero(inputs.labels.judged))
    context = study_context(judging, label_count, model_alone=bool(model and model.alone))
    studies = {name: study.with_usual(context) for name, study in judging.track.studies.items()}
    results, findings = run_studies(studies, context, workers)
    runs, labels, final, seed = inputs.runs, judging.labels, judging.final.qrels, judging.seed
    scorer, references, threshold = context.scorer, context.references, context.threshold
    measures, scores = context.track.measures, context.track.scores
    made = judging.trace.judgments
    judgments = made.take(~made.adjudication)
    effort, topic_effort = _efforts(judging)
    relevant = labels.grade >= threshold
    return TrackResult(
        **vars(context.track),
        settings=judging.track.model_copy(update={"studies": studies}),
        titles=inputs.titles,
        pool=judging.choice,
        candidates=int(np.count_nonzero(judging.pool.to_depth(context.depth))),
        relevant_share=float(ratio((relevant & (final.grade >= threshold)).sum(), relevant.sum())),
        qrels=final,
        judgments=made,
        agreement=agreement(judgments.pair, judgments.assessor, judgments.grade, threshold),
        effort=effort,
        topic_effort=topic_effort,
        intervals=references.with_intervals(measures, scores.overall),
        expected=expected_scores(scorer, measures, final, scores.overall, seed, workers),
        fullest_scores=references.fullest_scores,
        overview=overview(scorer, final, scores),
        studies=results,
        findings=findings,
        notices=[
            *inputs.notices,
            *(problem for found in findings.values() for problem in found.notices()),
            *_scoring_notices(judging),
            *zeros_notices(
                runs.names, [differs_in_zeros(r, inputs.labels.pairs) for r in runs.runs]
            ),
            *label_notices(final.for_topics(scorer.topics), threshold, measures),
        ],
        progress=judging.source.progress(judging),
        model=model,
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
