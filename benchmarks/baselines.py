"""Times BM25 baselines beside bm25s on the npl collection, from its files to MAP.

Needs CAMPAIGN_DATA. campaign also pools the runs and writes its report; the peer only scores.
"""

import csv
import json
import os
import sys
import tempfile
from itertools import product
from pathlib import Path

from timing import row, timed

GRIDS = [
    {"k1": [1.2], "b": [0.75]},
    {"k1": [0.6, 0.9, 1.2, 1.5, 2], "b": [0.3, 0.5, 0.75, 0.9]},
]
# The two have different stop lists.
TOLERANCE = 0.03


def peer(folder: Path, grid: dict) -> None:
    """Prints each run's MAP."""
    # bm25s imports these if it can, which only slows a job of this size.
    sys.modules.update(numba=None, jax=None)
    import bm25s
    import pytrec_eval
    import Stemmer

    def records(name: str) -> dict[str, str]:
        pieces = (folder / name).read_text().split("/\n")
        return dict(piece.split(maxsplit=1) for piece in pieces if piece.strip())

    docs, topics = records("doc-text"), records("query-text")
    qrels = {topic: dict.fromkeys(ids.split(), 1) for topic, ids in records("rlv-ass").items()}
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"map"})
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    corpus = bm25s.tokenize(list(docs.values()), **options)
    queries = bm25s.tokenize(list(topics.values()), return_ids=False, **options)
    ids = list(docs)
    for k1, b in product(grid["k1"], grid["b"]):
        model = bm25s.BM25(k1=k1, b=b)
        model.index(corpus, show_progress=False)
        found, scores = model.retrieve(queries, k=1000, show_progress=False)
        run = {
            topic: dict(zip(map(ids.__getitem__, best), values, strict=True))
            for topic, best, values in zip(topics, found.tolist(), scores.tolist(), strict=True)
        }
        print(sum(each["map"] for each in evaluator.evaluate(run).values()) / len(qrels))


def compare(folder: Path, grid: dict, scratch: Path) -> None:
    track = {
        "topics": str(folder / "query-text"),
        "corpus": str(folder / "doc-text"),
        "runs": {"baselines": {"model": "bm25", **grid}},
        "judging": {"recorded": str(folder / "rlv-ass")},
        "measures": "map",
        "studies": {},
    }
    config, out = scratch / "npl.yaml", scratch / "out"
    config.write_text(json.dumps({"tracks": [track]}))
    ours = timed([sys.executable, "-m", "campaign", "run", config, "--out", out])
    theirs = timed([sys.executable, __file__, folder, json.dumps(grid)])
    with (out / "main" / "scores.csv").open() as file:
        found = sorted(float(each["value"]) for each in csv.DictReader(file))
    expected = sorted(map(float, theirs.output.split()))
    if (gap := max(abs(a - b) for a, b in zip(found, expected, strict=True))) > TOLERANCE:
        raise SystemExit(f"MAP differs from bm25s's, by up to {gap}")
    row(f"npl: index, rank and score BM25 × {len(found)}", "bm25s, pytrec_eval", theirs, ours)


def main() -> None:
    if not (data := os.environ.get("CAMPAIGN_DATA")):
        raise SystemExit("Set CAMPAIGN_DATA to the folder that holds classic/npl.")
    print("| Task | Peer | Peer's time | campaign | Ratio | Peak memory |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for grid in GRIDS:
            compare(Path(data, "classic", "npl").resolve(), grid, Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) == 3:
        peer(Path(sys.argv[1]), json.loads(sys.argv[2]))
    else:
        main()
