"""Judgments: each pair is judged, pooled but unjudged, or unpooled."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from campaign.core.arrays import Floats, Ints, Mask
from campaign.core.pairs import Pairs, regroup
from campaign.core.tabular import Row, Tabular

UNJUDGED = -1
"""Pooled but unjudged. Any other negative grade in a file means the same until it is mapped."""
UNPOOLED = -(2**31)
MAX_GRADE = 1_000_000
SAMPLING_METHODS = (1, 2, 4)
"""In prels, the methods that mark a pair as drawn at random."""
CERTAIN_METHODS = (0, 2)
"""In prels, the methods that mark a pair as picked for judging, so that its probability is 1."""
NUMERIC_IDS_COLUMN = "numeric_ids"


@dataclass(frozen=True, eq=False)
class Qrels(Tabular):
    """A grade or a state for each pair of a table. A pair outside the table is unpooled.

    Qrels that share a table are *views* of each other, and are scored together.
    """

    pairs: Pairs
    grade: Ints
    stratum: Ints | None = None
    probability: Floats | None = None
    """The chance that the pair was sampled for judging."""
    complete: bool = False
    """Every pair outside the table is known to be non-relevant."""
    numeric_ids: bool = False
    """Document ids are numbers, as in the classic collections, so a run's `0756` is `756`."""
    method: Ints | None = None
    """Only prels have it: how the pair came to be judged."""

    @property
    def topics(self) -> tuple[str, ...]:
        return self.pairs.topics

    @property
    def judged(self) -> Mask:
        return self.grade >= 0

    @property
    def pooled(self) -> Mask:
        return self.grade > UNPOOLED

    @property
    def judged_topics(self) -> tuple[str, ...]:
        counts = self.pairs.per_topic(self.judged)
        return tuple(topic for topic, n in zip(self.topics, counts, strict=True) if n)

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        """With ir_measures' columns, and any others that the qrels need to load back equal."""
        pooled = self.pooled
        columns: dict[str, NDArray[Any]] = {"relevance": self.grade[pooled]}
        if self.stratum is not None:
            columns["stratum"] = np.unique(self.stratum[pooled], return_inverse=True)[1] + 1
        if self.method is not None:
            columns["method"] = self.method[pooled]
        if self.probability is not None:
            columns["probability"] = self.probability[pooled]
        if self.numeric_ids:
            columns[NUMERIC_IDS_COLUMN] = np.ones(np.count_nonzero(pooled), np.bool_)
        values = (column.tolist() for column in columns.values())
        rows = zip(self.pairs.subset(pooled), *values, strict=True)
        return ("query_id", "doc_id", *columns), ((*pair, *rest) for pair, *rest in rows)

    def within(self, pool: Mask) -> Self:
        """The view in which only `pool` was pooled."""
        return replace(self, grade=np.where(pool, self.grade, UNPOOLED), complete=False)

    def mapped(self, grades: Mapping[int, int]) -> Self:
        grade = self.grade.copy()
        for old, new in grades.items():
            grade[self.grade == old] = new
        return replace(self, grade=grade)

    def for_topics(self, topics: Sequence[str]) -> Self:
        position = {topic: index for index, topic in enumerate(self.topics)}
        rows, offsets = regroup(self.pairs.offsets, [position[topic] for topic in topics])
        return self.moved(Pairs(tuple(topics), offsets, self.pairs.docs.take(rows)), rows)

    def on_pooled_topics(self) -> Self:
        """The topics that these qrels have once they are written to a file."""
        if self.complete or (counts := self.pairs.per_topic(self.pooled)).all() or not counts.any():
            return self
        return self.for_topics([t for t, count in zip(self.topics, counts, strict=True) if count])

    def on(self, pairs: Pairs) -> Self:
        """The same judgments over another table with the same topics."""
        return self.moved(pairs, self.pairs.locate(pairs))

    def moved(self, pairs: Pairs, rows: Ints) -> Self:
        """On another table, whose pairs are at `rows` in this one, or at -1 if it lacks them."""

        def moved(values: NDArray[Any], absent: float) -> NDArray[Any]:
            return np.append(values, np.array(absent, values.dtype))[rows]

        return replace(
            self,
            pairs=pairs,
            grade=moved(self.grade, 0 if self.complete else UNPOOLED),
            stratum=None if self.stratum is None else moved(self.stratum, 0),
            probability=None if self.probability is None else moved(self.probability, 1),
            method=None if self.method is None else moved(self.method, 0),
        )
