"""Swap rates and topic set sizes as tables to read, and as rows for other programs."""

import math
from collections.abc import Iterator

import numpy as np

from campaign.evaluation.comparison import on_log_scale
from campaign.evaluation.reliability import MeasureReliability, Reliability
from campaign.formats.tables import Cell
from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.scoring.reliability import TOLERATED_SWAP_RATE, SwapRates

RELIABILITY_COLUMNS = (
    *("measure", "analysis", "topics", "difference"),
    *("comparisons", "swaps", "swap_rate", "fitted_rate", "variance"),
)

_SIZES_SHOWN = 5


def reliability_rows(reliability: Reliability) -> Iterator[list[Cell]]:
    for each in reliability.measures:
        for record in _records(each, reliability.topics):
            record["measure"] = each.measure.name
            yield [record.get(column) for column in RELIABILITY_COLUMNS]


def _records(each: MeasureReliability, topics: int) -> Iterator[dict[str, Cell]]:
    if swaps := each.swaps:
        for row, size in enumerate([*swaps.sizes.tolist(), topics]):
            columns = {"difference": swaps.differences, "fitted_rate": swaps.fitted(size)}
            if size < topics:
                columns["swap_rate"] = swaps.rates[row]
            for at in range(len(swaps.differences)):
                record: dict[str, Cell] = {name: float(v[at]) for name, v in columns.items()}
                if size < topics:
                    record["comparisons"] = int(swaps.comparisons[row, at])
                    record["swaps"] = int(swaps.swaps[row, at])
                yield {"analysis": "swap-rate", "topics": size, **record}
            needed = swaps.needed_difference(size)
            yield {"analysis": "needed-difference", "topics": size, "difference": needed}
    for design in each.sizes:
        for name, count, variance in (
            ("paired-t", design.paired_t, each.difference_variance),
            ("anova", design.anova, each.within_run_variance),
        ):
            found = {"topics": count, "difference": design.difference, "variance": variance}
            yield {"analysis": name, **found}


def reliability_blocks(reliability: Reliability) -> Iterator[Block]:
    options = reliability.options
    yield Paragraph(f"{reliability.runs:,} runs on {reliability.topics:,} topics.")
    for each in reliability.measures:
        yield Heading(each.measure.name, 2)
        if on_log_scale(each.measure):
            yield Paragraph("Differences are between natural logarithms of geometric means.")
        if each.swaps:
            yield Heading("Swap rate by number of topics", 3)
            yield from _swap_blocks(each.swaps, reliability.topics)
        yield Heading(f"Topics needed for power {options.power:g} at α = {options.alpha:g}", 3)
        yield Table(
            ["difference", "paired t", f"ANOVA over {reliability.runs:,} runs"],
            [
                [f"{s.difference:g}", decimal(s.paired_t, 0), decimal(s.anova, 0)]
                for s in each.sizes
            ],
        )
        yield Paragraph(
            f"The variance is {each.difference_variance:.4g} for two runs' differences, "
            f"and {each.within_run_variance:.4g} within a run."
        )


def _swap_blocks(swaps: SwapRates, topics: int) -> Iterator[Block]:
    shown = np.unique(np.linspace(0, len(swaps.sizes) - 1, _SIZES_SHOWN).round().astype(np.int64))
    rates = np.vstack((swaps.rates[shown], swaps.fitted(topics))).T
    rows = [
        [f"{edge:g}", *("–" if math.isnan(rate) else f"{rate:.1%}" for rate in row)]
        for edge, row, seen in zip(swaps.differences, rates, swaps.comparisons.T, strict=True)
        if seen.any()
    ]
    if not rows:
        yield Paragraph("The runs tie on every set of topics, so there is no order to swap.")
        return
    sizes = [f"{size:,}" for size in swaps.sizes[shown]]
    yield Table(["difference from", *sizes, f"{topics:,} (fitted)"], rows)
    needed, limit = swaps.needed_difference(topics), f"{TOLERATED_SWAP_RATE:.0%}"
    if math.isnan(needed):
        finding = f"no difference seen here brings the swap rate down to {limit}"
    else:
        finding = f"differences from {needed:g} up swap at most {limit} of the time"
    yield Paragraph(f"Extrapolated to {topics:,} topics, {finding}.")
