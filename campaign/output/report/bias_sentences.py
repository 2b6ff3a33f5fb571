"""Who suffers from the pool's bias, in plain sentences."""

from collections.abc import Iterator
from statistics import fmean

from campaign.core.problems import counted
from campaign.output.report.phrases import price, with_interval
from campaign.pooling.coverage import COVERED
from campaign.scoring.correlation import runs_above
from campaign.scoring.names import parse_measures
from campaign.studies.bias import Bias
from campaign.studies.findings import TOLERATED_MEAN_LOSS, LeaveOutEffect
from campaign.studies.unpooled import UnpooledRun
from campaign.track.result import TrackResult

# Below this, most labels came from runs or depths that the config does not pool.
_ACCOUNTED = 0.5
# These describe the judgments rather than a run, so a change neither penalises nor flatters.
_DIAGNOSTIC = ("unj", "judged", "rbp_resid")


def bias_findings(track: TrackResult) -> Iterator[str]:
    if track.findings.leave_out:
        yield from _leave_out(track)
    if track.bias:
        yield from _completeness(track.bias, covered=track.pool_labelled >= COVERED)
    if track.unpooled:
        yield _unpooled(track, track.unpooled)
    elif track.unpooled is not None:
        yield "Every run is pooled, so the unpooled study has none to look at."
    if track.source == "complete truth":
        yield from _by_type(track)


def _leave_out(track: TrackResult) -> Iterator[str]:
    if track.pool_labelled >= COVERED and _members(track) > 1:
        measures = parse_measures(track.settings.measures)
        for measure, effect in zip(measures, track.findings.leave_out, strict=True):
            if measure.definition.name not in _DIAGNOSTIC and measure.definition.total != "sum":
                yield _effect(effect, _unit(track))
    yield reusability(track)[1]


def _unit(track: TrackResult) -> str:
    return track.settings.studies.leave_out.by if track.settings.studies.leave_out else "group"


def _members(track: TrackResult) -> int:
    return len({row.level for row in track.studies.rows if row.study == "leave_out"})


def _effect(effect: LeaveOutEffect, by: str) -> str:
    change, worst = effect.change, effect.worst
    verb = "neither clearly penalises nor flatters"
    if change.sure_sign:
        verb = "flatters" if change.sure_sign > 0 else "penalises"
    sentence = (
        f"{effect.measure} {verb} a left-out {by}: its runs change by "
        f"{with_interval(change, 4, '+')} on average, or {effect.share_of_score:+.1%}; "
        f"{effect.fell} of {effect.runs} fall and {effect.rose} rise."
    )
    if effect.fell:
        sentence += (
            f" {worst.run} suffers most: {worst.full:.4f} to {worst.left_out:.4f}, "
            f"rank {worst.rank_full} to {worst.rank_left_out}."
        )
    return sentence


def reusability(track: TrackResult) -> tuple[str, str]:
    """In a word or two, and in a sentence."""
    by, effect = _unit(track), track.findings.for_reusability
    ungrouped = not any(metadata.group for metadata in track.run_metadata)
    outside = track.source == "recorded" and track.pool_accounts_for < _ACCOUNTED
    obstacles = {
        "the labels do not cover the pool": track.pool_labelled < COVERED,
        "no document is relevant": not track.effort.relevant,
        f"only one {by} is pooled": _members(track) < 2,
        "it rests on leaving out groups, not types": by == "type",
        "runs are left out singly, and sibling runs hide pooling bias": by == "run",
        "the runs have no groups, and sibling runs hide pooling bias": ungrouped,
        "most judgments lie outside this pool. Set `pooled` and `pool.depth`": outside,
        "it rests on MAP, which is not among the measures": effect is None,
    }
    if effect is None or any(obstacles.values()):
        cause = next(cause for cause, applies in obstacles.items() if applies)
        return "No verdict", f"No verdict on reusability is given: {cause}."
    bar = f"{TOLERATED_MEAN_LOSS:.0%} of their MAP on average"
    if effect.share_of_score < -TOLERATED_MEAN_LOSS:
        return "With care", f"Reuse these judgments with care: left-out groups lose over {bar}."
    return (
        "Likely",
        f"The judgments look reusable for like systems: left-out groups lose under {bar}.",
    )


def _completeness(bias: Bias, *, covered: bool) -> Iterator[str]:
    unique, most = sum(group.unique_relevant for group in bias.groups), bias.groups[0]
    yield (
        f"Of the pool's {bias.found:,} relevant documents, {unique:,} came from one group alone. "
        f"{most.group} has the most, {most.unique_relevant:,}."
    )
    if not covered:
        return
    sentence = (
        f"Capture-recapture puts all relevant documents at {bias.relevant_floor:,.0f} or more; "
    )
    sentence += "it is a floor, and usually a low one."
    if bias.extrapolation:
        forecast = bias.extrapolation.relevant_at.items()
        depths = " and ".join(f"{count:,.0f} by depth {depth}" for depth, count in forecast)
        sentence += f" Zobel's extrapolation, a rough guide, expects {depths}."
    yield sentence


def _unpooled(track: TrackResult, runs: list[UnpooledRun]) -> str:
    worst = min(runs, key=lambda run: run.judged)
    return (
        f"Over {counted(len(runs), 'unpooled run')}, {fmean(run.judged for run in runs):.0%} of "
        f"the top ranks are judged. {worst.run} has least, {worst.judged:.0%}; judging its holes "
        f"to the pool's depth takes {price(track, worst.holes, worst.hours, worst.cost)}."
    )


def _by_type(track: TrackResult) -> Iterator[str]:
    """Only complete truth can show how a kind of run that was never pooled is misjudged."""
    pooled = {track.run_metadata[at].type for at in track.pool.contributors}
    seen, true = (
        runs_above(scores[0]) + 1 for scores in (track.scores.overall, track.fullest_scores)
    )
    for kind in sorted(
        {metadata.type for metadata in track.run_metadata if metadata.type} - pooled
    ):
        own = [metadata.type == kind for metadata in track.run_metadata]
        yield (
            f"No {kind} run is pooled. On {track.scores.measures[0]} they rank "
            f"{seen[own].mean():.1f} on average, and would rank {true[own].mean():.1f} under the "
            "complete truth."
        )
