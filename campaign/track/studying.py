"""A judged track, as its studies see it."""

from dataclasses import replace

import numpy as np

from campaign.pooling.coverage import labelled_share
from campaign.scoring.names import parse_measures
from campaign.scoring.scorer import collect
from campaign.studies.context import SourceKind, StudyContext, TrackFacts
from campaign.studies.contributions import Contributions
from campaign.studies.reference import References
from campaign.track.judging import TrackJudging


def study_context(judging: TrackJudging, label_count: int, *, model_alone: bool) -> StudyContext:
    """Scores the runs under the final qrels. `label_count` is of the source's judged pairs."""
    track, labels, final = judging.track, judging.labels, judging.final.qrels
    depth, measures = judging.choice.depth, parse_measures(track.measures)
    scorer = replace(judging.scorer, topics=final.judged_topics, final=final)
    truth, source = labels if judging.source.is_truth else None, judging.source.kind
    references = References.of(scorer, measures, final, truth, judging.seed)
    facts = TrackFacts(
        run_metadata=scorer.runs.run_metadata,
        measures=measures,
        scores=collect(measures, scorer.runs.names, scorer.topics, references.by_topic),
        source=source,
        reference=_reference(source, label_count, model_alone=model_alone),
        whole_pool=track.pool.is_whole,
        pool_labelled=labelled_share(judging.pool, depth, judging.labelled),
        pool_accounts_for=float(judging.pool.to_depth(depth)[labels.pooled].mean()),
        currency=track.judging.cost.currency,
    )
    return StudyContext(
        track=facts,
        final=judging.final,
        truth=truth,
        labelled=judging.labelled,
        pool=judging.pool,
        depth=depth,
        contributions=contributions_of(judging),
        scorer=scorer,
        references=references,
        meter=judging.loop.meter,
        seed=judging.seed,
        judge_to_depth=judging.whole_pool,
        candidates=judging.candidates,
        judge=judging.judge,
    )


def contributions_of(judging: TrackJudging) -> Contributions:
    scorer, choice = judging.scorer, judging.choice
    whole = np.array_equal(judging.final.paid, judging.pool.to_depth(choice.depth))
    judges_again = judging.source.is_truth and not whole
    return Contributions(
        scorer.runs.run_metadata,
        choice.contributors,
        scorer.matches,
        choice.depth,
        judging.final,
        (lambda *given: judging.judge_as_set(*given).assessed) if judges_again else None,
    )


def _reference(source: SourceKind, label_count: int, *, model_alone: bool) -> str:
    if source == "complete truth":
        return "the complete truth"
    if model_alone:
        return f"all {label_count:,} of the model's labels"
    kind = "recorded judgments" if source == "recorded" else "labels of the truth"
    return f"all {label_count:,} {kind}"
