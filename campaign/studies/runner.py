"""Scores every level of every study, and compares its ranking of the runs with the references."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.qrels import Qrels
from campaign.core.workers import Workers
from campaign.judging.cost import Tariff
from campaign.scoring.correlation import kendall_tau, max_drop, runs_above, tau_ap
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import Scorer, overall
from campaign.studies.levels import Level
from campaign.studies.reference import References
from campaign.studies.results import Estimate, LeftOut, LevelSummary, StudyResults, StudyRow


@dataclass(frozen=True, eq=False)
class _Outcome:
    """All that is kept of a level once its topic scores are let go."""

    level: Level
    judgments: int
    relevant: int
    same_as_final: bool
    scores: Floats
    """(measures, runs)."""
    resampled: Ints
    """(measures, samples, runs): ranks for this trial's share of the topic samples."""
    own_change: Floats
    """(measures, samples): the left-out runs' changes of score, summed."""


@dataclass(frozen=True, eq=False)
class StudyRunner:
    scorer: Scorer
    measures: Sequence[Measure]
    references: References
    tariff: Tariff

    def run(self, levels: Sequence[Level], workers: Workers) -> StudyResults:
        trials = defaultdict(list)
        for level in levels:
            trials[level.study, level.strategy, level.label].append(level)
        # The topic samples are dealt among a level's trials, so its interval spans both.
        shares = {
            level: slice(at, None, len(same))
            for same in trials.values()
            for at, level in enumerate(same)
        }
        step = self.scorer.lanes
        batches = [levels[start : start + step] for start in range(0, len(levels), step)]
        scored = workers.map("Scoring study levels", lambda b: self._score(b, shares), batches)
        outcomes = {outcome.level: outcome for batch in scored for outcome in batch}
        rows = self._rows([outcomes[level] for level in levels]) if levels else {}

        def summarise(same: list[Level]) -> list[tuple[LevelSummary, Floats]]:
            samples = np.empty_like(self.references.resampled)
            for level in same:
                samples[:, shares[level]] = outcomes[level].resampled
            taus = kendall_tau(self.references.resampled, samples)
            by_measure = zip(zip(*(rows[level] for level in same), strict=True), taus, strict=True)
            return [(_summary(outcomes[same[0]], each, tau), tau) for each, tau in by_measure]

        graded = [same for same in trials.values() if not same[0].left_out]
        summaries = [
            s for each in workers.map("Resampling topics", summarise, graded) for s in each
        ]
        left_out = [outcome for outcome in outcomes.values() if outcome.level.left_out]
        runs = list(self._left_out(left_out))
        return StudyResults(
            [row for level in levels for row in rows[level]],
            [summary for summary, _ in summaries],
            dict(summaries),
            runs,
            self._mean_changes(left_out, runs),
        )

    def _score(self, levels: Sequence[Level], shares: dict[Level, slice]) -> list[_Outcome]:
        views = [level.view() for level in levels]
        by_topic = self.scorer.by_topic(views, self.measures)
        return [
            self._outcome(level, view, values, shares[level])
            for level, view, values in zip(levels, views, by_topic, strict=True)
        ]

    def _outcome(self, level: Level, view: Qrels, by_topic: Floats, share: slice) -> _Outcome:
        draws, own = self.references.draws, list(level.left_out)
        resampled, own_change = [], []
        for measure, values, full in zip(
            self.measures, by_topic, self.references.by_topic, strict=True
        ):
            if own:
                change = measure.resampled(values[own], draws) - measure.resampled(full[own], draws)
                own_change.append(change.sum(axis=1))
            else:
                resampled.append(runs_above(measure.resampled(values, draws[share])))
        return _Outcome(
            level,
            int(np.count_nonzero(view.pooled if level.pays_for_unjudged else view.judged)),
            int(np.count_nonzero(view.grade >= self.scorer.conventions.threshold)),
            np.array_equal(view.judged, self.references.qrels.judged),
            overall(self.measures, view.topics, by_topic),
            np.array(resampled, np.int32),
            np.array(own_change),
        )

    def _rows(self, outcomes: Sequence[_Outcome]) -> dict[Level, list[StudyRow]]:
        references = self.references
        ranks = runs_above(np.array([outcome.scores for outcome in outcomes]))
        tau = kendall_tau(references.final, ranks).tolist()
        tau_map = kendall_tau(references.final_map, ranks).tolist()
        tau_truth = (
            None if references.truth is None else kendall_tau(references.truth, ranks).tolist()
        )
        rows = defaultdict(list)
        for at, outcome in enumerate(outcomes):
            level, cost = outcome.level, self.tariff.price(outcome.judgments)
            for m, measure in enumerate(self.measures):
                row = StudyRow(
                    study=level.study,
                    strategy=level.strategy,
                    level=level.label,
                    trial=level.trial,
                    measure=measure.name,
                    judgments=outcome.judgments,
                    relevant=outcome.relevant,
                    hours=cost.hours,
                    cost=cost.money,
                    mean_score=float(outcome.scores[m].mean()),
                    tau=tau[at][m],
                    tau_map=tau_map[at][m],
                    tau_truth=None if tau_truth is None else tau_truth[at][m],
                    tau_ap=tau_ap(references.final[m], ranks[at, m]),
                    max_drop=max_drop(references.final[m], ranks[at, m]),
                )
                rows[level].append(row)
        return rows

    def _left_out(self, outcomes: Sequence[_Outcome]) -> Iterator[LeftOut]:
        runs = self.scorer.runs
        full = overall(self.measures, runs.topics, self.references.by_topic)
        rank_full = runs_above(full) + 1
        for outcome in outcomes:
            rank = runs_above(outcome.scores) + 1
            for at in outcome.level.left_out:
                for m, measure in enumerate(self.measures):
                    yield LeftOut(
                        runs.entrants[at].name,
                        runs.entrants[at].group_name,
                        measure.name,
                        float(full[m, at]),
                        float(outcome.scores[m, at]),
                        int(rank_full[m, at]),
                        int(rank[m, at]),
                    )

    def _mean_changes(
        self, outcomes: Sequence[_Outcome], runs: Sequence[LeftOut]
    ) -> dict[str, Estimate]:
        changes = {}
        for m, measure in enumerate(self.measures if runs else ()):
            own = [run.left_out - run.full for run in runs if run.measure == measure.name]
            samples = np.sum([outcome.own_change[m] for outcome in outcomes], axis=0) / len(own)
            changes[measure.name] = Estimate.of(fmean(own), samples)
        return changes


def _summary(first: _Outcome, rows: Sequence[StudyRow], tau_samples: Floats) -> LevelSummary:
    def mean(column: str) -> float:
        return fmean(getattr(row, column) for row in rows)

    level = first.level
    return LevelSummary(
        study=level.study,
        strategy=level.strategy,
        level=level.label,
        measure=rows[0].measure,
        trials=len(rows),
        covered=level.covered,
        same_as_final=first.same_as_final,
        judgments=mean("judgments"),
        relevant=mean("relevant"),
        hours=mean("hours"),
        cost=None if rows[0].cost is None else mean("cost"),
        mean_score=mean("mean_score"),
        tau=mean("tau"),
        tau_fullest=Estimate.of(
            mean("tau" if rows[0].tau_truth is None else "tau_truth"), tau_samples, bound=1
        ),
        tau_ap=mean("tau_ap"),
        max_drop=max(row.max_drop for row in rows),
    )
