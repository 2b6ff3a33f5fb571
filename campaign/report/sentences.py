"""The findings of a track, in plain sentences."""

from collections.abc import Iterator

from campaign.core.problems import counted, listing
from campaign.pipeline.result import TrackResult
from campaign.pooling.coverage import COVERED
from campaign.report.blocks import decimal
from campaign.studies.findings import (
    FEW_RUNS,
    FEW_TOPICS,
    SAFE_TAU,
    TOLERATED_MEAN_LOSS,
    Contest,
    LeaveOutEffect,
    SafeLevel,
)
from campaign.studies.results import Estimate

_BASIS = {
    "config": "",
    "default": ", the default",
    "coverage": f", chosen as the deepest that the labels cover to {COVERED:.0%}",
    "inferred": (
        f", chosen as the deepest that the labels cover to {COVERED:.0%}; "
        "the pooled runs were inferred from their judged shares"
    ),
    "uncovered": ", the default, as the labels cover no depth",
}
# Below this, most judgments came from runs or depths that the config does not pool.
_ACCOUNTED = 0.5


def findings(track: TrackResult) -> Iterator[str]:
    yield from _effort(track)
    topics, runs = len(track.scores.topics), len(track.scores.runs)
    if topics < FEW_TOPICS or runs < FEW_RUNS:
        yield (
            f"With {counted(topics, 'topic')} and {counted(runs, 'run')}, the evidence is thin: "
            f"findings need at least {FEW_TOPICS} topics and {FEW_RUNS} runs."
        )
    found = track.findings
    if found.safe_levels:
        yield (
            f"Below, τ compares a ranking of the runs with their ranking under {reference(track)}. "
            "Intervals are 95%, from resampling topics."
        )
    yield from (_safe_depth(each) for each in found.safe_levels if each.study == "depth")
    if reduced := [each for each in found.safe_levels if each.study == "reduction"]:
        yield _safe_shares(reduced)
    yield from map(_contest, found.contests)
    if found.leave_out:
        yield from _leave_out(track)


def reference(track: TrackResult) -> str:
    if track.source == "complete truth":
        return "the complete truth"
    kind = "recorded judgments" if track.source == "recorded" else "labels of the truth"
    return f"all {track.label_count:,} {kind}"


def price(judgments: float, hours: float, money: float | None, days: float | None = None) -> str:
    working = "" if days is None else f" ({days:,.1f} working days)"
    cost = "" if money is None else f" at a cost of {money:,.2f}"
    return f"{counted(round(judgments), 'judgment')} and {hours:,.1f} hours{working}{cost}"


def with_interval(estimate: Estimate, places: int = 3, sign: str = "") -> str:
    value, low, high = (
        decimal(number, places, sign) for number in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value} ({low} to {high})"


def _effort(track: TrackResult) -> Iterator[str]:
    effort, pool = track.effort, track.pool
    cost = effort.cost
    spent = price(cost.judgments, cost.hours, cost.money, cost.days)
    pooled = f"{len(pool.contributors)} of {counted(len(track.entrants), 'run')}"
    depth = f"depth {pool.depth}{_BASIS[pool.basis]}"
    if track.source == "recorded":
        yield f"The recorded qrels took {spent}. They hold {effort.relevant:,} relevant documents."
        yield (
            f"The studies take the pool to be {pooled} at {depth}. "
            f"It accounts for {track.pool_accounts_for:.0%} of the recorded pairs."
        )
    else:
        yield (
            f"The pool is {pooled} at {depth}. Judging it takes {spent}, "
            f"and finds {counted(effort.relevant, 'relevant document')}."
        )
        if effort.unjudged:
            yield (
                f"The truth has no label for {counted(effort.unjudged, 'pooled pair')}. "
                "They are paid for, and stay pooled but unjudged."
            )
    if track.pool_labelled < COVERED:
        yield f"The labels cover only {track.pool_labelled:.1%} of that pool."


