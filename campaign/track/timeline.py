"""A track's judgments played back in order."""

from dataclasses import dataclass, replace

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.workers import Workers
from campaign.judging.cost import Cost
from campaign.scoring.correlation import kendall_tau, runs_above
from campaign.scoring.names import parse_measures
from campaign.scoring.scorer import overall
from campaign.track.inputs import TrackReader
from campaign.track.judging import TrackJudging
from campaign.track.pooled import judge_track

MEASURES = ("map", "bpref")


@dataclass(frozen=True, eq=False)
class Moment:
    cost: Cost
    relevant: int
    scores: Floats
    """(measures, runs)."""
    tau: list[float]
    """By measure, against the ranking after the last judgment."""


@dataclass(frozen=True, eq=False)
class Timeline:
    track: str
    runs: tuple[str, ...]
    judgments: int
    by_rank: bool
    """The judgments came without an order, so the shallowest in the pool are played first."""
    moments: list[Moment]


def timeline(reader: TrackReader, workers: Workers, steps: int, at: int | None = None) -> Timeline:
    """`steps` moments, evenly spaced up to `at` judgments. All are scored on the final topics."""
    judging = judge_track(reader, workers)[1]
    made, loop, place = judging.trace.judgments, judging.loop, _places(judging)
    scorer = replace(judging.scorer, topics=judging.final.qrels.judged_topics)
    measures, last = parse_measures(MEASURES), len(made) if at is None else min(at, len(made))

    def played(count: int) -> tuple[Cost, int, Floats]:
        assessed = loop.assess(made.take(place < count))
        by_topic = scorer.by_topic([assessed.qrels], measures)[0]
        relevant = int(np.count_nonzero(assessed.qrels.grade >= loop.threshold))
        return (
            loop.meter.price(assessed.total),
            relevant,
            overall(measures, scorer.topics, by_topic),
        )

    counts = sorted({-(-last * step // steps) for step in range(1, steps + 1)})
    *states, (_, _, final) = workers.map("Playing back", played, [*counts, len(made)])
    moments = [
        Moment(cost, relevant, scores, kendall_tau(runs_above(final), runs_above(scores)).tolist())
        for cost, relevant, scores in states
    ]
    by_rank = judging.recorded and not judging.ledger
    return Timeline(judging.track.name, scorer.runs.names, len(made), by_rank, moments)


def _places(judging: TrackJudging) -> Ints:
    """For each judgment, how many were made before it."""
    made = judging.trace.judgments
    if not judging.recorded:
        return np.arange(len(made))
    key = judging.ledger.logged.number if judging.ledger else judging.pool.best_rank[made.pair]
    return np.argsort(np.argsort(key, kind="stable"))
