"""Times the commands on inputs of other sizes and shapes, to show how time and memory grow."""

import argparse
import gzip
import json
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import timed
from workload import LEVELS, TRIALS

CAMPAIGN = [sys.executable, "-m", "campaign"]
TREC8 = {"groups": 41, "runs": 129, "pooled": 71}
SPARSE = {
    "topics": 7000,
    "relevant": 1.4,
    "relevant_spread": 0.3,
    "candidates": 1000,
    "length": 100,
}
SHAPES = {
    "tiny": {"topics": 3, "groups": 3, "runs": 3, "length": 10},
    "trec8": TREC8,
    "10x-runs": {"groups": 41, "runs": 1290, "pooled": 710},
    "10x-topics": {**TREC8, "topics": 500},
    "7000-topics": {**SPARSE, "groups": 10, "runs": 20},
    "deep": {"topics": 10, "groups": 10, "runs": 20, "length": 100_000, "candidates": 200_000},
    "messy": TREC8,
}


def mess_up(folder: Path) -> None:
    """Long ids, mixed white space, CRLF and gzip."""
    for path in [*folder.glob("runs/*"), folder / "qrels.txt"]:
        data = path.read_bytes().replace(b"DOC-", b"msmarco_v2.1_doc_50_2286987788#13_")
        path.write_bytes(
            gzip.compress(data.replace(b" Q0 ", b"\tQ0  ").replace(b"\n", b" \r\n"), 1)
        )


def measure(name: str, scratch: Path) -> None:
    config, folder = scratch / "made.yaml", scratch / "made" / "main"
    depth = 10 if name == "7000-topics" else 100
    config.write_text(
        json.dumps({"tracks": [{"runs": {"synthetic": SHAPES[name]}, "pool": {"depth": depth}}]})
    )
    times = [timed([*CAMPAIGN, "generate", config, "--out", folder.parent], 1)]
    if name == "messy":
        with ProcessPoolExecutor(1) as apart:  # a child's peak memory would include this one's
            apart.submit(mess_up, folder).result()
    studies = {"depth": {}, "reduction": {"levels": LEVELS, "trials": TRIALS}, "leave_out": {}}
    track = {
        "runs": {"table": "runs.csv"},
        "pool": {"depth": depth},
        "judging": {"recorded": "qrels.txt"},
    }
    study = folder / "study.yaml"
    study.write_text(
        json.dumps({"tracks": [{**track, "measures": ["map", "bpref"], "studies": studies}]})
    )
    qrels, runs = folder / "qrels.txt", folder / "runs"
    commands = (
        ["eval", qrels, runs],
        ["eval", qrels, runs, "-m", "all_trec", "--format", "csv"],
        ["check", runs],
        ["pool", runs, "--depth", depth, "-o", scratch / "pool.txt"],
        ["run", study, "--out", scratch / "out"],
    )
    times += [timed([*CAMPAIGN, *command], 1) for command in commands]
    print(
        f"| {name} | {' | '.join(f'{t.seconds:.1f} s, {t.mebibytes:,.0f}' for t in times)} |",
        flush=True,
    )
    shutil.rmtree(folder.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SHAPES, default=list(SHAPES))
    print("| Shape | `generate` | `eval` | `-m all_trec` | `check` | `pool` | The study |")
    print("|---|" + "--:|" * 6)
    for name in parser.parse_args().only:
        with tempfile.TemporaryDirectory() as scratch:
            measure(name, Path(scratch))


if __name__ == "__main__":
    main()
