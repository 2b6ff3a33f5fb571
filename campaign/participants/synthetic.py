"""Synthetic runs, with the complete truth behind them."""

import numpy as np

from campaign.core.arrays import Floats, Ints, offsets_of, segment_index
from campaign.core.pairs import Pairs
from campaign.core.qrels import Qrels
from campaign.core.randomness import generator
from campaign.core.runs import Run, RunMetadata, RunSet, ranking_order
from campaign.core.strings import Strings
from campaign.core.workers import Workers
from campaign.participants.field import Synthetic
from campaign.participants.model import TYPES, Model

_PREFIX = "DOC-"


def generate(
    field: Synthetic, topics: tuple[str, ...], seed: int, workers: Workers
) -> tuple[RunSet, Qrels]:
    model = Model(field, len(topics), seed)
    retrieved = np.empty((field.runs, len(topics), field.length), np.int64)
    scores = np.empty(retrieved.shape)

    def draw(topic: int) -> tuple[Ints, Ints]:
        drawn, random = model.draw(topic, field.length), generator("documents", seed, topic)
        numbers = random.choice(field.documents, drawn.nonrelevant + drawn.relevant, replace=False)
        retrieved[:, topic], scores[:, topic] = numbers[drawn.top], drawn.scores
        grades = 1 + (random.random(drawn.relevant) < field.highly_relevant)
        return numbers[drawn.nonrelevant :], grades

    def build(at: int) -> Run:
        random = generator("run", seed, at)
        tied, short = random.random(2) < (field.tied, field.short)
        lengths = np.full(len(topics), field.length)
        if short:
            lengths = np.ceil(lengths * random.uniform(0.05, 0.6, len(topics))).astype(np.int64)
        return _run(topics, retrieved[at], scores[at].round(1 if tied else 5), lengths)

    relevant = workers.map("Generating topics", draw, range(len(topics)))
    runs = workers.map("Generating runs", build, range(field.runs))
    columns = (model.group + 1, model.priority, model.type, model.pooled)
    run_metadata = tuple(
        RunMetadata(f"group{group}-run{priority}", f"group{group}", TYPES[kind], pooled, priority)
        for group, priority, kind, pooled in zip(*(c.tolist() for c in columns), strict=True)
    )
    return RunSet(topics, run_metadata, tuple(runs)), _truth(topics, relevant)


def _run(topics: tuple[str, ...], numbers: Ints, scores: Floats, lengths: Ints) -> Run:
    kept = np.arange(numbers.shape[1]) < lengths[:, None]
    docs, scores, offsets = (
        Strings.numbered(_PREFIX, numbers[kept]),
        scores[kept],
        offsets_of(lengths),
    )
    order = ranking_order(segment_index(offsets), scores, docs)
    return Run(topics, offsets, docs.take(order), scores[order])


def _truth(topics: tuple[str, ...], relevant: list[tuple[Ints, Ints]]) -> Qrels:
    numbers, grades = zip(*relevant, strict=True)
    topic = np.repeat(np.arange(len(topics)), list(map(len, numbers)))
    pairs, pair = Pairs.intern(topics, topic, Strings.numbered(_PREFIX, np.concatenate(numbers)))
    grade = np.zeros(len(pairs), np.int32)
    grade[pair] = np.concatenate(grades)
    return Qrels(pairs, grade, complete=True)
