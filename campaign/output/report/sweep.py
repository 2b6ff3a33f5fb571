"""A sweep in brief: each combination's own judging, averaged over the seeds."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.studies.registry import FINAL
from campaign.track.sweep import SweepResult

_NUMBERS = {"judgments": 0, "relevant": 0, "hours": 1, "mean_score": 4, "tau_truth": 3}


def sweep_report(sweep: SweepResult) -> Iterator[Block]:
    names = [*sweep.varied, "track", "measure"]
    seeds = defaultdict(list)
    for cells in sweep.rows:
        row = dict(zip(sweep.header, cells, strict=True))
        if row["study"] == FINAL:
            seeds[tuple(str(row[name]) for name in names)].append(row)
    rows = [
        [
            *key,
            *(
                decimal(
                    fmean(float("nan" if r[name] is None else r[name] or 0) for r in same), places
                )
                for name, places in _NUMBERS.items()
            ),
        ]
        for key, same in seeds.items()
    ]
    yield Heading(sweep.config.campaign.name, 1)
    yield Table([*names, *_NUMBERS], rows, len(names))
    yield Paragraph("Figures are means over the seeds. sweep.csv has every cell and every study.")
