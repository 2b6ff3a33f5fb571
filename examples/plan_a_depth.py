"""Planning a depth: pay for a shallow pilot, and forecast what deeper pools would buy."""

from pathlib import Path

import campaign

TINY = Path(__file__).parent / "tiny"
runs = campaign.load_runs(table=TINY / "runs.tsv")

print(campaign.plan(runs, depths=[1, 2, 3, 4]))

# The example's qrels stand in for the assessors.
pilot = campaign.judge(runs, TINY / "qrels.txt", depth=2).qrels
plan = campaign.plan(runs, recorded=pilot, depths=[2, 3, 4], cost={"hourly_rate": 30})
for row in plan.rows:
    found = row.forecast.relevant
    print(f"depth {row.depth}: ${row.cost.money:.2f}, {found.low:.0f}-{found.high:.0f} relevant")
print(plan)
