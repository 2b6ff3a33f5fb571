"""Times a TREC-8-sized plan beside one trec_eval loop over its runs. Needs trec_eval on PATH."""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from planner_tracks import CONFIGS
from timing import row, timed
from workload import Workload, trec8_sized

CAMPAIGN = [sys.executable, "-m", "campaign"]
PILOT_DEPTH = 15


def configs(workload: Workload) -> dict[str, Path]:
    folder = workload.folder
    pool = timed([*CAMPAIGN, "pool", "--table", folder / "runs.tsv", "-k", PILOT_DEPTH], 1)
    pilot, lines = set(pool.output.splitlines()), workload.qrels.read_text().splitlines(True)
    judged = (line for line in lines if " ".join(line.split()[::2]) in pilot)
    (folder / "pilot.txt").write_text("".join(judged))
    for name, judging in {"runs": "{}", "pilot": "{recorded: pilot.txt}"}.items():
        track = f"{{runs: {{table: runs.tsv}}, pool: {{depth: 100}}, judging: {judging}}}"
        (folder / f"{name}.yaml").write_text(f"tracks: [{track}]\n")
    return {
        "Runs alone": folder / "runs.yaml",
        f"Runs and a depth-{PILOT_DEPTH} pilot": folder / "pilot.yaml",
        "No runs: 10 synthetic campaigns": CONFIGS / "trec8-like.yaml",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    if not shutil.which("trec_eval"):
        raise SystemExit("trec_eval is not on PATH. conda-forge has it.")
    with tempfile.TemporaryDirectory() as scratch:
        # In another process, as a child's peak memory would include this one's.
        with ProcessPoolExecutor(1) as writer:
            workload = writer.submit(trec8_sized, Path(scratch)).result()
        script = 'q=$1; shift; for run; do trec_eval -m map -m bpref "$q" "$run"; done'
        peer = timed(["sh", "-c", script, "sh", workload.qrels, *workload.runs], repeats)
        print("| Plan | Peer | Peer's time | campaign | Ratio | Peak memory |")
        print("|---|---|--:|--:|--:|--:|")
        for name, config in configs(workload).items():
            row(name, "trec_eval loop", peer, timed([*CAMPAIGN, "plan", config], repeats))


if __name__ == "__main__":
    main()
