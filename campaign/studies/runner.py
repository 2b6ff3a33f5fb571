"""Scores every level of every study, and compares its ranking of the runs with the references."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

import numpy as np

from campaign.core.arrays import Floats, Ints, ratio
from campaign.core.workers import Workers
from campaign.judging.assessed import Assessed
from campaign.judging.cost import Cost, Meter
from campaign.scoring.correlation import kendall_tau, max_drop, runs_above, tau_ap
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import Scorer, overall
from campaign.studies.levels import Level
from campaign.studies.reference import References
from campaign.studies.results import Estimate, LeftOut, LevelSummary, StudyResults, StudyRow
from campaign.studies.significance import SignificanceRow, Survival


@dataclass(frozen=True, eq=False)
class _Outcome:
    """All that is kept of a level once its topic scores are let go."""

    level: Level
    cost: Cost
    relevant: int
    relevant_share: float
    same_as_final: bool
    scores: Floats
    """(measures, runs)."""
    resampled: Ints
    """(measures, samples, runs): ranks for this trial's share of the topic samples."""
    own_change: Floats
    """(measures, samples): the left-out runs' changes of score, summed."""
    significance: list[SignificanceRow]


@dataclass(frozen=True, eq=False)
class StudyRunner:
    scorer: Scorer
    measures: Sequence[Measure]
    references: References
    meter: Meter
    survival: Survival | None = None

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
            of_trials = [outcomes[level] for level in same]
            return [
                (self._summary(m, of_trials, [rows[level][m] for level in same], tau), tau)
                for m, tau in enumerate(taus)
            ]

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
            {
                summary: np.mean([outcomes[level].scores[m] for level in same], axis=0)
                for (summary, _), (same, m) in zip(
                    summaries, product(graded, range(len(self.measures))), strict=True
                )
            },
            runs,
            self._mean_changes(left_out, runs),
            [row for outcome in outcomes.values() for row in outcome.significance],
        )

    def _score(self, levels: Sequence[Level], shares: dict[Level, slice]) -> list[_Outcome]:
        views = [level.view() for level in levels]
        by_topic = self.scorer.by_topic([view.qrels for view in views], self.measures)
        return [
            self._outcome(level, view, values, shares[level])
            for level, view, values in zip(levels, views, by_topic, strict=True)
        ]

    def _outcome(self, level: Level, view: Assessed, by_topic: Floats, share: slice) -> _Outcome:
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
        threshold = self.scorer.conventions.threshold
        relevant, wanted = view.qrels.grade >= threshold, self.references.fullest.grade >= threshold
        return _Outcome(
            level,
            self.meter.price(view.total),
            int(np.count_nonzero(relevant)),
            float(ratio(np.count_nonzero(relevant & wanted), np.count_nonzero(wanted))),
            np.array_equal(view.qrels.grade.clip(-1), self.references.qrels.grade.clip(-1)),
            overall(self.measures, self.scorer.topics, by_topic),
            np.array(resampled, np.int32),
            np.array(own_change),
            self.survival.at(level, self.measures, by_topic) if self.survival else [],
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
            level, cost = outcome.level, outcome.cost
            for m, measure in enumerate(self.measures):
                row = StudyRow(
                    study=level.study,
                    strategy=level.strategy,
                    level=level.label,
                    trial=level.trial,
                    measure=measure.name,
                    judgments=cost.judgments,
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
        full = overall(self.measures, self.scorer.topics, self.references.by_topic)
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

    def _summary(
        self, m: int, trials: Sequence[_Outcome], rows: Sequence[StudyRow], tau_samples: Floats
    ) -> LevelSummary:
        def mean(column: str) -> float:
            return fmean(getattr(row, column) for row in rows)

        level, scores = trials[0].level, np.array([trial.scores[m] for trial in trials])
        errors = scores - self.references.fullest_scores[m]
        still_best = (runs_above(scores) == 0) & (self.references.final[m] == 0)
        fullest = mean("tau" if rows[0].tau_truth is None else "tau_truth")
        return LevelSummary(
            study=level.study,
            strategy=level.strategy,
            level=level.label,
            measure=rows[0].measure,
            trials=len(rows),
            covered=level.covered,
            same_as_final=all(trial.same_as_final for trial in trials),
            judgments=mean("judgments"),
            relevant=mean("relevant"),
            hours=mean("hours"),
            cost=None if rows[0].cost is None else mean("cost"),
            mean_score=mean("mean_score"),
            tau=mean("tau"),
            tau_fullest=Estimate.of(fullest, tau_samples, bound=1),
            tau_ap=mean("tau_ap"),
            max_drop=max(row.max_drop for row in rows),
            winner_changes=float(np.mean(~still_best.any(axis=1))),
            score_error=float(np.sqrt(np.mean(errors**2, axis=1)).mean()),
            relevant_share=fmean(trial.relevant_share for trial in trials),
        )
