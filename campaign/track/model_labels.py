"""A model's labels. They are never judgments: no person's queue, budget or qrels holds one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from campaign.core.arrays import Floats, Mask
from campaign.core.pairs import Pairs
from campaign.core.problems import raise_errors
from campaign.core.qrels import UNPOOLED, Qrels
from campaign.core.strings import Strings
from campaign.core.topics import match_topics, merged_topics, unmatched_topics
from campaign.formats.qrels import graded_rows
from campaign.judging.cost import Meter
from campaign.judging.worklog import Worklog
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec

if TYPE_CHECKING:
    from campaign.track.judging import TrackJudging

Samples = tuple[list[str], Strings, Floats]
"""The topic, document and grade of each label. A pair may repeat, and a grade be a fraction."""


@dataclass(frozen=True, eq=False)
class ModelLabels:
    """All of a track's, from its files and from its ledger."""

    qrels: Qrels
    """Each pair's mean grade, rounded half up."""
    count: int

    @classmethod
    def of(
        cls, samples: Sequence[Samples], topics: Sequence[str], excluded: Sequence[str]
    ) -> Self | None:
        """`topics` are spelt as the track spells them, and the labels may have more."""
        found = merged_topics([topics, *(list(dict.fromkeys(each[0])) for each in samples)])
        found = tuple(unmatched_topics(found, excluded))
        topic = np.array([at for each in samples for at in _positions(each[0], found)], np.int64)
        if not (kept := topic >= 0).any():
            return None
        docs = Strings.concat([each[1] for each in samples]).take(np.flatnonzero(kept))
        pairs, pair = Pairs.intern(found, topic[kept], docs)
        grade = np.concatenate([each[2] for each in samples])[kept]
        mean = np.bincount(pair, grade) / np.bincount(pair)
        return cls(Qrels(pairs, np.floor(mean + 0.5).astype(np.int32)), len(pair))

    def filling(self, people: Qrels, answered: Mask) -> Qrels:
        """People's qrels, with the model's grade for each pair that is not `answered`."""
        model = self.qrels
        topics = merged_topics([people.topics, model.topics])
        sides = ((people.pairs, people.topics), (model.pairs, model.topics))
        topic = [np.take(match_topics(own, topics), pairs.topic) for pairs, own in sides]
        docs = Strings.concat([people.pairs.docs, model.pairs.docs])
        table, pair = Pairs.intern(topics, np.concatenate(topic), docs)
        theirs, models = np.split(pair, [len(people.pairs)])
        grade = np.full(len(table), UNPOOLED, np.int32)
        grade[theirs] = people.grade
        grade[models] = model.grade
        grade[theirs[answered]] = people.grade[answered]
        return Qrels(table, grade)

    def use(self, judging: TrackJudging) -> ModelUse:
        qrels, answered = judging.final.qrels, judging.source.answered(judging.final)
        filled = self.filling(qrels, answered)
        added = int(filled.judged.sum() - (qrels.judged & answered).sum())
        cost = self.price(judging.loop.meter, judging.track.judging.cost.per_million_tokens)
        return ModelUse(filled, self.count, added, cost, alone=not answered.any())

    def price(self, meter: Meter, per_million_tokens: float | None) -> float | None:
        """Of the tokens, with each label taken to be of the pool's mean document."""
        if per_million_tokens is None:
            return None
        return float(meter.usual().tokens * self.count * per_million_tokens / 1e6)

    def mapped(self, grades: dict[int, int]) -> Self:
        return replace(self, qrels=self.qrels.mapped(grades))


@dataclass(frozen=True, eq=False)
class ModelUse:
    """What a finished campaign says of its model's labels."""

    filled: Qrels
    labels: int
    added: int
    """The pairs that only a model has graded."""
    cost: float | None
    alone: bool
    """No person has given a grade, so the campaign ran on the model's labels."""


def read_model_labels(
    spec: TrackSpec, topics: Sequence[str], held: Sequence[Samples], log: ReadLog
) -> tuple[ModelLabels | None, dict[str, int]]:
    """Those that the source `held` and those of the config's files, and each file's count."""
    track, samples, counts = spec.track, list(held), {}
    for number, written in enumerate(track.judging.model_labels):
        file = spec.read_file(written, log, "judging", "model_labels", number)
        rows, grade, problems = graded_rows(file, fractions=True)
        raise_errors(problems)
        log.notices += problems
        given = rows.where(grade >= 0)
        counts[written] = len(given)
        samples.append((given["topic"].tolist(), given["doc"], grade[grade >= 0]))
    found = ModelLabels.of(samples, topics, track.exclude_topics)
    return found and found.mapped(track.relevance.map), counts


def ledger_samples(log: Worklog) -> Samples:
    answers = (answer for pair in log.model_labels.values() for answer in pair.values())
    records = [answer.record for answer in answers if answer.record.grade is not None]
    grades = np.array([record.grade for record in records], np.float64)
    return [each.topic for each in records], Strings.of(each.docid for each in records), grades


def _positions(ids: list[str], topics: Sequence[str]) -> Iterable[int]:
    distinct = list(dict.fromkeys(ids))
    return map(dict(zip(distinct, match_topics(distinct, topics), strict=True)).__getitem__, ids)
