"""Writes the campaigns that the benchmarks time, as plain TREC files."""

import csv
from dataclasses import dataclass
from pathlib import Path

from campaign.core.workers import Workers
from campaign.formats.qrels import format_qrels
from campaign.formats.runs import format_run
from campaign.formats.source import read_source
from campaign.participants.field import Synthetic
from campaign.participants.synthetic import generate
from campaign.pooling.depth import contributors, depth_pool

TREC8_LIKE = Synthetic(runs=129, groups=41, pooled=71)
LEVELS = [100, 90, 80, 70, 60, 50, 40, 30, 25, 20, 15, 10, 5, 4, 3, 2, 1]
TRIALS = 10


@dataclass(frozen=True, eq=False)
class Workload:
    name: str
    folder: Path
    depths: list[int]

    @property
    def qrels(self) -> Path:
        return self.folder / "qrels.txt"

    @property
    def config(self) -> Path:
        return self.folder / "study.yaml"

    @property
    def runs(self) -> list[Path]:
        return sorted((self.folder / "runs").iterdir())


def trec8_sized(folder: Path) -> Workload:
    """129 runs from 41 groups, 50 topics, 1,000 documents; 71 runs pooled to depth 100."""
    seed = 7  # its pool is the size of TREC-8's, about 87,000 pairs
    runs, truth = generate(TREC8_LIKE, tuple(map(str, range(401, 451))), seed, Workers())
    pooled = contributors(runs.run_metadata)
    texts = (format_run(run, name) for run, name in zip(runs.runs, runs.names, strict=True))
    table = [(e.name, e.group, at in pooled) for at, e in enumerate(runs.run_metadata)]
    qrels = format_qrels(truth.on(depth_pool(runs, pooled, 100).pairs))
    workload = Workload("TREC-8 size", folder, [1, 2, 3, 5, 10, 20, 30, 50, 75, 100])
    return _write(workload, table, texts, qrels)


def trec_covid(folder: Path, data: Path) -> Workload:
    """Round 1, decompressed, as trec_eval reads plain text only."""
    with (data / "runs.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    table = [(row["run"], row["group"], row["pooled"] == "yes") for row in rows]
    texts = (read_source(data / row["file"]).data for row in rows)
    workload = Workload("TREC-COVID round 1", folder, [1, 2, 3, 4, 5, 6, 7])
    return _write(workload, table, texts, (data / "qrels.txt").read_bytes())


def _write(workload, table, texts, qrels):
    folder = workload.folder
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    lines = ["file\trun\tgroup\tpooled"]
    for (name, group, pooled), text in zip(table, texts, strict=True):
        (folder / "runs" / name).write_bytes(text)
        lines.append(f"runs/{name}\t{name}\t{group}\t{'yes' if pooled else 'no'}")
    (folder / "runs.tsv").write_text("\n".join(lines) + "\n")
    workload.qrels.write_bytes(qrels)
    workload.config.write_text(f"""\
tracks:
  - runs: {{table: runs.tsv}}
    pool: {{depth: {workload.depths[-1]}}}
    judging: {{recorded: qrels.txt}}
    measures: [map, bpref]
    studies:
      depth: {{depths: {workload.depths}}}
      reduction: {{levels: {LEVELS}, trials: {TRIALS}}}
      leave_out: {{by: group}}
""")
    return workload
