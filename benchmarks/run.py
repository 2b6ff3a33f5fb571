"""Times campaign beside its peers, checks that their numbers agree, and prints a Markdown table.

Needs trec_eval on PATH. TREC-COVID is timed too if CAMPAIGN_DATA is set. trectools is best
kept in an environment of its own: PEER_PYTHON names that one's Python.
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

from timing import MEASURES, row, timed, trec_eval_loop
from workload import Workload, trec8_sized, trec_covid

CAMPAIGN = [sys.executable, "-m", "campaign"]
ADAPTIVE = [
    "rbp-b",
    "rbp-c",
    "move-to-front",
    "max-mean",
    "max-mean-ns",
    "thompson",
    "ucb",
    "hedge",
    "active",
]
# Its command cannot parse measures' names on today's Python, so this makes the same calls.
IR_MEASURES = """
import sys
from ir_measures import AP, Bpref, P, calc_aggregate, nDCG, read_trec_qrels, read_trec_run

qrels, run = read_trec_qrels(sys.argv[1]), read_trec_run(sys.argv[2])
print(calc_aggregate([AP, Bpref, P @ 10, nDCG @ 10], qrels, run))
"""
TRECTOOLS = """
import sys
from trectools import TrecPoolMaker

print(TrecPoolMaker().make_pool_from_files(sys.argv[1:], topX=100).get_total_pool_size())
"""


def evaluation(workload: Workload) -> None:
    files, peer = [workload.qrels, *workload.runs], trec_eval_loop(workload)
    options = [*MEASURES, "-c", "--compat", "trec_eval-9", "--format", "trec"]
    ours = timed([*CAMPAIGN, "eval", *files, *options])
    if [
        line for line in ours.output.splitlines() if "runid" not in line
    ] != peer.output.splitlines():
        raise SystemExit("the scores differ from trec_eval's")
    row(f"{workload.name}: score {len(workload.runs)} runs", "trec_eval loop", peer, ours)
    row(f"{workload.name}: the same", "trec_eval on two cores", trec_eval_loop(workload, 2), ours)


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


def one_run(workload: Workload) -> None:
    files = workload.qrels, workload.runs[0]
    peer = timed([sys.executable, "-c", IR_MEASURES, *files], 11)
    row(
        f"{workload.name}: score one run",
        "ir_measures",
        peer,
        timed([*CAMPAIGN, "eval", *files], 11),
    )


def start_up(workload: Workload) -> None:
    peer = timed([sys.executable, "-c", "import typer, rich.console"], 21)
    row("`campaign --help`", "importing typer and rich", peer, timed([*CAMPAIGN, "--help"], 21))


def generation(workload: Workload) -> None:
    config, out = (
        Path(__file__).parent.parent / "configs" / "trec8-like.yaml",
        workload.folder / "made",
    )
    ours = timed([*CAMPAIGN, "generate", config, "--out", out], 3)
    row(
        f"{workload.name}: generate, and write the files",
        "trec_eval loop",
        trec_eval_loop(workload),
        ours,
    )


def strategies(workload: Workload) -> None:
    """Reads the runs, orders 500 judgments a topic, scores the runs and writes the report."""
    config, out = workload.folder / "strategy.yaml", workload.folder / "judged"
    for name in ADAPTIVE:
        pool = {"depth": 100, "strategy": name, "budget": 500}
        track = {"runs": {"table": "runs.tsv"}, "pool": pool, "judging": {"truth": "qrels.txt"}}
        config.write_text(json.dumps({"tracks": [{**track, "measures": "map", "studies": {}}]}))
        ours = timed([*CAMPAIGN, "run", config, "--out", out], 3)
        row(
            f"{workload.name}: `{name}`, 500 a topic",
            "trec_eval loop",
            trec_eval_loop(workload),
            ours,
        )


def pooling(workload: Workload) -> None:
    peer = timed(
        [os.environ.get("PEER_PYTHON", sys.executable), "-c", TRECTOOLS, *workload.runs], 1
    )
    ours = timed([*CAMPAIGN, "pool", *workload.runs, "--depth", 100])
    # trectools breaks ties by ascending id and TREC by descending, so a few pairs differ.
    if abs(int(peer.output) / len(ours.output.splitlines()) - 1) > 0.001:
        raise SystemExit("the pool differs from trectools'")
    row(f"{workload.name}: pool to depth 100", "trectools", peer, ours)


# The first two are timed on every workload, and the rest on the first.
TASKS = {
    "eval": evaluation,
    "study": study,
    "one-run": one_run,
    "help": start_up,
    "generate": generation,
    "strategies": strategies,
    "pool": pooling,
}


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
            for workload in workloads if task in ("eval", "study") else workloads[:1]:
                TASKS[task](workload)


if __name__ == "__main__":
    main()
