"""How far two sets of scores rank the same runs alike."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from campaign.api import arguments
from campaign.core.problems import listing, refusal
from campaign.core.scores import Scores
from campaign.core.tabular import Row, Tabular
from campaign.scoring.correlation import kendall_tau, max_drop, runs_above, tau_ap

type RunScores = Scores | Mapping[str, float]


@dataclass(frozen=True)
class RankCorrelation(Tabular):
    """Two rankings of the same runs, compared."""

    runs: int
    tau: float
    """Kendall's τ-b. NaN if either ranking ties every run."""
    tau_ap: float
    """Weighs errors near the top more, and takes the first ranking as the truth."""
    max_drop: int
    """The most places that a run falls from the first ranking to the second."""

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return list(vars(self)), [list(vars(self).values())]


def rank_correlation(
    reference: RunScores, other: RunScores, measure: str | None = None
) -> RankCorrelation:
    """Each side is `{run: score}`, a pandas Series, or scores of which `measure` chooses one."""
    first, second = _by_run("reference", reference, measure), _by_run("other", other, measure)
    if lone := sorted(first.keys() ^ second.keys()):
        cause = f"only one side has {listing(lone)}"
        raise refusal("unknown-run", cause, "Give the same runs on both sides.")
    if len(first) < 2:
        raise refusal("one-run", "there are no two runs to rank", "Give two or more.")
    ranks = [runs_above(np.array([side[run] for run in first])) for side in (first, second)]
    return RankCorrelation(len(first), float(kendall_tau(*ranks)), tau_ap(*ranks), max_drop(*ranks))


def _by_run(name: str, scores: object, measure: str | None) -> dict[str, float]:
    if isinstance(scores, Scores):
        if measure is None and len(scores.measures) > 1:
            cause = f"`{name}` has several measures: {listing(scores.measures)}"
            raise refusal("measure", cause, "Choose one with `measure`.")
        scores = scores[scores.measures[0] if measure is None else measure]
    given = arguments.mapping(name, scores, '{"bm25": 0.31, "dense": 0.42}')
    found = {str(run): arguments.number(name, score) for run, score in given.items()}
    if lacking := [run for run, score in found.items() if not math.isfinite(score)]:
        cause = f"`{name}` has no finite score for {listing(lacking)}"
        raise refusal("setting", cause, "Leave such runs out of both sides.")
    return found
