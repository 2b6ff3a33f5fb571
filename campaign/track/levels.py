"""The levels of the studies that a track asks for."""

from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from campaign.config.models import Track
from campaign.config.studies import StrategiesStudy, Studies
from campaign.judging.limits import Budget
from campaign.judging.loop import Trace
from campaign.pooling.coverage import COVERED
from campaign.studies.depth import depth_levels, labelled_share
from campaign.studies.leave_out import Contributions, group_levels, leave_out_levels
from campaign.studies.levels import Level, usual_levels
from campaign.studies.noise import noise_levels
from campaign.studies.reduction import reduction_levels
from campaign.studies.strategies import strategy_levels
from campaign.track.judging import TrackJudging

_SMALLEST_USUAL_BUDGET = 5


def with_levels(track: Track, study: str, **usual: object) -> Track:
    """The track with those settings of a study filled in that its config leaves open."""
    settings = getattr(track.studies, study)
    if settings is None:
        return track
    update = {key: value for key, value in usual.items() if getattr(settings, key) is None}
    studies: Studies = track.studies.model_copy(update={study: settings.model_copy(update=update)})
    return track.model_copy(update={"studies": studies})


def with_usual_levels(judging: TrackJudging, contributions: Contributions) -> Track:
    track, depth = judging.track, judging.choice.depth
    per_topic = int(judging.pool.to_depth(depth).sum()) // len(judging.labels.topics)
    budgets = [b for b in usual_levels(max(per_topic, 2))[:-1] if b >= _SMALLEST_USUAL_BUDGET] or [
        1
    ]
    track = with_levels(track, "strategies", budgets=list(map(Decimal, budgets)))
    track = with_levels(track, "groups", counts=usual_levels(len(contributions.members("group"))))
    deepest = min(depth, judging.scorer.runs.longest)
    return with_levels(track, "bias", extrapolate_to=[2 * deepest, 5 * deepest])


def contributions_of(judging: TrackJudging) -> Contributions:
    scorer, choice = judging.scorer, judging.choice
    whole = np.array_equal(judging.final.paid, judging.pool.to_depth(choice.depth))
    return Contributions(
        scorer.runs.run_metadata,
        choice.contributors,
        scorer.matches,
        choice.depth,
        judging.final,
        None
        if whole or not judging.source.is_truth
        else lambda *given: judging.judge_as_set(*given).assessed,
    )


def study_levels(
    studies: Studies, judging: TrackJudging, contributions: Contributions
) -> Iterator[Level]:
    final, threshold, seed = judging.final, judging.loop.threshold, judging.seed
    covered = labelled_share(judging.pool, judging.choice.depth, judging.labelled) >= COVERED
    if studies.depth and (depths := studies.depth.depths):
        yield from depth_levels(
            depths, judging.pool, judging.whole_pool(max(depths)), judging.labelled
        )
    if reduction := studies.reduction:
        yield from reduction_levels(reduction.levels, reduction.trials, final, threshold, seed)
    if noise := studies.assessor_noise:
        yield from noise_levels(noise.rates, noise.trials, noise.errors, final, threshold, seed)
    if (groups := studies.groups) and groups.counts:
        yield from group_levels(groups.counts, groups.trials, contributions, covered, seed)
    if (strategies := studies.strategies) and strategies.budgets:
        yield from _strategy_levels(strategies, strategies.budgets, judging, covered)
    if studies.leave_out:
        yield from leave_out_levels(studies.leave_out.by, contributions)


def _strategy_levels(
    study: StrategiesStudy, budgets: list[Decimal], judging: TrackJudging, covered: bool
) -> list[Level]:
    candidates = judging.candidates(judging.choice.contributors)
    most = Budget(judgments=float(max(budgets)), per="average_topic")
    strategies = {strategy.label: strategy for strategy in study.names}

    def judge(label: str, trial: int) -> Trace:
        return judging.judge(strategies[label], candidates, trial, most)

    topics = len(judging.labels.topics)
    return strategy_levels(strategies, study.trials, judge, budgets, topics, covered)
