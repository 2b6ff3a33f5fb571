"""How far a track's expected scores can be trusted, from drawing the missing judgments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, slices
from campaign.core.interval import Interval
from campaign.core.qrels import Qrels
from campaign.core.randomness import generator
from campaign.core.workers import Workers
from campaign.scoring.correlation import runs_above
from campaign.scoring.labels import Labels
from campaign.scoring.names import estimated_by
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import Scorer

DRAWS = 200


@dataclass(frozen=True, eq=False)
class ExpectedScores:
    """The doubt here is about the pool's unjudged pairs alone. The topics are taken as fixed."""

    measure: str
    estimates: str
    unjudged: int
    """The pairs whose grades are estimated."""
    scores: list[Interval]
    """By run."""
    beats: Floats
    """(runs, runs): the probability that the row's run would outscore the column's. A tie is ½."""

    def contests(self) -> Iterator[tuple[int, int, float]]:
        """Each pair of runs once, with the higher estimate first."""
        order = np.argsort([-score.value for score in self.scores], kind="stable").tolist()
        for place, run in enumerate(order):
            yield from ((run, other, float(self.beats[run, other])) for other in order[place + 1 :])


def expected_scores(
    scorer: Scorer,
    measures: Sequence[Measure],
    qrels: Qrels,
    overall: Floats,
    seed: int,
    workers: Workers,
) -> list[ExpectedScores]:
    """For each of the measures that the relevance model gives. `overall` is (measures, runs)."""
    labels = Labels(qrels, scorer.model)

    def describe(measure: Measure, values: Floats) -> ExpectedScores:
        belief, target = labels.belief, estimated_by(measure)
        graded = "gains" in target.definition.parameters
        threshold = None if graded else target.threshold or scorer.conventions.threshold
        count = DRAWS if len(belief.open) else 1
        grades = belief.draw(threshold, count, generator("expected", seed))

        def score(part: slice) -> Floats:
            views = [belief.completed(row) for row in grades[part]]
            return target.overall(scorer.by_topic(views, [target])[:, 0])

        parts = list(slices(count, scorer.lanes))
        drawn = np.concatenate(workers.map("Drawing missing judgments", score, parts))
        lead = sum(np.sign(rank - rank[:, None]) for rank in runs_above(drawn))
        return ExpectedScores(
            measure.name,
            target.name,
            len(belief.open),
            [
                Interval.of_draws(own if count > 1 else np.array([value]), value)
                for own, value in zip(drawn.T, values.tolist(), strict=True)
            ],
            (count + np.asarray(lead)) / (2 * count),
        )

    rows = zip(measures, overall, strict=True)
    return [describe(measure, values) for measure, values in rows if measure.definition.modelled]
