"""A track's judgments played back in order."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from campaign.core.arrays import Floats
from campaign.core.workers import Workers
from campaign.judging.cost import Cost
from campaign.scoring.correlation import kendall_tau, runs_above
from campaign.scoring.names import parse_measures
from campaign.scoring.scorer import overall
from campaign.track.pooled import judge_track
from campaign.track.spec import TrackSpec

MEASURES = ("map", "bpref")


@dataclass(frozen=True, eq=False)
class Moment:
    """The cost and the scores after some of the judgments."""

    cost: Cost
    relevant: int
    scores: Floats
    """(measures, runs)."""
    tau: list[float]
    """By measure, against the ranking after the last judgment."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """How a track's ranking settled as its judgments came in."""

    track: str
    runs: tuple[str, ...]
    judgments: int
    by_rank: bool
    """The judgments came without an order, so the shallowest in the pool are played first."""
    moments: list[Moment]
    input_hashes: dict[Path, str]


def timeline(spec: TrackSpec, workers: Workers, steps: int, at: int | None = None) -> Timeline:
    """`steps` moments, evenly spaced up to `at` judgments. All are scored on the final topics."""
    inputs, judging = judge_track(spec, workers)
    made, loop, order = judging.trace.judgments, judging.loop, judging.source.order(judging)
    key = judging.pool.best_rank[made.pair] if order is None else order
    place = np.argsort(np.argsort(key, kind="stable"))  # how many judgments came before each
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
    name, by_rank = judging.track.name, order is None
    return Timeline(name, scorer.runs.names, len(made), by_rank, moments, inputs.hashes)
