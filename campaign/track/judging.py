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
from campaign.judging.dispatch import Dispatcher, Rules
from campaign.judging.limits import Budget, StoppingRules
from campaign.judging.loop import JudgingLoop, Trace, as_sample
from campaign.pooling.candidates import Candidates
from campaign.pooling.depth import depth_pool
from campaign.pooling.settings import StrategySettings
from campaign.pooling.strategy import Strategy, start
from campaign.scoring.parameters import gains_of
from campaign.scoring.scorer import Conventions, Scorer
from campaign.track.ledger_labels import LedgerLabels, team_size
from campaign.track.pool_choice import DEFAULT_DEPTH, PoolChoice
from campaign.track.staffing import Staff


@dataclass(frozen=True, eq=False)
class TrackJudging:
    track: Track
    choice: PoolChoice
    pool: Pool
    """As deep as any study looks."""
    labels: Qrels
    scorer: Scorer
    loop: JudgingLoop
    panel: Panel
    seed: int
    ledger: LedgerLabels | None = None

    @classmethod
    def of(
        cls,
        track: Track,
        runs: RunSet,
        labels: Qrels,
        words: Mapping[str, int] | None,
        staff: Staff,
        panel: Panel,
        choice: PoolChoice,
        seed: int,
        workers: Workers,
        ledger: LedgerLabels | None = None,
    ) -> Self:
        depths = [study.deepest_pool() for study in track.studies.values()]
        pool = depth_pool(runs, choice.contributors, max([choice.depth, *depths]))
        table, threshold = pool.pairs.union(labels.pairs), track.relevance.threshold
        conventions = Conventions(threshold, gains_of(track.relevance.gains), track.compat)
        lengths = document_lengths(table, words, staff.tariff.words_per_document)
        team = team_size(track, ledger.worklog) if ledger else len(staff.assessors)
        meter = staff.meter(len(runs.topics), team, lengths)
        owner = None if track.judging.open_panel else panel.owner
        loop = JudgingLoop(table, meter, track.judging.panel.merge, threshold, owner)
        pool, labels = pool.on(table), labels.on(table)
        scorer = Scorer.of(runs, table, conventions, workers)
        model = RelevanceModel(table, scorer.matches, pool.to_depth(choice.depth))
        scorer = replace(scorer, model=model)
        return cls(track, choice, pool, labels, scorer, loop, panel, seed, ledger)

    @property
    def recorded(self) -> bool:
        """The labels were really given, and are used as they are. Otherwise they are a truth."""
        return not (self.track.judging.truth or self.track.runs.synthetic)

    @property
    def labelled(self) -> Mask:
        """A -2 is a label of a kind. A -1 is none, though in a record it shows what was pooled."""
        unknown = [UNPOOLED] if self.recorded else [UNPOOLED, UNJUDGED]
        return np.isin(self.labels.grade, unknown, invert=True)

    @cached_property
    def trace(self) -> Trace:
        if not self.recorded:
            return self.judge_as_set(self.choice.contributors)
        if self.ledger:
            return self._ledger_trace(self.ledger)
        pairs = np.flatnonzero(self.labels.judged)
        judgments = replace(self.loop.meter.as_expected(pairs), grade=self.labels.grade[pairs])
        return Trace(judgments, replace(self.loop.assess(judgments), qrels=self.labels))

    @property
    def final(self) -> Assessed:
        return self.trace.assessed

    def whole_pool(self, depth: int) -> Assessed:
        """Every pair to `depth` judged. What the track itself judged keeps its label and cost."""
        final, rest = self.final, self.pool.to_depth(depth) & ~self.final.paid
        if self.recorded or not rest.any():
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

    def dispatcher(self) -> Dispatcher:
        """For a ledger. It draws as a simulation's first trial does."""
        assert self.ledger is not None
        assessors, pool = self.track.judging.assessors, self.track.pool
        claimed = np.array([bool(each.topics) for each in assessors])[self.panel.owner]
        rules = Rules(self.panel, claimed, pool.budget, pool.stop)
        return Dispatcher(self.ledger.worklog, self.loop, self._offered, self._begin, rules)

    def _for_trial(self, candidates: Candidates, trial: int, budget: Budget | None) -> Candidates:
        seed, threshold = (self.seed, trial), self.loop.threshold
        return replace(candidates, threshold=threshold, seed=seed, budgeted=bool(budget))

    @cached_property
    def _offered(self) -> Candidates:
        return self._for_trial(self.candidates(self.choice.contributors), 1, self.track.pool.budget)

    def _begin(self) -> Strategy:
        strategy = self.track.pool.strategy
        return start(strategy.name, strategy.parameters, self._offered)

    def _ledger_trace(self, ledger: LedgerLabels) -> Trace:
        judgments, assessed = ledger.judgments(self.loop), ledger.assessed(self.loop)
        if self.track.pool.is_whole:  # what is still to judge is pooled, and not yet paid for
            grade = assessed.qrels.grade
            waiting = self.pool.to_depth(self.choice.depth) & ~assessed.paid
            qrels = replace(assessed.qrels, grade=np.where(waiting, UNJUDGED, grade))
            assessed = replace(assessed, qrels=qrels)
        elif (stratum := getattr(self._begin(), "stratum", None)) is not None:
            assessed = as_sample(assessed, self._offered.in_table, stratum)
        return Trace(judgments, assessed)

    def _judge(self, trial: int) -> SimulatedJudge:
        panel = self.panel
        if self.recorded:  # real labels are replayed as they are, whatever models the config names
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
        pooled = table.per_topic(self.pool.to_depth(self.choice.depth))
        return GroundTruth(labels, self.loop.threshold, best_rank, relevant, known, pooled)


def document_lengths(
    table: Pairs, words: Mapping[str, int] | None, usual: float | None
) -> Floats | None:
    """A document that the corpus lacks is taken to be of the usual length."""
    if words is None:
        return None if usual is None else np.full(len(table), usual)
    usual = usual or sum(words.values()) / len(words)
    return np.array([words.get(doc, usual) for doc in table.docs.tolist()], np.float64)