def _safe_depth(safe: SafeLevel) -> str:
    level, name = safe.level, safe.measure
    if level is None:
        return f"{name}: a safe depth is not established; no covered depth ranks the runs."
    tau = f"τ {with_interval(level.tau_fullest)}"
    if safe.verdict == "not reached":
        return f"{name}: τ does not reach {SAFE_TAU}. At depth {level.level} it has {tau}."
    if safe.verdict == "not established":
        return (
            f"{name}: a safe depth is not established. Only the deepest level, depth "
            f"{level.level}, passes {SAFE_TAU}, with {tau}."
        )
    doubt = ""
    if safe.surely_from is None:
        doubt = f" No cheaper depth than the deepest keeps its whole interval above {SAFE_TAU}."
    elif safe.surely_from != level.level:
        doubt = f" The whole interval clears {SAFE_TAU} from depth {safe.surely_from}."
    return (
        f"{name}: τ stays at {SAFE_TAU} or more from depth {level.level}, with {tau}, for "
        f"{price(level.judgments, level.hours, level.cost)}.{doubt}"
    )


def _safe_shares(measures: list[SafeLevel]) -> str:
    def phrase(safe: SafeLevel) -> str:
        if safe.level is None or safe.verdict != "established":
            return f"for {safe.measure} at no reduced level"
        tau = with_interval(safe.level.tau_fullest)
        return f"for {safe.measure} down to {safe.level.level}% kept, with τ {tau}"

    phrases = "; ".join(map(phrase, measures))
    return f"With judgments removed at random, τ stays at {SAFE_TAU} or more {phrases}."


def _contest(contest: Contest) -> str:
    setting, levels = "With shallower pools", f"depths {listing(contest.levels, 20)}"
    if contest.study == "reduction":
        setting, levels = "Under random reduction", f"{listing(contest.levels, 20)}% kept"
    verdict = "neither MAP nor bpref is clearly steadier"
    if contest.winner:
        verdict = f"{contest.winner} keeps its ranking better"
    lead = with_interval(contest.lead, sign="+")
    return f"{setting}, {verdict}: bpref's τ less MAP's averages {lead} over {levels}."


def _leave_out(track: TrackResult) -> Iterator[str]:
    by = track.settings.studies.leave_out.by if track.settings.studies.leave_out else "group"
    if len({row.level for row in track.studies.rows if row.study == "leave_out"}) < 2:
        yield f"Only one {by} is pooled, so leaving it out says nothing of reusability."
        return
    yield from (_effect(effect, by) for effect in track.findings.leave_out)
    yield _reusability(track, by)


def _effect(effect: LeaveOutEffect, by: str) -> str:
    change, worst = effect.change, effect.worst
    verb = "neither clearly penalises nor flatters"
    if change.low > 0 or change.high < 0:
        verb = "flatters" if change.low > 0 else "penalises"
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


def _reusability(track: TrackResult, by: str) -> str:
    withheld = "No verdict on reusability is given"
    if by == "run" or not any(entrant.group for entrant in track.entrants):
        cause = "runs are left out singly" if by == "run" else "the runs have no groups"
        return f"{withheld}: {cause}, and sibling runs hide pooling bias."
    if track.pool_labelled < COVERED:
        return f"{withheld}: the labels do not cover the pool."
    if track.pool_accounts_for < _ACCOUNTED:
        return f"{withheld}: most judgments lie outside this pool. Set `pooled` and `pool.depth`."
    effect = track.findings.for_reusability
    if effect is None:
        return f"{withheld}: it rests on MAP, which is not among the measures."
    bar = f"{TOLERATED_MEAN_LOSS:.0%} of their MAP on average"
    if effect.share_of_score < -TOLERATED_MEAN_LOSS:
        return f"Reuse these judgments with care: left-out groups lose more than {bar}."
    return f"The judgments look reusable for systems like these: left-out groups lose under {bar}."
