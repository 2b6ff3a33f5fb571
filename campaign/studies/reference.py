"""The rankings of runs that a study's levels are held against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.interval import Interval
from campaign.core.qrels import Qrels
from campaign.core.randomness import generator
from campaign.scoring.correlation import runs_above
from campaign.scoring.names import estimated_by, parse_measure
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import Scorer, overall

RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class References:
    """Ranks count from 0. For an estimator they are those of the measure that it estimates."""

    qrels: Qrels
    """The final qrels."""
    fullest: Qrels
    fullest_scores: Floats
    """(measures, runs)."""
    by_topic: Floats
    """(measures, runs, topics): each measure itself, under the final qrels."""
    targets: list[Measure]
    targets_by_topic: Floats
    final: Ints
    """(measures, runs)."""
    final_map: Ints
    truth: Ints | None
    draws: Floats
    """(samples, topics): how often each topic is drawn. Every level shares them, so they pair."""
    resampled: Ints
    """(measures, samples, runs): under the fullest labels there are."""

    @classmethod
    def of(
        cls,
        scorer: Scorer,
        measures: Sequence[Measure],
        final: Qrels,
        truth: Qrels | None,
        seed: int,
    ) -> Self:
        targets = [estimated_by(measure) for measure in measures]
        needed = list(dict.fromkeys([*measures, *targets, *parse_measure("map")]))
        by_topic = scorer.by_topic([final] if truth is None else [final, truth], needed)
        scores = np.array([overall(needed, scorer.topics, view) for view in by_topic])
        ranks = runs_above(scores)
        rows = [needed.index(target) for target in targets]
        topics = len(scorer.topics)
        random = generator("resample", seed)
        draws = random.multinomial(topics, [1 / topics] * topics, RESAMPLES).astype(np.float64)
        resampled = [runs_above(needed[row].resampled(by_topic[-1, row], draws)) for row in rows]
        return cls(
            qrels=final,
            fullest=final if truth is None else truth,
            fullest_scores=scores[-1, rows],
            by_topic=by_topic[0, : len(measures)],
            targets=targets,
            targets_by_topic=by_topic[0, rows],
            final=ranks[0][rows],
            final_map=ranks[0][-1],
            truth=None if truth is None else ranks[1][rows],
            draws=draws,
            resampled=np.array(resampled),
        )

    def with_intervals(self, measures: Sequence[Measure], scores: Floats) -> list[list[Interval]]:
        """For each measure and run, its overall score under the final qrels."""
        return [
            list(
                map(
                    Interval.of_resampled, row, measure.resampled(values, self.draws).T, strict=True
                )
            )
            for measure, values, row in zip(measures, self.by_topic, scores, strict=True)
        ]
