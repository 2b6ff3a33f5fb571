"""Replaying a campaign: score its runs on its own judgments, and write the report."""

from pathlib import Path

import campaign

tiny = Path(__file__).parent / "tiny"
runs = campaign.load_runs(table=tiny / "runs.tsv")
result = campaign.study(runs, recorded=tiny / "qrels.txt", topics=tiny / "topics.txt")
for run, score in result.track().scores["map"].items():
    print(f"{run:12} {score:.4f}")
result.save("results/replayed")
