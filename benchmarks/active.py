"""The judgments that `active` with expected-map needs, beside every other strategy with MAP.

τ is against MAP on the whole pool, averaged over trials. A budget is the mean judgments a topic at
which τ first reaches the target, interpolated between budgets 19% apart. Errors are those of the
first trial for left-out groups, and otherwise means over trials, at the next budget up.
"""

import argparse

import numpy as np
from planner_tracks import NAMES, judged_track

from campaign.config.pool import StrategySettings
from campaign.judging.limits import Budget
from campaign.pipeline.levels import contributions_of
from campaign.pooling.strategy import strategy
from campaign.scoring.correlation import kendall_tau, max_drop, runs_above
from campaign.scoring.names import parse_measures

TARGETS = (0.9, 0.95, 0.99)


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

    def curve(self, name):
        """For each target: the budget, the next budget up, and each trial's scores there."""
        for reach in (self.most / 2 if self.most > 1000 else self.budgets[-1], self.budgets[-1]):
            traces = [self.trace(name, trial + 1, reach) for trial in range(self.trials)]
            found, last = {}, (0, 0)
            for budget in (each for each in self.budgets if each <= reach):
                views = (trace.first(budget * self.topics).qrels for trace in traces)
                scores = np.array([self.scores(name, view) for view in views])
                tau = kendall_tau(runs_above(self.full), runs_above(scores)).mean()
                for target in TARGETS:
                    if tau >= target and target not in found:
                        needed = np.interp(target, (last[1], tau), (last[0], budget))
                        found[target] = needed, budget, scores
                if len(found) == len(TARGETS):
                    return found
                last = budget, tau
        return {target: found.get(target, (np.inf, reach, scores)) for target in TARGETS}

    def errors(self, name, curve, groups):
        """For each target: the largest drop, and the mean absolute error of two kinds of run."""
        entrants = self.judging.scorer.runs.entrants
        manual = [at for at, entrant in enumerate(entrants) if entrant.type == "manual"]
        members = list(contributions_of(self.judging).members("group").values())
        members.sort(key=lambda runs: self.full[runs].mean())
        chosen = np.unique(np.linspace(0, len(members) - 1, groups).round().astype(int))
        left_out = {target: [] for target in curve}
        for runs in (members[at] for at in chosen):
            trace = self.trace(name, 1, max(budget for _, budget, _ in curve.values()), runs)
            for target, (_, budget, _) in curve.items():
                scores = self.scores(name, trace.first(budget * self.topics).qrels)
                left_out[target] += list(abs(scores - self.full)[runs])
        for target, (_, _, scores) in curve.items():
            drop = np.mean([max_drop(runs_above(self.full), own) for own in runs_above(scores)])
            of_manual = f"{abs(scores - self.full)[:, manual].mean():.4f}" if manual else "–"
            of_left_out = f"{np.mean(left_out[target]):.4f}" if groups else "–"
            yield f"{drop:.1f}", of_left_out, of_manual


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
        curves = {name: contest.curve(name) for name in ["active", *given.rivals]}
        best = [min(given.rivals, key=lambda name: curves[name][tau][0]) for tau in TARGETS]
        errors = {
            name: list(contest.errors(name, curves[name], given.groups))
            for name in {"active", *best}
        }
        for at, (target, rival) in enumerate(zip(TARGETS, best, strict=True)):
            ours, theirs = curves["active"][target][0], curves[rival][target][0]
            both = map(" / ".join, zip(errors["active"][at], errors[rival][at], strict=True))
            print(
                f"| {campaign} | {target} | {rival} | {ours:.0f} / {theirs:.0f} "
                f"| {ours / theirs:.2f} | {' | '.join(both)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
