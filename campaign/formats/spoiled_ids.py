"""Document ids that a spreadsheet or a data frame has turned into numbers or dates."""

from collections.abc import Iterator

import numpy as np

from campaign.core.problems import Problem, quoted
from campaign.formats.rows import Rows

_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SPOILED = (
    r"^(\d([.,]\d+)?[Ee][+]\d+|\d+\.0"  # 1.00E+05 and 100000.0
    rf"|\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d\d"  # 04-Mar and Mar-04
    r"|\d\d?[/.]\d\d?[/.]\d{4})$"  # 3/4/2021
)


def spoiled_ids(rows: Rows) -> Iterator[Problem]:
    # Few collections' ids have these bytes, and to look for them costs next to nothing.
    text = rows["doc"].joined()
    month = b"-" in text and any(letter in text for letter in b"aceopu")
    if not (month or any(mark in text for mark in b"+./")):
        return
    if len(found := np.flatnonzero(rows["doc"].matches(_SPOILED))):
        cause = f"the id {quoted(rows['doc'][found[0]])} looks as if a spreadsheet had changed it"
        remedy = "Such an id matches nothing. Restore it, and import that column as text."
        yield rows.problem(found, "spoiled-ids", cause, remedy, "notice")
