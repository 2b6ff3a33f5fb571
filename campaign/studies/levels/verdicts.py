"""From which level τ can be trusted, and whether MAP or bpref holds it better."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np

from campaign.core.arrays import Floats
from campaign.core.interval import Interval
from campaign.pooling.coverage import COVERED
from campaign.studies.findings import SAFE_TAU
from campaign.studies.levels.level import LevelScale
from campaign.studies.levels.results import LevelSummary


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
class Contest:
    """bpref's τ less MAP's, averaged over a study's levels other than the final qrels."""

    study: str
    levels: tuple[str, ...]
    lead: Interval

    @property
    def winner(self) -> str | None:
        return {1: "bpref", -1: "MAP"}.get(self.lead.sure_sign)


def usable(levels: Iterable[LevelSummary], *, higher_is_poorer: bool = False) -> list[LevelSummary]:
    """Those that the labels cover, poorest first."""
    covered = (level for level in levels if level.covered)
    return sorted(covered, key=lambda level: level.number, reverse=higher_is_poorer)


def holding_from(
    levels: Sequence[LevelSummary], holds: Callable[[LevelSummary], bool]
) -> LevelSummary | None:
    """The level after the last that fails."""
    failed = [at for at, level in enumerate(levels) if not holds(level)]
    return next(iter(levels[max(failed, default=-1) + 1 :]), None)


def safe_level(
    study: str, measure: str, levels: Sequence[LevelSummary], scale: LevelScale
) -> SafeLevel:
    """`levels` are the usable ones."""
    if all(np.isnan(level.tau_fullest.value) for level in levels):
        return SafeLevel(study, measure, "no evidence", None, None)

    def is_fullest(level: LevelSummary) -> bool:
        if scale.varies_pool:
            return level.judgments >= COVERED * levels[-1].judgments
        return level.same_as_final

    safe = holding_from(levels, lambda level: level.tau_fullest.value >= SAFE_TAU)
    sure = holding_from(levels, lambda level: level.tau_fullest.low >= SAFE_TAU)
    if safe is None:
        return SafeLevel(study, measure, "not reached", levels[-1], None)
    if is_fullest(safe):
        return SafeLevel(study, measure, "not established", safe, None)
    surely_from = sure.level if sure and not is_fullest(sure) else None
    return SafeLevel(study, measure, "established", safe, surely_from)


def contest(
    map_levels: Sequence[LevelSummary],
    bpref_levels: Sequence[LevelSummary],
    tau_samples: Mapping[LevelSummary, Floats],
) -> Contest | None:
    pairs = [
        (of_map, of_bpref)
        for of_map, of_bpref in zip(map_levels, bpref_levels, strict=True)
        if not of_map.same_as_final
        and not np.isnan(of_map.tau_fullest.value + of_bpref.tau_fullest.value)
    ]
    if not pairs:
        return None
    lead = fmean(b.tau_fullest.value - m.tau_fullest.value for m, b in pairs)
    samples = np.mean([tau_samples[b] - tau_samples[m] for m, b in pairs], axis=0)
    levels = sorted((level.level for level, _ in pairs), key=float)
    return Contest(map_levels[0].study, tuple(levels), Interval.of_resampled(lead, samples))
