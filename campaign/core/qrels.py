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
        """With ir_measures' columns, and -1 for pooled but unjudged."""
        grades = self.grade[self.pooled].clip(UNJUDGED).tolist()
        rows = zip(self.pairs.subset(self.pooled), grades, strict=True)
        return ("query_id", "doc_id", "relevance"), ((*pair, grade) for pair, grade in rows)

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
        return self._moved(Pairs(tuple(topics), offsets, self.pairs.docs.take(rows)), rows)

    def on(self, pairs: Pairs) -> Self:
        """The same judgments over another table with the same topics."""
        return self._moved(pairs, self.pairs.locate(pairs))

    def _moved(self, pairs: Pairs, rows: Ints) -> Self:
        def moved(values: NDArray[Any], absent: float) -> NDArray[Any]:
            return np.append(values, np.array(absent, values.dtype))[rows]

        return replace(
            self,
            pairs=pairs,
            grade=moved(self.grade, 0 if self.complete else UNPOOLED),
            stratum=None if self.stratum is None else moved(self.stratum, 0),
            probability=None if self.probability is None else moved(self.probability, 1),
        )
