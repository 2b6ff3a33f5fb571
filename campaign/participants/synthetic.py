"""Synthetic runs, with the complete truth behind them.

A run's score for a document is the document's appeal to every system, plus noise that the run
partly shares with its group, plus the run's quality if the document is relevant.
"""

from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Ints, offsets_of
from campaign.core.pairs import Pairs
from campaign.core.qrels import Qrels
from campaign.core.randomness import generator
from campaign.core.runs import Entrant, Run, RunSet, ranking_order
from campaign.core.strings import Strings
from campaign.core.workers import Workers
from campaign.participants.field import Synthetic

# Documents considered for a topic, for each that a run returns. The rest of the corpus is ignored.
_CANDIDATES = 10


@dataclass(frozen=True, eq=False)
class _TopicDraw:
    relevant: Ints
    grade: Ints
    retrieved: Ints
    """(runs, length) document numbers."""
    scores: Floats


def generate(
    field: Synthetic, topics: tuple[str, ...], seed: int, workers: Workers
) -> tuple[RunSet, Qrels]:
    random = generator("field", seed)
    group = np.sort(np.arange(field.runs) % field.groups)
    skill = 0.9 * random.normal(size=field.groups)[group] + 0.44 * random.normal(size=field.runs)
    quality = field.quality + field.quality_spread * skill
    draws = workers.map(
        "Generating topics", lambda topic: _draw(field, group, quality, seed, topic), topics
    )
    number = np.arange(field.runs) - np.searchsorted(group, group) + 1
    entrants = tuple(
        Entrant(f"group{g + 1}-run{n}", f"group{g + 1}", priority=n)
        for g, n in zip(group.tolist(), number.tolist(), strict=True)
    )
    runs = workers.map("Generating runs", lambda at: _run(topics, draws, at), range(field.runs))
    return RunSet(topics, entrants, tuple(runs)), _truth(topics, draws)


def _draw(field: Synthetic, group: Ints, quality: Floats, seed: int, topic: str) -> _TopicDraw:
    random = generator("topic", seed, topic)
    spread = field.relevant_spread
    relevant = round(field.relevant * random.lognormal(-(spread**2) / 2, spread))
    relevant = min(max(relevant, 1), field.documents // 2)
    size = min(relevant + _CANDIDATES * field.length, field.documents)
    # Appeal is minus the log of a document's place in the ranking that all systems would agree on.
    centre = np.log(relevant) + random.normal(field.difficulty, field.difficulty_spread)
    place = random.normal(centre, field.findability_spread, relevant)
    appeal = -np.concatenate((place, np.log(np.arange(1, size - relevant + 1))))
    scores = random.standard_normal((field.runs, size), np.float32)
    scores *= np.float32(field.noise * np.sqrt(1 - field.group_likeness))
    shared = random.standard_normal((field.groups, size), np.float32)
    scores += (field.noise * np.sqrt(field.group_likeness) * shared + appeal).astype(np.float32)[
        group
    ]
    scores[:, :relevant] += quality[:, None]
    top = np.argpartition(scores, -field.length, axis=1)[:, -field.length :]
    numbers = random.choice(field.documents, size, replace=False)
    grade = 1 + (random.random(relevant) < field.highly_relevant)
    kept = np.take_along_axis(scores, top, axis=1).astype(np.float64).round(5)
    return _TopicDraw(numbers[:relevant], grade, numbers[top], kept)


def _run(topics: tuple[str, ...], draws: list[_TopicDraw], at: int) -> Run:
    offsets = offsets_of([len(draw.retrieved[at]) for draw in draws])
    docs = Strings.numbered("DOC-", np.concatenate([draw.retrieved[at] for draw in draws]))
    scores = np.concatenate([draw.scores[at] for draw in draws])
    order = ranking_order(np.repeat(np.arange(len(topics)), np.diff(offsets)), scores, docs)
    docs = docs.take(order)
    return Run(topics, offsets, docs, docs.keys(), scores[order])


def _truth(topics: tuple[str, ...], draws: list[_TopicDraw]) -> Qrels:
    topic = np.repeat(np.arange(len(topics)), [len(draw.relevant) for draw in draws])
    docs = Strings.numbered("DOC-", np.concatenate([draw.relevant for draw in draws]))
    pairs, pair = Pairs.intern(topics, topic, docs)
    grade = np.zeros(len(pairs), np.int32)
    grade[pair] = np.concatenate([draw.grade for draw in draws])
    return Qrels(pairs, grade, complete=True)
