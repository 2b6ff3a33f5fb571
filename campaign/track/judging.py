"""A track's pool and its judgments, all on one table of pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from campaign.config.models import Track
from campaign.core.arrays import Floats, Mask
from campaign.core.pairs import Pairs
from campaign.core.pool import Pool
from campaign.core.qrels import UNJUDGED, UNPOOLED, Qrels
from campaign.core.runs import RunSet
from campaign.core.workers import Workers
from campaign.inference.model import RelevanceModel
from campaign.judging.assessed import Assessed
from campaign.judging.assessors import Assessor, GroundTruth, Panel, SimulatedJudge
from campaign.judging.limits import Budget, StoppingRules
from campaign.judging.loop import JudgingLoop, Trace
from campaign.pooling.candidates import Candidates
from campaign.pooling.depth import depth_pool
from campaign.pooling.settings import StrategySettings
from campaign.pooling.strategy import Strategy, start
from campaign.scoring.parameters import gains_of
from campaign.scoring.scorer import Conventions, Scorer
from campaign.track.pool_choice import DEFAULT_DEPTH, PoolChoice
from campaign.track.sources.base import JudgmentSource
from campaign.track.staffing import Staff


@dataclass(frozen=True, eq=False)
class TrackJudging:
    """A pooled track. Its source gives its judgments, and studies can judge it in other ways."""

    track: Track
    choice: PoolChoice
    pool: Pool
    """As deep as any study looks."""
    labels: Qrels
    scorer: Scorer
    loop: JudgingLoop
    panel: Panel
    seed: int
    source: JudgmentSource

    @classmethod
    def of(
        cls,
        track: Track,
        runs: RunSet,
        source: JudgmentSource,
        words: Mapping[str, int] | None,
        staff: Staff,
        panel: Panel,
        choice: PoolChoice,
        seed: int,
        workers: Workers,
    ) -> Self:
        depths = [study.deepest_pool() for study in track.studies.values()]
        pool = depth_pool(runs, choice.contributors, max([choice.depth, *depths]))
        table, threshold = pool.pairs.union(source.labels.pairs), track.relevance.threshold
        conventions = Conventions(threshold, gains_of(track.relevance.gains), track.compat)
        lengths = document_lengths(table, words, staff.tariff.words_per_document)
        meter = staff.meter(len(runs.topics), lengths)
        owner = None if track.judging.open_panel else panel.owner
        loop = JudgingLoop(table, meter, track.judging.panel.merge, threshold, owner)
        pool, labels = pool.on(table), source.labels.on(table)
        scorer = Scorer.of(runs, table, conventions, workers)
        model = RelevanceModel(table, scorer.matches, pool.to_depth(choice.depth))
        scorer = replace(scorer, model=model)
        return cls(track, choice, pool, labels, scorer, loop, panel, seed, source)

    @property
    def pooled(self) -> Mask:
        """The pairs within the track's own depth."""
        return self.pool.to_depth(self.choice.depth)

    @property
    def labelled(self) -> Mask:
        """The pairs that the source covers. A -2 counts, and so does a -1 unless in a truth."""
        unknown = [UNPOOLED, UNJUDGED] if self.source.is_truth else [UNPOOLED]
        return np.isin(self.labels.grade, unknown, invert=True)

    @cached_property
    def trace(self) -> Trace:
        return self.source.trace(self)

    @property
    def final(self) -> Assessed:
        return self.trace.assessed

    def whole_pool(self, depth: int) -> Assessed:
        """Every pair to `depth` judged. What the track itself judged keeps its label and cost."""
        final, rest = self.final, self.pool.to_depth(depth) & ~self.final.paid
        if not (self.source.is_truth and rest.any()):
            return final
        more = self.loop.assess(self._judge(1).judge(np.flatnonzero(rest)))
        qrels = Qrels(self.loop.table, np.where(rest, more.qrels.grade, final.qrels.grade))
        return Assessed(qrels, final.usage + more.usage, final.paid | rest)

    def judge_as_set(self, contributors: Sequence[int], trial: int = 1) -> Trace:
        pool = self.track.pool
        return self.judge(
            pool.strategy, self.candidates(contributors), trial, pool.budget, pool.stop
        )

    def candidates(self, contributors: Sequence[int]) -> Candidates:
        runs = [self.scorer.runs.runs[at] for at in contributors]
        matches = [self.scorer.matches[at] for at in contributors]
        return Candidates.of(self.loop.table, runs, matches, self.choice.depth)

    def judge(
        self,
        strategy: StrategySettings,
        candidates: Candidates,
        trial: int,
        budget: Budget | None,
        stop: StoppingRules | None = None,
    ) -> Trace:
        candidates = self._for_trial(candidates, trial, budget)
        chooser = start(strategy.name, strategy.parameters, candidates)
        return self.loop.run(chooser, candidates, self._judge(trial), budget, stop)

    @cached_property
    def first_candidates(self) -> Candidates:
        """As the first trial offers them to the track's own strategy."""
        return self._for_trial(self.candidates(self.choice.contributors), 1, self.track.pool.budget)

    def first_strategy(self) -> Strategy:
        """The track's own strategy, newly started on `first_candidates`."""
        strategy = self.track.pool.strategy
        return start(strategy.name, strategy.parameters, self.first_candidates)

    def _for_trial(self, candidates: Candidates, trial: int, budget: Budget | None) -> Candidates:
        seed, threshold = (self.seed, trial), self.loop.threshold
        return replace(candidates, threshold=threshold, seed=seed, budgeted=bool(budget))

    def _judge(self, trial: int) -> SimulatedJudge:
        panel = self.panel
        if not self.source.is_truth:  # real labels are replayed, whatever models the config names
            panel = Panel([Assessor("recorded")], np.zeros(len(self.labels.topics), np.int64))
        return SimulatedJudge(self._ground_truth, panel, self.loop.meter, self.seed, trial)

    @cached_property
    def _ground_truth(self) -> GroundTruth:
        table, labels, runs = self.loop.table, self.labels, self.scorer.runs
        best_rank = np.full(len(table), runs.longest + 1)
        for matches in self.scorer.matches:
            best_rank[matches.pair] = np.minimum(best_rank[matches.pair], matches.rank)
        relevant, known = (table.per_topic(labels.grade >= g) for g in (self.loop.threshold, 0))
        if labels.complete and any(
            assessor.model != "perfect" for assessor in self.panel.assessors
        ):
            # Complete truth has a whole corpus of labels, so a usual pool stands in for them.
            usual = depth_pool(runs, self.choice.contributors, DEFAULT_DEPTH).pairs
            known = np.diff(usual.offsets)
            relevant = usual.per_topic(labels.on(usual).grade >= self.loop.threshold)
        pooled = table.per_topic(self.pooled)
        return GroundTruth(labels, self.loop.threshold, best_rank, relevant, known, pooled)


def document_lengths(
    table: Pairs, words: Mapping[str, int] | None, usual: float | None
) -> Floats | None:
    """A document that the corpus lacks is taken to be of the usual length."""
    if words is None:
        return None if usual is None else np.full(len(table), usual)
    usual = usual or sum(words.values()) / len(words)
    return np.array([words.get(doc, usual) for doc in table.docs.tolist()], np.float64)
