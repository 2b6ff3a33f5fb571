"""Which runs a track pools and how deep, where its config leaves that open."""

from dataclasses import dataclass
from typing import Literal

from campaign.config.pool import PoolSettings
from campaign.core.pairs import Pairs
from campaign.core.problems import quoted, refusal, suggestion
from campaign.core.runs import RunSet
from campaign.pooling.coverage import covered_depth, infer_contributors
from campaign.pooling.depth import contributors

DEFAULT_DEPTH = 100


@dataclass(frozen=True)
class PoolChoice:
    """A pool's depth and runs, and how they were decided."""

    depth: int
    contributors: tuple[int, ...]
    basis: Literal["config", "default", "coverage", "inferred", "uncovered"]


def choose_pool(settings: PoolSettings, runs: RunSet, labelled: Pairs | None) -> PoolChoice:
    """`labelled` is None where any pair can be judged."""
    types = sorted({metadata.type for metadata in runs.run_metadata if metadata.type})
    known = set(map(str.casefold, types))
    for unknown in (kind for kind in settings.exclude_types if kind.casefold() not in known):
        advice = suggestion(unknown, types) if types else "Add a `type` column to the run table."
        raise refusal("config", f"pool.exclude_types: no run is of type {quoted(unknown)}", advice)
    chosen = contributors(runs.run_metadata, settings.runs_per_group, settings.exclude_types)
    if settings.depth:
        return PoolChoice(settings.depth, chosen, "config")
    if labelled is None:
        return PoolChoice(DEFAULT_DEPTH, chosen, "default")
    depth, explained = covered_depth(runs, chosen, labelled)
    # Runs that were never pooled are often labelled at the top, which makes the pool seem shallow.
    doubtful = explained < len(labelled) / 2 and all(e.pooled is None for e in runs.run_metadata)
    if doubtful and (likely := set(chosen) & set(infer_contributors(runs, labelled))):
        inferred = tuple(sorted(likely))
        deeper, more = covered_depth(runs, inferred, labelled)
        if more > 2 * explained:
            return PoolChoice(deeper, inferred, "inferred")
    return PoolChoice(depth or DEFAULT_DEPTH, chosen, "coverage" if depth else "uncovered")
