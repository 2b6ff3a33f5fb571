"""Times all-pairs randomisation tests beside ranx's, and checks that their p-values agree.

Both sides are whole processes that read the files, score MAP and test every pair uncorrected.
ranx is best kept in an environment of its own: PEER_PYTHON names that one's Python.
"""

import argparse
import csv
import io
import math
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import row, timed
from workload import trec8_sized

PEER = """
import sys
from itertools import combinations
from ranx import Qrels, Run, compare

trials, qrels, *files = sys.argv[1:]
runs = [Run.from_file(file, kind="trec") for file in files]
report = compare(
    Qrels.from_file(qrels, kind="trec"), runs, "map", "fisher", n_permutations=int(trials)
)
for a, b in combinations(report.model_names, 2):
    print(a, b, report.comparisons[a, b]["map"]["p_value"])
"""


def check_agreement(peer_output: str, our_output: str, trials: int) -> None:
    theirs = {frozenset((a, b)): float(p) for a, b, p in map(str.split, peer_output.splitlines())}
    rows = csv.DictReader(io.StringIO(our_output))
    ours = {frozenset((r["run_a"], r["run_b"])): float(r["p"]) for r in rows}
    if ours.keys() != theirs.keys():
        raise SystemExit("the pairs differ from ranx's")
    gap = max(abs(ours[pair] - p) for pair, p in theirs.items())
    # The two draw differently. This is five standard errors of the gap at its widest, p = 0.5.
    if gap > 5 * math.sqrt(0.5 / trials):
        raise SystemExit(f"the p-values differ from ranx's, by up to {gap}")
    print(f"{len(ours):,} pairs; the p-values differ from ranx's by at most {gap:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="ranx's own default is 1000")
    parser.add_argument("--runs", type=int, help="time only the first so many runs")
    arguments = parser.parse_args()
    trials = arguments.trials
    with tempfile.TemporaryDirectory() as scratch:
        # In another process, as a child's peak memory would include this one's.
        with ProcessPoolExecutor(1) as writer:
            workload = writer.submit(trec8_sized, Path(scratch)).result()
        script = Path(scratch, "peer.py")
        script.write_text(PEER)
        runs = workload.runs[: arguments.runs]
        ranx = [os.environ.get("PEER_PYTHON", sys.executable), script, trials, workload.qrels]
        timed([*ranx, *runs[:2]], 1)  # fills numba's cache, so that compiling is not timed
        peer = timed([*ranx, *runs], 1)
        options = ["--test", "randomisation", "--correction", "none", "--trials", trials]
        command = [sys.executable, "-m", "campaign", "compare", workload.qrels, *runs]
        ours = timed([*command, *options, "--format", "csv"])
    check_agreement(peer.output, ours.output, trials)
    print("\n| Task | Peer | Peer's time | campaign | Ratio | Peak memory |")
    print("|---|---|--:|--:|--:|--:|")
    task = f"{workload.name}: all pairs of {len(runs)} runs, {trials:,} permutations"
    row(task, "ranx", peer, ours)


if __name__ == "__main__":
    main()
