"""The peer for the study: the same variants of the qrels, scored by pytrec_eval.

It parses every file once. Usage: pytrec_study.py FOLDER OUTPUT.json
"""

import csv
import json
import random
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import pytrec_eval
import yaml


def main(folder: Path, output: Path) -> None:
    track = yaml.safe_load((folder / "study.yaml").read_text())["tracks"][0]
    with (folder / "runs.tsv").open() as file:
        table = list(csv.DictReader(file, delimiter="\t"))
    with (folder / "qrels.txt").open() as file:
        qrels = pytrec_eval.parse_qrel(file)
    runs = []
    for row in table:
        with (folder / row["file"]).open() as file:
            runs.append(pytrec_eval.parse_run(file))
    means = []
    for study, level, variant in variants(track, table, runs, qrels):
        evaluator = pytrec_eval.RelevanceEvaluator(variant, {"map", "bpref"})
        scored = [evaluator.evaluate(run).values() for run in runs]
        for measure in ("map", "bpref"):
            mean = fmean(sum(t[measure] for t in topics) / len(qrels) for topics in scored)
            means.append([study, str(level), measure, mean])
    output.write_text(json.dumps(means))


def variants(track, table, runs, qrels):
    best, groups = {}, defaultdict(set)
    for row, run in zip(table, runs, strict=True):
        for topic, scores in run.items() if row["pooled"] == "yes" else ():
            ranking = sorted(scores, key=lambda doc: (scores[doc], doc), reverse=True)
            for rank, doc in enumerate(ranking[: track["pool"]["depth"]], 1):
                best[topic, doc] = min(rank, best.get((topic, doc), rank))
                groups[topic, doc].add(row["group"])

    def only(pairs):
        return {t: {d: g for d, g in docs.items() if (t, d) in pairs} for t, docs in qrels.items()}

    for depth in track["studies"]["depth"]["depths"]:
        yield "depth", depth, only({pair for pair, rank in best.items() if rank <= depth})
    everything = {(topic, doc) for topic, docs in qrels.items() for doc in docs}
    for group in dict.fromkeys(row["group"] for row in table if row["pooled"] == "yes"):
        unique = {pair for pair, owners in groups.items() if owners == {group}}
        yield "leave_out", group, only(everything - unique)
    reduction = track["studies"]["reduction"]
    for trial in range(reduction["trials"]):
        shuffle = random.Random(trial).shuffle
        piles = []
        for topic, docs in qrels.items():
            for relevant, fewest in ((True, 1), (False, 10)):
                pile = [(topic, doc) for doc, grade in docs.items() if (grade > 0) == relevant]
                shuffle(pile)
                piles.append((pile, fewest))
        for level in reduction["levels"]:
            kept = (pile[: max(fewest, round(len(pile) * level / 100))] for pile, fewest in piles)
            yield "reduction", level, only({pair for pile in kept for pair in pile})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
