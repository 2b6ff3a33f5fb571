"""Studying bias: how do MAP and bpref treat a group that did not help to build the pool?"""

from statistics import fmean

import campaign

result = campaign.study(
    synthetic={"groups": 15, "runs": 30, "length": 200},
    depth=10,
    measures=["map", "bpref"],
    studies=["leave_out", "bias"],
    seed=1,
)
for measure in ("map", "bpref"):
    runs = [run for run in result.track().studies.left_out if run.measure == measure]
    print(f"{measure}: {fmean(run.left_out - run.full for run in runs):+.4f} when left out")
print(*result.findings(), sep="\n")
