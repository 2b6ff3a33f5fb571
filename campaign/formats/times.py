"""Recorded judging times: a column named `seconds`, or one number a line."""

import numpy as np

from campaign.core.arrays import Floats
from campaign.core.problems import InputError, quoted
from campaign.formats.columns import ColumnFile
from campaign.formats.source import Source

_NAMES = ("seconds", "secs", "time", "duration")


def parse_times(source: Source) -> Floats:
    file = ColumnFile(source)
    layout = file.named({"seconds": _NAMES}) or ({"seconds": 0} if file.width == 1 else {})
    if not layout:
        raise file.refusal("times", "no column is named `seconds`", "Add a header row.")
    rows = file.split(layout)
    if rows["seconds"][0].lower() in _NAMES:  # the header of a single column
        rows = rows.where(np.arange(len(rows)) > 0)
    seconds = rows["seconds"].numbers()
    if (bad := ~((seconds >= 0) & (seconds < 1e9)) | (rows.width != file.width)).any():
        cause = f"{quoted(rows['seconds'][bad.argmax()])} is not a time, or a field is missing"
        raise InputError(
            rows.problem(np.flatnonzero(bad), "times", cause, "Write seconds, as 12.5.")
        )
    if not len(seconds) or not np.median(seconds):
        raise file.refusal("times", "most of the times are 0", "Is it the right column?")
    return seconds
