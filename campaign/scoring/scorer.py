"""Scoring runs under any number of views of one table of pairs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Self

import numpy as np

from campaign.core.arrays import Floats, Ints, slices
from campaign.core.choices import Compat
from campaign.core.matches import Matches, blocks_of
from campaign.core.pairs import Pairs
from campaign.core.qrels import Qrels
from campaign.core.runs import RunSet
from campaign.core.scores import Scores
from campaign.core.topics import match_topics
from campaign.core.workers import SERIAL, Workers
from campaign.scoring.counting import Lanes, Shortlist, Tally, lanes_for
from campaign.scoring.hits import Hits
from campaign.scoring.labels import Gains, Labels
from campaign.scoring.prels import left_out_topics
from campaign.scoring.registry import Measure

if TYPE_CHECKING:
    from campaign.inference.model import RelevanceModel

# Matches counted at a time: enough to hide NumPy's overhead, few enough to stay in cache.
BLOCK_SIZE = 400_000


@dataclass(frozen=True)
class Conventions:
    """The scoring settings that apply to every measure."""

    threshold: int = 1
    """The lowest relevant grade."""
    gains: Gains = field(default_factory=Gains)
    compat: Compat | None = None
    condensed: bool = False
    """Score every measure on the judged documents only."""


class Block:
    """The matches of a few runs, with their top k at hand for measures that look no deeper."""

    def __init__(self, matches: Matches) -> None:
        self.matches = matches
        self._tops: dict[int | None, Matches] = {None: matches}
        self._shortlists: dict[tuple[int | None, int], Shortlist] = {}

    def top(self, depth: int | None) -> Matches:
        if depth not in self._tops:
            self._tops[depth] = self.matches.where(self.matches.rank <= np.int64(depth or 0))
        return self._tops[depth]

    def tally(self, lanes: Lanes, depth: int | None, grade: int) -> Tally:
        if (shortlist := self._shortlists.get((depth, grade))) is None:
            shortlist = Shortlist(self.top(depth), lanes, grade)
            if grade > 0:  # a lower grade lists nearly every match, which saves no work
                shortlist = self._shortlists.setdefault((depth, grade), shortlist)
        return Tally(shortlist, lanes)

    def score(self, lanes: Lanes, measures: Sequence[Measure], conventions: Conventions) -> Floats:
        """(views, measures, runs, topics)."""
        tally = cache(partial(self.tally, lanes))
        values = np.empty((len(lanes.views), len(measures), *self.matches.length.shape))
        for lane, labels in enumerate(lanes.views):
            shared: dict[tuple[int, int | None, bool], Hits] = {}
            for index, measure in enumerate(measures):
                condensed = measure.condensed or conventions.condensed
                key = (measure.threshold or conventions.threshold, measure.cutoff, condensed)
                if key not in shared:
                    tally_for = partial(tally, None if condensed else measure.cutoff)
                    shared[key] = Hits(
                        self.matches, tally_for, labels, lane, *key, conventions.compat
                    )
                arguments = dict(measure.arguments)
                if "gains" in measure.definition.parameters:
                    arguments.setdefault("gains", conventions.gains)
                values[lane, index] = measure.definition.formula(shared[key], **arguments)
        return values


@dataclass(frozen=True, eq=False)
class Scorer:
    """A RunSet joined with a table of pairs, ready to be scored under any qrels on that table."""

    runs: RunSet
    matches: Sequence[Matches]
    """One a run."""
    blocks: Sequence[Block]
    conventions: Conventions
    lanes: int
    """How many views cost no more to count than one."""
    topics: tuple[str, ...]
    """Those of the table that are scored."""
    model: RelevanceModel | None = None
    final: Qrels | None = None
    """If these are prels, the topics that statAP leaves out of them are NaN under every view."""

    @classmethod
    def of(
        cls,
        runs: RunSet,
        pairs: Pairs,
        conventions: Conventions,
        workers: Workers = SERIAL,
    ) -> Self:
        matches = workers.map("Matching runs", lambda run: Matches.of(run, pairs), runs.runs)

        def block(own: slice) -> Block:
            joined = Matches.concat(matches[own])
            matches[own] = joined.by_run()  # so that they are held only once
            return Block(joined)

        blocks = workers.map("Matching runs", block, blocks_of(matches, BLOCK_SIZE))
        return cls(runs, matches, blocks, conventions, lanes_for(runs.longest), runs.topics)

    def only(self, runs: Sequence[int]) -> Self:
        matches = [self.matches[at] for at in runs]
        block = Block(Matches.concat(matches))
        return replace(self, runs=self.runs.take(runs), matches=matches, blocks=[block])

    def by_topic(self, views: Sequence[Qrels], measures: Sequence[Measure]) -> Floats:
        """(views, measures, runs, topics)."""
        parts = []
        for part in slices(len(views), self.lanes):
            lanes = Lanes([Labels(view, self.model) for view in views[part]], self.lanes)
            by_block = [block.score(lanes, measures, self.conventions) for block in self.blocks]
            parts.append(np.concatenate(by_block, axis=2))
        values = np.concatenate(parts)
        if self.final is not None and self.final.method is not None:
            left_out = left_out_topics(self.final, measures, self.conventions.threshold)
            values = np.where(left_out[:, np.newaxis], np.nan, values)
        if self.topics == self.runs.topics:
            return values
        return values[..., match_topics(self.topics, self.runs.topics)]


def overall(measures: Sequence[Measure], topics: Sequence[str], by_topic: Floats) -> Floats:
    """From (measures, runs, topics) to (measures, runs)."""
    in_order, kinds = by_topic[..., _as_trec_eval_adds(tuple(topics))], defaultdict(list)
    for at, measure in enumerate(measures):
        kinds[measure.definition.total].append(at)
    totals = np.empty(by_topic.shape[:2])
    for alike in kinds.values():
        totals[alike] = measures[alike[0]].overall(in_order[alike])
    return totals


@lru_cache(maxsize=1)
def _as_trec_eval_adds(topics: tuple[str, ...]) -> Ints:
    return np.array(sorted(range(len(topics)), key=topics.__getitem__))


def collect(
    measures: Sequence[Measure], runs: tuple[str, ...], topics: tuple[str, ...], by_topic: Floats
) -> Scores:
    names = tuple(measure.name for measure in measures)
    return Scores(names, runs, topics, by_topic, overall(measures, topics, by_topic))
