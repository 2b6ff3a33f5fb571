"""Times every command and Python call on inputs of many sizes and shapes, as a Markdown table.

A cell is the seconds and the peak MiB of one whole process. TREC-COVID needs CAMPAIGN_DATA.
"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path

from shaped import FIELDS, depth_of, write_generator, write_inputs
from timing import Timing, timed

CAMPAIGN = [sys.executable, "-m", "campaign"]
FILES = "inputs/qrels.txt inputs/runs"
RUNS = "campaign.load_runs(table='inputs/runs.csv')"
QRELS = "'inputs/qrels.txt'"
COMMANDS = {
    "generate": "generate synthetic.yaml --out made",
    "eval": f"eval {FILES}",
    "eval -m all_trec": f"eval {FILES} -m all_trec --format csv",
    "eval -q": f"eval {FILES} -q --format trec -m map -m P.10",
    "check": "check inputs/runs",
    "pool": "pool inputs/runs --depth {depth}",
    "compare": f"compare {FILES}",
    "reliability": f"reliability {FILES}",
    "curves": f"curves {FILES}",
    "init": "init inputs",
    "topics": "topics inputs/topics.txt",
    "agreement": "agreement inputs/qrels.txt pilot.txt",
    "run: the study": "run study.yaml --out out",
    "replay": "replay out",
    "replay --timeline": "replay out --timeline",
    "run: other studies": "run other-studies.yaml --out other",
    "run: strategies": "run strategies.yaml --out other",
    "run: active": "run active.yaml --out other",
    "plan": "plan pilot.yaml",
    "plan: synthetic": "plan synthetic.yaml",
    "calibrate": "calibrate study.yaml -o twin.yaml",
    "judgments import": "judgments import ledger.yaml pilot.txt --assessor first",
    "judgments status": "judgments status ledger.yaml",
    "judgments export": "judgments export ledger.yaml",
    "judge": "judge ledger.yaml --assessor second",
}
CALLS = {
    "load_runs()": RUNS.removeprefix("campaign."),
    "evaluate()": f"evaluate({QRELS}, 'inputs/runs')",
    "pool()": "pool('inputs/runs', {depth})",
    "judge()": f"judge({RUNS}, {QRELS}, depth={{depth}})",
    "run().save()": "run('study.yaml').save('other')",
    "plan()": f"plan({RUNS}, recorded='pilot.txt', depth={{depth}})",
}
TASKS = [*COMMANDS, *CALLS]


def time_task(task: str, folder: Path, repeats: int = 1) -> Timing:
    """Later tasks read the output and the ledger of earlier ones."""
    words = (COMMANDS | CALLS)[task].format(depth=depth_of(folder.name))
    command = [*CAMPAIGN, *shlex.split(words)]
    if task in CALLS:
        command = [sys.executable, "-c", f"import campaign; campaign.{words}"]
    times = []
    with chdir(folder):
        for _ in range(repeats):
            for leftover in ("made", "other"):
                shutil.rmtree(leftover, ignore_errors=True)
            Path("inputs/campaign.yaml").unlink(missing_ok=True)
            if task == "judgments import":
                Path("ledger.db").unlink(missing_ok=True)
            times.append(timed(command, 1, keep_output=False))
    return sorted(times, key=lambda timing: timing.seconds)[repeats // 2]


def prepare(folder: Path, data: Path) -> None:
    if not (folder / "inputs").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_generator(folder.name, folder)
        time_task("generate", folder)
        with ProcessPoolExecutor(1) as apart:  # a child's peak memory would include this one's
            apart.submit(write_inputs, folder.name, folder, data).result()


def cell(timing: Timing) -> str:
    return f"{timing.seconds:.1f} / {timing.mebibytes:,.0f}"


def show_table(tasks: list[str], folders: list[Path]) -> None:
    """A row is timed in one go, as a machine's speed drifts."""
    shapes = [folder.name for folder in folders]
    tenfold = [shape for shape in shapes if shape.startswith("10x") and "trec8" in shapes]
    print(f"| Task | {' | '.join([*shapes, *['Growth'] * bool(tenfold)])} |")
    print("|---|" + "--:|" * (len(shapes) + bool(tenfold)))
    for task in tasks:
        times = {f.name: time_task(task, f, 3 if f.name == "trec8" else 1) for f in folders}
        growth = [f"{times[shape].seconds / times['trec8'].seconds:.1f}×" for shape in tenfold]
        cells = [*map(cell, times.values()), *[", ".join(growth)] * bool(growth)]
        print(f"| `{task}` | {' | '.join(cells)} |", flush=True)


def show_eval_memory(folder: Path) -> None:
    """More runs against the same qrels, whose size also counts."""
    runs = sorted(folder.glob("inputs/runs/*"))
    for some in (runs[::10], runs):
        timing = timed([*CAMPAIGN, "eval", folder / "inputs/qrels.txt", *some], 3)
        print(f"\n`eval` of {len(some):,} runs: {timing.mebibytes:.0f} MiB")


def main() -> None:
    data = os.environ.get("CAMPAIGN_DATA", "")
    shapes = [shape for shape in FIELDS if data or shape != "covid"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=shapes, default=shapes)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    parser.add_argument("--keep", type=Path, help="Keep the inputs in this folder, and reuse them.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {shape: (asked.keep or Path(scratch)).resolve() / shape for shape in asked.shapes}
        for folder in folders.values():
            prepare(folder, Path(data).resolve())
        show_table(asked.tasks, list(folders.values()))
        if "10x-runs" in folders and "eval" in asked.tasks:
            show_eval_memory(folders["10x-runs"])


if __name__ == "__main__":
    main()
