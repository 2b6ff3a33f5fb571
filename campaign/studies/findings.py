"""What the studies show. The report puts these into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np

from campaign.core.interval import Interval
from campaign.pooling.coverage import COVERED
from campaign.scoring.registry import Measure
from campaign.studies.results import LeftOut, LevelSummary, StudyResults

SAFE_TAU = 0.9
STRATEGY_TAUS = (0.9, 0.95, 0.99)
FEW_TOPICS = 25
FEW_RUNS = 10
DENSE = 1 / 3
"""Above this share of relevant judgments, a topic probably has many more unfound."""
TOLERATED_MEAN_LOSS = 0.02
"""Of their score, for left-out runs. TREC-8, the usual example of a reusable pool, has 0.008."""


@dataclass(frozen=True)
class SafeLevel:
    """The poorest level of a study from which τ stays at 0.9 or more."""

    study: str
    measure: str
    verdict: Literal["established", "not established", "not reached", "no evidence"]
    """Not established: only the fullest level passes. No evidence: no level can be used."""
    level: LevelSummary | None
    """That level; if there is none, the fullest that can be used."""
    surely_from: str | None
    """The level from which the interval's lower end stays there too."""


@dataclass(frozen=True)
class StrategyBudgets:
    strategy: str
    measure: str
    budgets: dict[float, str | None]
    """For each τ against the final qrels, the budget from which it holds, if below the pool."""


@dataclass(frozen=True)
class Contest:
    """bpref's τ less MAP's, averaged over a study's levels other than the final qrels."""

    study: str
    levels: tuple[str, ...]
    lead: Interval

    @property
    def winner(self) -> str | None:
        return {1: "bpref", -1: "MAP"}.get(self.lead.sure_sign)


@dataclass(frozen=True)
class LeaveOutEffect:
    measure: str
    runs: int
    change: Interval
    share_of_score: float
    """The mean change, over the mean full score."""
    rose: int
    fell: int
    worst: LeftOut
    """The run whose score falls most."""


@dataclass(frozen=True)
class Findings:
    safe_levels: list[SafeLevel]
    strategies: list[StrategyBudgets]
    contests: list[Contest]
    leave_out: list[LeaveOutEffect]
    for_reusability: LeaveOutEffect | None
    """MAP's, which published leave-out figures can be compared with."""


def find(results: StudyResults, measures: Sequence[Measure]) -> Findings:
    studies = dict.fromkeys(each.study for each in results.levels if each.study != "strategies")
    strategies = dict.fromkeys(e.strategy or "" for e in results.levels if e.study == "strategies")
    contests = (_contest(results, study, measures) for study in studies)
    effects = {name: _effect(results, name) for name in results.left_out_change}
    return Findings(
        [_safe_level(results, study, m.name) for study in studies for m in measures],
        [_budgets(results, strategy, m.name) for m in measures for strategy in strategies],
        [contest for contest in contests if contest],
        list(effects.values()),
        effects.get(_spelt("map", measures)),
    )


def _spelt(name: str, measures: Sequence[Measure]) -> str:
    """The user's name for a measure, or nothing if the track lacks it."""
    return next((measure.name for measure in measures if measure.is_plain(name)), "")


def _usable(
    results: StudyResults, study: str, measure: str, strategy: str | None = None
) -> list[LevelSummary]:
    """Poorest first."""
    levels = [level for level in results.levels_of(study, measure, strategy) if level.covered]
    return sorted(levels, key=lambda level: float(level.level), reverse=study == "assessor_noise")


def _holding_from(
    levels: Sequence[LevelSummary], holds: Callable[[LevelSummary], bool]
) -> LevelSummary | None:
    failed = [at for at, level in enumerate(levels) if not holds(level)]
    return next(iter(levels[max(failed, default=-1) + 1 :]), None)


def _safe_level(results: StudyResults, study: str, measure: str) -> SafeLevel:
    levels = _usable(results, study, measure)
    if all(np.isnan(level.tau_fullest.value) for level in levels):
        return SafeLevel(study, measure, "no evidence", None, None)

    def is_fullest(level: LevelSummary) -> bool:
        if study not in ("depth", "groups"):
            return level.same_as_final
        return level.judgments >= COVERED * levels[-1].judgments  # all but the same pool

    safe = _holding_from(levels, lambda level: level.tau_fullest.value >= SAFE_TAU)
    sure = _holding_from(levels, lambda level: level.tau_fullest.low >= SAFE_TAU)
    if safe is None:
        return SafeLevel(study, measure, "not reached", levels[-1], None)
    if is_fullest(safe):
        return SafeLevel(study, measure, "not established", safe, None)
    surely_from = sure.level if sure and not is_fullest(sure) else None
    return SafeLevel(study, measure, "established", safe, surely_from)


def _budgets(results: StudyResults, strategy: str, measure: str) -> StrategyBudgets:
    levels = _usable(results, "strategies", measure, strategy)

    def budget(tau: float) -> str | None:
        level = _holding_from(levels, lambda each: each.tau >= tau)
        return level.level if level and not level.same_as_final else None

    return StrategyBudgets(strategy, measure, {tau: budget(tau) for tau in STRATEGY_TAUS})


def _contest(results: StudyResults, study: str, measures: Sequence[Measure]) -> Contest | None:
    names = [_spelt("map", measures), _spelt("bpref", measures)]
    if not all(names):
        return None
    pairs = [
        (of_map, of_bpref)
        for of_map, of_bpref in zip(*(_usable(results, study, n) for n in names), strict=True)
        if not of_map.same_as_final
        and not np.isnan(of_map.tau_fullest.value + of_bpref.tau_fullest.value)
    ]
    if not pairs:
        return None
    lead = fmean(b.tau_fullest.value - m.tau_fullest.value for m, b in pairs)
    samples = np.mean([results.tau_samples[b] - results.tau_samples[m] for m, b in pairs], axis=0)
    levels = sorted((level.level for level, _ in pairs), key=float)
    return Contest(study, tuple(levels), Interval.of_resampled(lead, samples))


def _effect(results: StudyResults, measure: str) -> LeaveOutEffect:
    runs = [run for run in results.left_out if run.measure == measure]
    change, full = results.left_out_change[measure], fmean(run.full for run in runs)
    return LeaveOutEffect(
        measure=measure,
        runs=len(runs),
        change=change,
        share_of_score=change.value / abs(full) if full else 0.0,
        rose=sum(run.left_out > run.full + 1e-12 for run in runs),
        fell=sum(run.left_out < run.full - 1e-12 for run in runs),
        worst=min(runs, key=lambda run: run.left_out - run.full),
    )
