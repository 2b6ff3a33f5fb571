"""The judgments that `active` with expected-map needs, beside every other strategy with MAP.

τ is against MAP on the whole pool, averaged over trials. A budget is the mean judgments a topic at
which τ first reaches the target, interpolated between budgets 19% apart. A rival's errors are taken
at that budget, and those of `active` at half of it, or for τ 0.99 at all of it. For left-out groups
they are of one trial.
"""

import argparse

import numpy as np
from planner_tracks import NAMES, judged_track

from campaign.judging.limits import Budget
from campaign.pooling.settings import StrategySettings
from campaign.pooling.strategy import strategy
from campaign.scoring.correlation import kendall_tau, max_drop, runs_above
from campaign.scoring.names import parse_measures
from campaign.track.studying import contributions_of

TARGETS = {0.9: 0.5, 0.95: 0.5, 0.99: 1}
"""For each τ, the share of the best rival's judgments that `active` is allowed."""


class Contest:
    def __init__(self, name: str, seed: int | None, trials: int) -> None:
        self.judging, self.trials = judged_track(name, seed), trials
        self.topics = len(self.judging.labels.topics)
        self.full = self.scores("depth", self.judging.final.qrels)
        self.most = self.judging.final.paid.sum() / self.topics
        steps = np.arange(int(4 * np.log2(self.most / 4)) + 1)
        self.budgets = [*np.unique(np.round(4 * 2 ** (steps / 4))), np.ceil(self.most)]

    def scores(self, name, qrels):
        measures = parse_measures(["expected-map" if name == "active" else "map"])
        return self.judging.scorer.by_topic([qrels], measures)[0, 0].mean(axis=1)

    def trace(self, name, trial, budget, without=()):
        pooled = [at for at in self.judging.choice.contributors if at not in without]
        limit = Budget(judgments=float(budget), per="average_topic")
        candidates = self.judging.candidates(pooled)
        return self.judging.judge(StrategySettings(name=name), candidates, trial, limit)

    def traces(self, name, budget):
        return [self.trace(name, trial + 1, budget) for trial in range(self.trials)]

    def scores_at(self, name, traces, budget):
        views = (trace.first(budget * self.topics).qrels for trace in traces)
        return np.array([self.scores(name, view) for view in views])

    def needed(self, name):
        """For each target, the budget. Few strategies need the second, longer replay."""
        for reach in (min(self.most, 500), self.budgets[-1]):
            traces, found, last = self.traces(name, reach), {}, (0, 0)
            for budget in (each for each in self.budgets if each <= np.ceil(reach)):
                ranks = runs_above(self.scores_at(name, traces, budget))
                tau = kendall_tau(runs_above(self.full), ranks).mean()
                for target in (each for each in TARGETS if tau >= each):
                    found.setdefault(target, np.interp(target, (last[1], tau), (last[0], budget)))
                if len(found) == len(TARGETS):
                    return found
                last = budget, tau
        return {target: found.get(target, np.inf) for target in TARGETS}

    def errors(self, name, budgets, groups):
        """For each budget: the largest drop, and the mean absolute error of two kinds of run."""
        run_metadata = self.judging.scorer.runs.run_metadata
        manual = [at for at, metadata in enumerate(run_metadata) if metadata.type == "manual"]
        members = list(contributions_of(self.judging).members("group").values())
        members.sort(key=lambda runs: self.full[runs].mean())
        chosen = np.unique(np.linspace(0, len(members) - 1, groups).round().astype(int))
        without = [(members[at], self.trace(name, 1, max(budgets), members[at])) for at in chosen]
        traces = self.traces(name, max(budgets))
        for budget in budgets:
            scores = self.scores_at(name, traces, budget)
            drop = np.mean([max_drop(runs_above(self.full), own) for own in runs_above(scores)])
            left_out = [
                abs(self.scores_at(name, [trace], budget)[0] - self.full)[runs]
                for runs, trace in without
            ]
            yield (
                f"{drop:.1f}",
                f"{np.concatenate(left_out).mean():.4f}" if left_out else "–",
                f"{abs(scores - self.full)[:, manual].mean():.4f}" if manual else "–",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("campaigns", nargs="*", default=NAMES)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--groups", type=int, default=8, help="left out, from weakest to strongest")
    others = [name for name in strategy.functions if name != "active"]
    parser.add_argument("--rivals", nargs="+", default=others)
    given = parser.parse_args()
    print("| Campaign | τ | Best rival | Judgments | Ratio | Largest drop | Left out | Manual |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for campaign in given.campaigns:
        contest = Contest(campaign, given.seed, given.trials)
        needed = {name: contest.needed(name) for name in ["active", *given.rivals]}
        best = {tau: min(given.rivals, key=lambda name: needed[name][tau]) for tau in TARGETS}
        allowed = [needed[best[tau]][tau] * share for tau, share in TARGETS.items()]
        for tau, errors in zip(
            TARGETS, contest.errors("active", allowed, given.groups), strict=True
        ):
            ours, theirs = needed["active"][tau], needed[best[tau]][tau]
            (rivals,) = contest.errors(best[tau], [theirs], given.groups)
            both = map(" / ".join, zip(errors, rivals, strict=True))
            print(
                f"| {campaign} | {tau} | {best[tau]} | {ours:.0f} / {theirs:.0f} "
                f"| {ours / theirs:.2f} | {' | '.join(both)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
