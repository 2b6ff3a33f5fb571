"""How near the planner's forecasts come, and how often their 90% intervals hold the true value.

The pilot is the deepest pool with at most a fifth of the pairs, or else depth 1. Errors are the
largest over the depths. The same pilot gives the intervals of expected-map that are checked.
"""

import argparse
from collections import defaultdict

import numpy as np
from planner_tracks import NAMES, judged_settings, judged_track

from campaign.core.workers import SERIAL
from campaign.planning.depth_scorer import DepthScorer
from campaign.planning.forecast import labellings, outcomes, pilot_belief
from campaign.scoring.names import parse_measures
from campaign.scoring.scorer import overall
from campaign.studies.expected import expected_scores

FIGURES = ("relevant", "tau", "tau_bpref", "left_out_loss")
FIELDS = {
    "trec8-like": None,
    "small deep": ({"topics": 30, "groups": 12, "runs": 30, "length": 300}, 100),
    "small shallow": ({"topics": 30, "groups": 20, "runs": 40, "length": 200}, 10),
}


def compare(judging):
    """The pilot's depth and share, and for each figure its rows of (value, low, high, truth)."""
    pool, scorer, final = judging.pool, judging.scorer, judging.final.qrels
    deepest = judging.choice.depth
    shares = [pool.to_depth(d).sum() / pool.to_depth(deepest).sum() for d in range(1, deepest)]
    pilot = max(int(np.sum(np.array(shares) <= 0.2)), 1)
    depths = [d for d in (2, 3, 5, 10, 20, 30, 50, 75) if pilot < d < deepest] + [deepest]
    depth_scorer = DepthScorer(
        pool, scorer.runs.run_metadata, scorer.matches, depths, pool.to_depth(deepest)
    )
    belief = pilot_belief(pool, scorer.matches, deepest, final.within(pool.to_depth(pilot)))
    forecasts, truths = (
        outcomes(depth_scorer, relevant, judging.seed, SERIAL).forecasts()
        for relevant in (labellings(belief, 1, judging.seed), final.grade[np.newaxis] >= 1)
    )
    rows = {
        name: [
            (*vars(getattr(forecast, name)).values(), getattr(truth, name).value)
            for forecast, truth in zip(forecasts, truths, strict=True)
        ][: -1 if "tau" in name else None]  # τ against itself is 1
        for name in FIGURES
    }
    return pilot, shares[pilot - 1], rows


def expected_map(judging, pilot):
    scorer, final = judging.scorer, judging.final.qrels
    measures, view = (
        parse_measures(["expected-map", "map"]),
        final.within(judging.pool.to_depth(pilot)),
    )
    scores, truths = (
        overall(measures, scorer.topics, each) for each in scorer.by_topic([view, final], measures)
    )
    (found,) = expected_scores(scorer, measures, view, scores, judging.seed, SERIAL)
    return [(*vars(s).values(), truth) for s, truth in zip(found.scores, truths[1], strict=True)]


def errors(rows):
    value, _, _, truth = np.array(rows["relevant"]).T
    tau, bpref = (np.array(rows[name]).T for name in ("tau", "tau_bpref"))
    gaps = value / truth - 1, tau[0] - tau[3], bpref[0] - bpref[3]
    return [gap[np.abs(gap).argmax()] for gap in gaps]


def held(rows):
    _, low, high, truth = np.array(rows).T
    return f"{np.mean((low <= truth) & (truth <= high)):.0%}"


def real(names):
    print("| Campaign | Pilot | Relevant | τ MAP | τ bpref | Held: relevant | τ | expected-map |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in names:
        judging = judged_track(name)
        pilot, share, rows = compare(judging)
        relevant, tau, bpref = errors(rows)
        print(
            f"| {name} | {pilot} ({share:.0%}) | {relevant:+.1%} | {tau:+.3f} | {bpref:+.3f} "
            f"| {held(rows['relevant'])} | {held(rows['tau'])} "
            f"| {held(expected_map(judging, pilot))} |",
            flush=True,
        )


def simulated(names, seeds):
    print("| Field | Campaigns | Within 5% | Within 0.02 | Held: relevant | τ | τ bpref | Loss |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in names:
        rows, gaps = defaultdict(list), []
        for seed in seeds:
            if FIELDS[name]:
                field, depth = FIELDS[name]
                track = {"runs": {"synthetic": field}, "pool": {"depth": depth}}
            found = compare(
                judged_settings(track, seed) if FIELDS[name] else judged_track(name, seed)
            )
            gaps.append(errors(found[2]))
            for figure in FIGURES:
                rows[figure] += found[2][figure]
        relevant, tau, _ = np.mean(np.abs(gaps) <= [0.05, 0.02, 0.02], axis=0)
        covered = " | ".join(held(rows[figure]) for figure in FIGURES)
        print(f"| {name} | {len(seeds)} | {relevant:.0%} | {tau:.0%} | {covered} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--campaigns", nargs="*", default=NAMES)
    parser.add_argument("--fields", nargs="*", default=list(FIELDS))
    parser.add_argument("--seeds", type=int, nargs=2, default=(121, 140), metavar=("FIRST", "LAST"))
    given = parser.parse_args()
    real(given.campaigns)
    print()
    simulated(given.fields, range(given.seeds[0], given.seeds[1] + 1))


if __name__ == "__main__":
    main()
