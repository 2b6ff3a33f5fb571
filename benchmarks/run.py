"""Times campaign beside its peers, checks that their numbers agree, and prints a Markdown table.

Needs trec_eval on PATH. TREC-COVID is timed too if CAMPAIGN_DATA is set.
"""

import argparse
import csv
import json
import os
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import row, timed
from workload import Workload, trec8_sized, trec_covid

CAMPAIGN = [sys.executable, "-m", "campaign"]
MEASURES = ["-m", "map", "-m", "bpref", "-m", "P.10", "-m", "ndcg_cut.10"]


def evaluation(workload: Workload) -> None:
    files = [workload.qrels, *workload.runs]
    script = f'q=$1; shift; for run; do trec_eval -c {" ".join(MEASURES)} "$q" "$run"; done'
    peer = timed(["sh", "-c", script, "sh", *files], 3)
    options = [*MEASURES, "-c", "--compat", "trec_eval-9", "--format", "trec"]
    ours = timed([*CAMPAIGN, "eval", *files, *options])
    if [
        line for line in ours.output.splitlines() if "runid" not in line
    ] != peer.output.splitlines():
        raise SystemExit("the scores differ from trec_eval's")
    row(f"{workload.name}: score {len(workload.runs)} runs", "trec_eval loop", peer, ours)


def study(workload: Workload) -> None:
    out, means = workload.folder / "out", workload.folder / "peer.json"
    ours = timed([*CAMPAIGN, "run", workload.config, "--out", out])
    peer = timed(
        [sys.executable, Path(__file__).with_name("pytrec_study.py"), workload.folder, means], 1
    )
    with (out / "main" / "studies.csv").open() as file:
        rows = list(csv.DictReader(file))
    found = {(r["study"], r["level"], r["measure"]): float(r["mean_score"]) for r in rows}
    theirs = json.loads(means.read_text())
    # The two shuffle differently, and pytrec_eval holds scores in 32 bits.
    gap = max(abs(found[s, level, m] - mean) for s, level, m, mean in theirs if s != "reduction")
    if len(theirs) != len(rows) or gap > 1e-4:
        raise SystemExit(f"the study differs from pytrec_eval's, by up to {gap}")
    row(f"{workload.name}: study of {len(rows) // 2} variants", "pytrec_eval", peer, ours)


TASKS = {"eval": evaluation, "study": study}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    tasks = parser.parse_args().only
    if not shutil.which("trec_eval"):
        raise SystemExit("trec_eval is not on PATH. conda-forge has it.")
    with tempfile.TemporaryDirectory() as scratch:
        # In another process, as a child's peak memory would include this one's.
        with ProcessPoolExecutor(1) as writer:
            jobs = [writer.submit(trec8_sized, Path(scratch, "trec8"))]
            if data := os.environ.get("CAMPAIGN_DATA"):
                jobs.append(
                    writer.submit(trec_covid, Path(scratch, "covid"), Path(data, "trec-covid-r1"))
                )
        workloads = [job.result() for job in jobs]
        for workload in workloads:
            judgments = len(workload.qrels.read_text().splitlines())
            print(f"{workload.name}: {len(workload.runs)} runs, {judgments:,} judgments")
        print("\n| Task | Peer | Peer's time | campaign | Ratio | Peak memory |")
        print("|---|---|--:|--:|--:|--:|")
        for task in tasks:
            for workload in workloads:
                TASKS[task](workload)


if __name__ == "__main__":
    main()
