"""Writes campaigns of many sizes and shapes, each with a config for every kind of job."""

import gzip
import json
import shutil
from pathlib import Path

TREC8 = {"groups": 41, "runs": 129, "pooled": 71}
SPARSE = {"relevant": 1.4, "relevant_spread": 0.3, "candidates": 1000, "length": 100}
FIELDS = {
    "tiny": {"topics": 3, "groups": 3, "runs": 3, "length": 10},
    "covid": {"topics": 30, "groups": 56, "runs": 143, "pooled": 56},
    "trec8": TREC8,
    "10x-runs": {"groups": 41, "runs": 1290, "pooled": 710},
    "10x-topics": {**TREC8, "topics": 500},
    "sparse": {**SPARSE, "topics": 7000, "groups": 10, "runs": 20},
    "deep": {"topics": 10, "groups": 10, "runs": 20, "length": 100_000, "candidates": 200_000},
    "messy": TREC8,
}
DEPTHS = {"covid": 7, "sparse": 10}


def depth_of(shape: str) -> int:
    return DEPTHS.get(shape, 100)


def write_config(path: Path, **track) -> None:
    path.write_text(json.dumps({"tracks": [track]}))


def write_generator(shape: str, folder: Path) -> None:
    runs, pool = {"synthetic": FIELDS[shape]}, {"depth": depth_of(shape)}
    write_config(folder / "synthetic.yaml", runs=runs, pool=pool)


def write_inputs(shape: str, folder: Path, data: Path) -> None:
    """From what `generate` left in `made`; for `covid`, from the real campaign."""
    import workload  # here, so that the process which times the others stays small

    made, inputs = folder / "made" / "main", folder / "inputs"
    if shape == "covid":
        workload.trec_covid(inputs, data / "trec-covid-r1")
        shutil.copy(data / "trec-covid-r1" / "topics.xml", inputs / "topics.txt")
        (inputs / "runs.tsv").rename(inputs / "runs.csv")
    else:
        made.rename(inputs)
    shutil.rmtree(made.parent)
    lines = (inputs / "qrels.txt").read_bytes().splitlines(keepends=True)
    (folder / "pilot.txt").write_bytes(b"".join(lines[::5]))
    if shape == "messy":
        for path in [*inputs.glob("runs/*"), inputs / "qrels.txt", folder / "pilot.txt"]:
            _mess_up(path)
    _write_configs(folder, depth_of(shape), {"levels": workload.LEVELS, "trials": workload.TRIALS})


def _mess_up(path: Path) -> None:
    """Long ids, mixed white space, CRLF and gzip."""
    data = path.read_bytes().replace(b"DOC-", b"msmarco_v2.1_doc_50_2286987788#13_")
    path.write_bytes(gzip.compress(data.replace(b" Q0 ", b"\tQ0  ").replace(b"\n", b" \r\n"), 1))


def _write_configs(folder: Path, depth: int, reduction: dict) -> None:
    base = {"runs": {"table": "inputs/runs.csv"}, "pool": {"depth": depth}}
    recorded, truth = ({key: "inputs/qrels.txt"} for key in ("recorded", "truth"))
    usual = {"depth": {}, "reduction": reduction, "leave_out": {}}
    others = ["assessor_noise", "groups", "bias", "unpooled", "significance"]
    two = ["map", "bpref"]
    tracks = {
        "study": {"judging": recorded, "measures": two, "studies": usual},
        "other-studies": {"judging": recorded, "measures": two, "studies": others},
        "strategies": {"judging": truth, "measures": two, "studies": ["strategies"]},
        "active": {
            "pool": {"depth": depth, "strategy": "active", "budget": depth},
            "judging": truth,
            "measures": "expected-map",
            "studies": {},
        },
        "pilot": {"judging": {"recorded": "pilot.txt"}},
        "ledger": {"topics": "inputs/topics.txt", "judging": {"ledger": "ledger.db"}},
    }
    for name, track in tracks.items():
        write_config(folder / f"{name}.yaml", **base | track)
