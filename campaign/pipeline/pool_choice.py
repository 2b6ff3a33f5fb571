"""Which runs a track pools and how deep, where its config leaves that open."""

from dataclasses import dataclass, replace
from typing import Literal

from campaign.config.pool import PoolSettings
from campaign.core.pairs import Pairs
from campaign.core.runs import RunSet
from campaign.pooling.coverage import covered_depth, infer_contributors
from campaign.pooling.depth import contributors

DEFAULT_DEPTH = 100


@dataclass(frozen=True)
class PoolChoice:
    depth: int
    contributors: tuple[int, ...]
    basis: Literal["config", "default", "coverage", "inferred", "uncovered"]


def choose_pool(settings: PoolSettings, runs: RunSet, labelled: Pairs | None) -> PoolChoice:
    """`labelled` is None where any pair can be judged."""
    chosen = contributors(runs.entrants, settings.runs_per_group)
    if settings.depth:
        return PoolChoice(settings.depth, chosen, "config")
    if labelled is None:
        return PoolChoice(DEFAULT_DEPTH, chosen, "default")
    if depth := covered_depth(runs, chosen, labelled):
        return PoolChoice(depth, chosen, "coverage")
    unmarked = all(entrant.pooled is None for entrant in runs.entrants)
    if unmarked and (likely := set(infer_contributors(runs, labelled))):
        entrants = [replace(each, pooled=at in likely) for at, each in enumerate(runs.entrants)]
        inferred = contributors(entrants, settings.runs_per_group)
        if depth := covered_depth(runs, inferred, labelled):
            return PoolChoice(depth, inferred, "inferred")
    return PoolChoice(DEFAULT_DEPTH, chosen, "uncovered")
