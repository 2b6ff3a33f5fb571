"""One track, from its config to its result: pool, judge, price, score and study."""

from collections.abc import Iterator

import numpy as np

from campaign.core.arrays import Floats, Ints, ratio, reduce_segments
from campaign.core.problems import Problem, counted, listing, notice
from campaign.core.topics import unmatched_topics
from campaign.core.workers import Workers
from campaign.evaluation.label_notices import label_notices, stranger_notices
from campaign.evaluation.lost_zeros import differs_in_zeros, zeros_notices
from campaign.judging.agreement import agreement
from campaign.judging.cost import Cost
from campaign.studies.expected import expected_scores
from campaign.studies.running import run_studies
from campaign.track.inputs import TrackReader
from campaign.track.judging import TrackJudging
from campaign.track.model_labels import ModelUse
from campaign.track.overview import overview
from campaign.track.pooled import judge_track
from campaign.track.progress import LedgerProgress
from campaign.track.result import Effort, TrackResult
from campaign.track.studying import study_context


def run_track(reader: TrackReader, workers: Workers) -> TrackResult:
    inputs, judging = judge_track(reader, workers)
    label_count = int(np.count_nonzero(inputs.labels.judged))
    context = study_context(judging, label_count, model_alone=reader.model_alone)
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
        progress=LedgerProgress.of(judging.dispatcher()) if judging.ledger else None,
        model=_model_use(reader, judging),
    )


def _model_use(reader: TrackReader, judging: TrackJudging) -> ModelUse | None:
    if reader.model is None:
        return None
    final = judging.final
    # In a ledger, "cannot judge" is a person's answer too.
    answered = final.paid if judging.ledger else final.qrels.judged
    if reader.model_alone:
        answered = np.zeros_like(answered)
    filled = reader.model.filling(final.qrels, answered)
    added = int(filled.judged.sum() - (final.qrels.judged & answered).sum())
    cost = reader.model.price(judging.loop.meter, judging.track.judging.cost.per_million_tokens)
    return ModelUse(filled, reader.model.count, added, cost, reader.model_alone)


def _scoring_notices(judging: TrackJudging) -> Iterator[Problem]:
    final, scorer = judging.final.qrels, judging.scorer
    if lost := unmatched_topics(final.topics, final.judged_topics):
        cause = f"no pair is judged in {counted(len(lost), 'topic')}: {listing(lost)}"
        yield notice("lost-topics", cause, "They are not scored.")
    known = judging.labels.grade > 0 if judging.labels.complete else judging.labels.pooled
    if judging.ledger:  # a run is no stranger for being unjudged as yet
        known = known | judging.pool.to_depth(judging.choice.depth)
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
    usage: Floats = np.array([reduce_segments(np.add, row, table.offsets) for row in final.usage]).T
    if final.sunk is not None:
        usage += final.sunk.T[:-1]

    def effort(row: Ints, cost: Cost) -> Effort:
        pooled, judged, relevant, unjudged = row.tolist()
        return Effort(pooled, judged, relevant, unjudged, cost)

    by_topic = {
        topic: effort(row, meter.price(spent, overhead=1 / len(counts)))
        for topic, row, spent in zip(qrels.topics, counts, usage, strict=True)
    }
    return effort(counts.sum(axis=0), meter.price(final.total)), by_topic
