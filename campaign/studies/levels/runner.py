"""Scores every level of every study, and compares its ranking of the runs with the references."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

import numpy as np

from campaign.core.arrays import Floats, slices
from campaign.core.interval import Interval
from campaign.core.workers import Workers
from campaign.scoring.correlation import kendall_tau, max_drop, runs_above
from campaign.scoring.scorer import overall
from campaign.studies.levels.level import Level
from campaign.studies.levels.outcomes import LevelScorer, Outcome
from campaign.studies.levels.results import LeftOut, LevelSummary, StudyResults, StudyRow


def score_levels(scoring: LevelScorer, levels: Sequence[Level], workers: Workers) -> StudyResults:
    trials = defaultdict(list)
    for level in levels:
        trials[level.study, level.strategy, level.label].append(level)
    # The topic samples are dealt among a level's trials, so its interval spans both.
    shares = {
        level: slice(at, None, len(same))
        for same in trials.values()
        for at, level in enumerate(same)
    }
    batches = _batches(levels, scoring.scorer.lanes)
    scored = workers.repeat(
        "Scoring study levels", lambda at: scoring.score(batches[at], shares), range(len(batches))
    )
    outcomes = dict(zip(chain(*batches), chain(*scored), strict=True))
    comparer = _Comparer(scoring, {level: outcomes[level] for level in levels}, shares)
    return comparer.results([same for same in trials.values() if not same[0].left_out], workers)


def _batches(levels: Sequence[Level], size: int) -> list[list[Level]]:
    """Levels of one simulation stay together, so that it runs once. Those slow batches go first."""
    simulations: dict[Hashable, list[Level]] = defaultdict(list)
    for level in levels:
        simulations[level.simulation].append(level)
    others = simulations.pop(None, [])
    return [*simulations.values(), *(others[part] for part in slices(len(others), size))]


@dataclass(frozen=True, eq=False)
class _Comparer:
    """Turns the outcomes of levels into rows and summaries, against the references."""

    scoring: LevelScorer
    outcomes: Mapping[Level, Outcome]
    shares: Mapping[Level, slice]

    def results(self, graded: Sequence[Sequence[Level]], workers: Workers) -> StudyResults:
        """`graded` lists the trials of each level that is not a leave-out."""
        rows, left_out = self._rows() if self.outcomes else {}, list(self._left_out())
        tau_samples, scores = {}, {}
        resampled = workers.map("Resampling topics", self._resampled_taus, graded)
        for trials, taus in zip(graded, resampled, strict=True):
            for m, samples in enumerate(taus):
                summary = self._summary(m, trials, [rows[level][m] for level in trials], samples)
                tau_samples[summary] = samples
                scores[summary] = self._scores(trials, m).mean(axis=0)
        return StudyResults(
            rows=list(chain(*rows.values())),
            levels=list(tau_samples),
            tau_samples=tau_samples,
            scores=scores,
            left_out=left_out,
            left_out_change=self._mean_changes(left_out),
            observed={
                name: [row for outcome in self.outcomes.values() for row in outcome.observed[name]]
                for name in self.scoring.observers
            },
        )

    def _resampled_taus(self, trials: Sequence[Level]) -> Floats:
        """(measures, samples)."""
        samples = np.empty_like(self.scoring.references.resampled)
        for level in trials:
            samples[:, self.shares[level]] = self.outcomes[level].resampled
        return kendall_tau(self.scoring.references.resampled, samples)

    def _scores(self, trials: Sequence[Level], m: int) -> Floats:
        return np.array([self.outcomes[level].scores[m] for level in trials])

    def _rows(self) -> dict[Level, list[StudyRow]]:
        references = self.scoring.references
        ranks = runs_above(np.array([outcome.scores for outcome in self.outcomes.values()]))
        tau = kendall_tau(references.final, ranks).tolist()
        tau_map = kendall_tau(references.final_map, ranks).tolist()
        tau_truth = (
            None if references.truth is None else kendall_tau(references.truth, ranks).tolist()
        )
        return {
            level: [
                StudyRow(
                    study=level.study,
                    strategy=level.strategy,
                    level=level.label,
                    trial=level.trial,
                    measure=measure.name,
                    judgments=outcome.cost.judgments,
                    relevant=outcome.relevant,
                    hours=outcome.cost.hours,
                    cost=outcome.cost.money,
                    mean_score=float(outcome.scores[m].mean()),
                    tau=tau[at][m],
                    tau_map=tau_map[at][m],
                    tau_truth=None if tau_truth is None else tau_truth[at][m],
                    tau_ap=outcome.tau_ap[m],
                    max_drop=max_drop(references.final[m], ranks[at, m]),
                )
                for m, measure in enumerate(self.scoring.measures)
            ]
            for at, (level, outcome) in enumerate(self.outcomes.items())
        }

    def _left_out(self) -> Iterator[LeftOut]:
        scorer, measures = self.scoring.scorer, self.scoring.measures
        full = overall(measures, scorer.topics, self.scoring.references.by_topic)
        rank_full = runs_above(full) + 1
        for level, outcome in self.outcomes.items():
            rank = runs_above(outcome.scores) + 1
            for at in level.left_out:
                for m, measure in enumerate(measures):
                    yield LeftOut(
                        run=scorer.runs.run_metadata[at].name,
                        group=scorer.runs.run_metadata[at].group_name,
                        measure=measure.name,
                        full=float(full[m, at]),
                        left_out=float(outcome.scores[m, at]),
                        rank_full=int(rank_full[m, at]),
                        rank_left_out=int(rank[m, at]),
                    )

    def _mean_changes(self, runs: Sequence[LeftOut]) -> dict[str, Interval]:
        outcomes = [outcome for level, outcome in self.outcomes.items() if level.left_out]
        changes = {}
        for m, measure in enumerate(self.scoring.measures if runs else ()):
            own = [run.left_out - run.full for run in runs if run.measure == measure.name]
            samples = np.sum([outcome.own_change[m] for outcome in outcomes], axis=0) / len(own)
            changes[measure.name] = Interval.of_resampled(fmean(own), samples)
        return changes

    def _summary(
        self, m: int, trials: Sequence[Level], rows: Sequence[StudyRow], tau_samples: Floats
    ) -> LevelSummary:
        def mean(column: str) -> float:
            return fmean(getattr(row, column) for row in rows)

        references, outcomes = self.scoring.references, [self.outcomes[each] for each in trials]
        level, scores = trials[0], self._scores(trials, m)
        errors = scores - references.fullest_scores[m]
        still_best = (runs_above(scores) == 0) & (references.final[m] == 0)
        fullest = mean("tau" if rows[0].tau_truth is None else "tau_truth")
        return LevelSummary(
            study=level.study,
            strategy=level.strategy,
            level=level.label,
            measure=rows[0].measure,
            trials=len(rows),
            covered=level.covered,
            same_as_final=all(outcome.same_as_final for outcome in outcomes),
            judgments=mean("judgments"),
            relevant=mean("relevant"),
            hours=mean("hours"),
            cost=None if rows[0].cost is None else mean("cost"),
            mean_score=mean("mean_score"),
            tau=mean("tau"),
            tau_fullest=Interval.of_resampled(fullest, tau_samples, bound=1),
            tau_ap=mean("tau_ap"),
            max_drop=max(row.max_drop for row in rows),
            winner_changes=float(np.mean(~still_best.any(axis=1))),
            score_error=float(np.sqrt(np.mean(errors**2, axis=1)).mean()),
            relevant_share=fmean(outcome.relevant_share for outcome in outcomes),
        )
