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


def time_task(task: str, shape: str) -> Timing:
    """In the shape's folder. Later tasks read the output and the ledger of earlier ones."""
    shutil.rmtree("other", ignore_errors=True)
    Path("inputs/campaign.yaml").unlink(missing_ok=True)
    if task == "judgments import":
        Path("ledger.db").unlink(missing_ok=True)
    words = (COMMANDS | CALLS)[task].format(depth=depth_of(shape))
    if task in CALLS:
        return timed([sys.executable, "-c", f"import campaign; campaign.{words}"], 1)
    return timed([sys.executable, "-m", "campaign", *shlex.split(words)], 1)


def measure(shape: str, tasks: list[str], folder: Path, data: Path) -> dict[str, Timing]:
    folder.mkdir(parents=True, exist_ok=True)
    times = {}
    with chdir(folder):
        if not (folder / "inputs").exists():
            write_generator(shape, folder)
            times["generate"] = time_task("generate", shape)
            with ProcessPoolExecutor(1) as apart:  # a child's peak memory would include this one's
                apart.submit(write_inputs, shape, folder, data).result()
        for task in tasks:
            times[task] = times.get(task) or time_task(task, shape)
            shutil.rmtree("made", ignore_errors=True)
            print(shape, task, cell(times[task]), sep="\t", file=sys.stderr)
    return times


def cell(timing: Timing) -> str:
    return f"{timing.seconds:.1f}, {timing.mebibytes:,.0f}"


def main() -> None:
    data = os.environ.get("CAMPAIGN_DATA", "")
    shapes = [shape for shape in FIELDS if data or shape != "covid"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=shapes, default=shapes)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    parser.add_argument("--keep", type=Path, help="Keep the inputs in this folder, and reuse them.")
    asked, columns = parser.parse_args(), {}
    for shape in asked.shapes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (asked.keep or Path(scratch)).resolve() / shape
            columns[shape] = measure(shape, asked.tasks, folder, Path(data).resolve())
    tenfold = [shape for shape in columns if shape.startswith("10x") and "trec8" in columns]
    print(f"| Task | {' | '.join([*columns, *['Growth'] * bool(tenfold)])} |")
    print("|---|" + "--:|" * (len(columns) + bool(tenfold)))
    for task in asked.tasks:
        cells = [cell(times[task]) for times in columns.values()]
        if tenfold:
            slowest = max(columns[shape][task].seconds for shape in tenfold)
            cells.append(f"{slowest / columns['trec8'][task].seconds:.1f}×")
        print(f"| `{task}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
