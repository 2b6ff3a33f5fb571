"""A synthetic twin of a real track."""

from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, offsets_of, position_in_segment
from campaign.core.problems import Problem
from campaign.core.workers import Workers
from campaign.participants.calibration import fit, mean_profiles, misfit
from campaign.participants.field import Synthetic
from campaign.participants.profile import Profile, TopicView, profile
from campaign.pooling.coverage import COVERED, labelled_share
from campaign.pooling.depth import intern_tops
from campaign.studies.levels.level import usual_levels
from campaign.track.judging import TrackJudging
from campaign.track.pooled import judge_track
from campaign.track.spec import TrackSpec

# Enough for the figures to settle; more only takes longer.
_MOST_TOPICS = 60
_SCORED_RANKS = 100
_FITTING_SEEDS, _CHECKING_SEEDS = (1001, 1002), (1, 2, 3, 4, 5)


@dataclass(frozen=True)
class Calibration:
    """Synthetic settings fitted to a real track, with the figures of both."""

    name: str
    field: Synthetic
    depth: int
    real: Profile
    simulated: Profile
    """From seeds that the fit did not see."""
    notices: list[Problem]

    def with_groups(self, groups: int) -> Synthetic:
        """The same kind of field from another number of groups."""
        scale = groups / self.field.groups
        runs = max(round(self.field.runs * scale), groups)
        pooled = min(max(round((self.field.pooled or runs) * scale), 1), runs)
        return self.field.model_copy(update={"groups": groups, "runs": runs, "pooled": pooled})


def calibrate(spec: TrackSpec, workers: Workers) -> Calibration:
    inputs, judging = judge_track(spec, workers)
    runs, contributors = inputs.runs, judging.choice.contributors
    depth = min(judging.choice.depth, runs.longest)
    if (share := labelled_share(judging.pool, depth, judging.labelled)) < COVERED:
        cause = f"the labels cover {share:.0%} of the pool, too little to fit to"
        raise spec.refusal(cause, "Lower `depth`, or mark the pooled runs in the table.", "pool")
    ranks, depths = min(max(_SCORED_RANKS, depth), runs.longest), usual_levels(depth)
    names, group = np.unique(
        [metadata.group_name for metadata in runs.run_metadata], return_inverse=True
    )
    views = _views(judging, ranks)
    real = profile(views, group, np.isin(np.arange(len(runs)), contributors), depths)
    if not (found := real[f"relevant at depth {depth}"]):
        raise spec.refusal("the pool holds no relevant document", "Check the threshold.", "judging")
    length = min(runs.longest, max(1000, depth))
    candidates = max(2 * length, min(100 * depth, 20_000))
    grades = judging.labels.grade[judging.labels.grade >= judging.loop.threshold]
    start = Synthetic(
        topics=len(views),
        groups=len(names),
        runs=len(runs),
        pooled=len(contributors),
        length=length,
        candidates=candidates,
        documents=max(500_000, 4 * candidates),
        relevant=min(max(2 * found / len(views), 1), 50_000),
        highly_relevant=round(float(np.mean(grades > judging.loop.threshold)), 3),
        manual=round(
            float(
                np.mean(
                    [str(runs.run_metadata[at].type).casefold() == "manual" for at in contributors]
                )
            ),
            3,
        ),
        short=0,
    )

    def gaps(fields: list[Synthetic]) -> list[Floats]:
        profiles = mean_profiles(fields, depths, ranks, _FITTING_SEEDS, workers)
        return [misfit(real, each) for each in profiles]

    field = fit(start, gaps)
    (simulated,) = mean_profiles([field], depths, ranks, _CHECKING_SEEDS, workers)
    field = field.model_copy(update={"topics": len(runs.topics)})
    return Calibration(spec.track.name, field, depth, real, simulated, inputs.notices)


def _views(judging: TrackJudging, ranks: int) -> list[TopicView]:
    runs = judging.scorer.runs
    tops = [run.top(ranks) for run in runs.runs]
    pairs, pair = intern_tops(runs.topics, tops)
    relevant = judging.labels.on(pairs).grade >= judging.loop.threshold
    sizes, starts = np.diff(pairs.offsets), offsets_of([len(top.docs) for top in tops])
    grid = np.tile(sizes[:, None, None], (1, len(tops), ranks))
    for at, top in enumerate(tops):
        own = pair[starts[at] : starts[at + 1]] - pairs.offsets[top.topic]
        grid[top.topic, at, position_in_segment(top.offsets)] = own
    chosen = np.unique(np.linspace(0, len(sizes) - 1, _MOST_TOPICS).round().astype(np.int64))
    return [
        TopicView(grid[t], np.append(relevant[pairs.offsets[t] : pairs.offsets[t + 1]], False))
        for t in chosen
    ]
