"""Significance tests as tables to read, and as rows for other programs."""

from collections.abc import Iterator

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.problems import counted
from campaign.evaluation.comparison import Comparison, MeasureComparison, on_log_scale
from campaign.formats.tables import Cell
from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.scoring.correlation import runs_above
from campaign.scoring.significance import discriminative_power

PAIR_COLUMNS = (
    *("measure", "run_a", "run_b"),
    *("mean_a", "low_a", "high_a", "mean_b", "low_b", "high_b"),
    *("difference", "p", "adjusted_p", "significant"),
)

_MOST_RUNS_PAIR_BY_PAIR = 10


def pair_rows(comparison: Comparison) -> Iterator[tuple[Cell, ...]]:
    for each in comparison.measures:
        tests, names = each.tests, comparison.runs
        means = np.column_stack((each.mean, each.low, each.high)).tolist()
        gaps = _gaps(each, tests.first, tests.second)
        columns = tests.first, tests.second, gaps, tests.p, tests.adjusted_p, np.abs(tests.signs)
        for a, b, *results in zip(*(column.tolist() for column in columns), strict=True):
            yield each.measure.name, names[a], names[b], *means[a], *means[b], *results


def comparison_blocks(comparison: Comparison) -> Iterator[Block]:
    yield Paragraph(_method(comparison))
    for each in comparison.measures:
        order = np.argsort(runs_above(each.mean), kind="stable")
        place = np.argsort(order)
        yield Heading(each.measure.name, 2)
        if on_log_scale(each.measure):
            yield Paragraph("Means are geometric; tests and intervals use the scores' logarithms.")
        yield _leaderboard(comparison, each, order, place)
        if comparison.baseline is not None or len(order) <= _MOST_RUNS_PAIR_BY_PAIR:
            yield _pair_table(comparison, each, place)
        else:
            yield Paragraph("`--format csv` gives the p-value of each pair.")
        signs = each.tests.signs
        found = f"{np.count_nonzero(signs):,} of {counted(len(signs), 'pair')}"
        if comparison.baseline is None:
            yield Paragraph(f"Discriminative power: {discriminative_power(signs):.1%} ({found}).")
        else:
            better, worse = np.count_nonzero(signs > 0), np.count_nonzero(signs < 0)
            yield Paragraph(
                f"Significant in {found}: {better:,} better than "
                f"{comparison.runs[comparison.baseline]} and {worse:,} worse."
            )


def _method(comparison: Comparison) -> str:
    criterion, topics = comparison.criterion, comparison.topics
    pairs = len(comparison.measures[0].tests.p)
    parts = [f"Two-sided {criterion.procedure.title} on {counted(topics, 'topic')}"]
    if criterion.is_exact(pairs, topics):
        parts.append("exact")
    elif trials := criterion.trials_for(pairs, topics):
        parts.append(counted(trials, "trial"))
    parts.append(f"α = {criterion.alpha:g}")
    if pairs > 1 and not criterion.procedure.simultaneous:
        correction = "Holm's" if criterion.corrects else "no"
        parts.append(f"with {correction} correction for {pairs:,} pairs")
    return f"{', '.join(parts)}."


def _leaderboard(
    comparison: Comparison, each: MeasureComparison, order: Ints, place: Ints
) -> Table:
    header = ["#", "run", "mean", "95% low", "95% high"]
    means = np.column_stack((each.mean, each.low, each.high))
    rows = [
        [str(at), comparison.runs[run], *map(decimal, means[run])]
        for at, run in enumerate(order.tolist(), 1)
    ]
    if comparison.baseline is None:
        header.append("significantly better than #")
        signs = np.zeros((len(order), len(order)), np.int8)
        signs[place[each.tests.first], place[each.tests.second]] = each.tests.signs
        for row, beaten in zip(rows, signs - signs.T > 0, strict=True):
            row.append(_ranges(np.flatnonzero(beaten) + 1))
    return Table(header, rows, 2)


def _pair_table(comparison: Comparison, each: MeasureComparison, place: Ints) -> Table:
    tests, corrects = each.tests, comparison.criterion.corrects
    first, second = tests.first, tests.second
    if comparison.baseline is None:
        ahead = place[first] < place[second]
        first, second = np.where(ahead, first, second), np.where(ahead, second, first)
    gaps = _gaps(each, first, second)
    shown = {"p": tests.p, "adjusted p": tests.adjusted_p} if corrects else {"p": tests.p}
    rows = [
        [
            comparison.runs[first[at]],
            comparison.runs[second[at]],
            decimal(gaps[at], sign="+"),
            *("<0.0001" if p[at] < 0.0001 else decimal(p[at]) for p in shown.values()),
            "yes" if tests.signs[at] else "no",
        ]
        for at in np.lexsort((place[second], place[first]))
    ]
    return Table(["run", "against", "difference", *shown, "significant"], rows, 2)


def _gaps(each: MeasureComparison, first: Ints, second: Ints) -> Floats:
    """Between the means as shown, and exactly 0 for a tie."""
    return np.where(each.tests.difference == 0, 0, each.mean[first] - each.mean[second])


def _ranges(numbers: Ints) -> str:
    """`2,5-9` for ascending numbers."""
    if not len(numbers):
        return "none"
    stretches = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return ",".join(f"{s[0]}-{s[-1]}" if len(s) > 1 else str(s[0]) for s in stretches)
