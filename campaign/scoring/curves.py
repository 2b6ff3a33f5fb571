"""Precision-recall curves."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from campaign.core.arrays import Floats, ratio
from campaign.core.matches import Matches
from campaign.scoring.counting import Lanes, lanes_for
from campaign.scoring.hits import Hits
from campaign.scoring.labels import Labels
from campaign.scoring.measures.ranked import RECALL_LEVELS, interpolated_precision
from campaign.scoring.scorer import Block, Conventions

Point = tuple[str, int | None, float, float]
"""Topic (`all` for the average), rank, recall and precision."""


@dataclass(frozen=True, eq=False)
class Curves:
    """The curves of one run."""

    hits: Hits

    @classmethod
    def of(cls, matches: Matches, labels: Labels, conventions: Conventions) -> Curves:
        lanes = Lanes([labels], lanes_for(int(matches.length.max())))
        tally_for = partial(Block(matches).tally, lanes, None)
        threshold, condensed = conventions.threshold, conventions.condensed
        return cls(
            Hits(matches, tally_for, labels, 0, threshold, None, condensed, conventions.compat)
        )

    def interpolated(self, *, by_topic: bool) -> Iterator[Point]:
        """The highest precision at or beyond each of the eleven standard recall levels."""
        table = np.array([interpolated_precision(self.hits, level)[0] for level in RECALL_LEVELS])
        curves = [*zip(self._topics, table.T, strict=True)] if by_topic else []
        for topic, curve in [*curves, ("all", table.mean(axis=1))]:
            for level, precision in zip(RECALL_LEVELS, curve.tolist(), strict=True):
                yield topic, None, level, precision

    def raw(self, *, by_topic: bool) -> Iterator[Point]:
        """A topic has a point at each hit. The average has one at each rank where any topic has."""
        hits = self.hits
        rank = hits.rank.astype(np.int64)
        recall_step: Floats = hits.each(ratio(1, hits.relevant))
        if by_topic:
            topics = [self._topics[at] for at in hits.each(np.arange(len(self._topics)))]
            recall = (hits.relevant_above + 1) / hits.each(hits.relevant)
            yield from zip(
                topics, rank.tolist(), recall.tolist(), hits.precision.tolist(), strict=True
            )
        ranks = np.unique(rank)
        recall = np.cumsum(np.bincount(rank, recall_step))[ranks] / len(self._topics)
        precision = np.cumsum(np.bincount(rank))[ranks] / ranks / len(self._topics)
        for point in zip(ranks.tolist(), recall.tolist(), precision.tolist(), strict=True):
            yield "all", *point

    @property
    def _topics(self) -> tuple[str, ...]:
        return self.hits.labels.qrels.topics
