"""Times whole processes."""

import os
import subprocess
import time
from dataclasses import dataclass
from functools import cache
from statistics import median

MEASURES = ["-m", "map", "-m", "bpref", "-m", "P.10", "-m", "ndcg_cut.10"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    mebibytes: float
    output: str


def timed(command: list, repeats: int = 5, keep_output: bool = True) -> Timing:
    """The median time and the highest peak memory, which is never below this process's own."""
    seconds, peaks = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        output = process.stdout.read() if keep_output else ""
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        peaks.append(usage.ru_maxrss / 1024)
        if status:
            raise SystemExit(f"failed: {' '.join(map(str, command))[:300]}")
    return Timing(median(seconds), max(peaks), output)


@cache
def trec_eval_loop(workload, cores: int = 1) -> Timing:
    """One trec_eval process for each run."""
    command = (
        f'printf "%s\\0" "$@" | xargs -0 -n 1 -P {cores} trec_eval -c {" ".join(MEASURES)} "$0"'
    )
    return timed(["sh", "-c", command, workload.qrels, *workload.runs], 3)


def row(task: str, peer_name: str, peer: Timing, ours: Timing) -> None:
    print(
        f"| {task} | {peer_name} | {peer.seconds:.2f} s | {ours.seconds:.2f} s "
        f"| {peer.seconds / ours.seconds:.1f}× | {ours.mebibytes:.0f} MiB |",
        flush=True,
    )
