"""Recorded judging times: a column named `seconds`, or one number a line."""

import numpy as np

from campaign.core.arrays import Floats
from campaign.core.problems import InputError, Problem, quoted
from campaign.core.strings import Strings
from campaign.formats.columns import with_decimal_points
from campaign.formats.delimited import Table, sniff
from campaign.formats.names import columns_named
from campaign.formats.source import Source

_NAMES = ("seconds secs", "duration", "time")


def parse_times(source: Source) -> Floats:
    table = sniff(source, lambda cells: bool(columns_named(cells, _NAMES)))
    if not table.header:
        if any(len(cells) > 1 for _, cells, _ in table.sample):
            raise source.refusal("times", "no column is named `seconds`", "Add a header row.", 1)
        table = Table(table.source, table.delimiter, ["seconds"])
    rows = table.named_rows(table.layout({"seconds": _NAMES}))
    timed = {line: row["seconds"] for line, row in rows if row["seconds"]}
    written = Strings.of(timed.values())
    seconds = with_decimal_points(written, table.delimiter if table.header_line else "").numbers()
    if (bad := ~((seconds >= 0) & (seconds < 1e9))).any():
        cause, lines = f"{quoted(written[bad.argmax()])} is not a time", np.array([*timed])[bad]
        remedy = "Write seconds, as 12.5."
        raise InputError(Problem("times", cause, remedy, source.name, lines.tolist()))
    if not len(seconds) or not np.median(seconds):
        raise source.refusal("times", "most of the times are 0 or empty", "Is it the right column?")
    return seconds
