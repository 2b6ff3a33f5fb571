"""Notices, thinned so that one repeated in a hundred files does not bury the rest."""

from collections import defaultdict
from collections.abc import Iterable

from campaign.core.problems import Problem

_SHOWN_OF_A_KIND = 3


def digest(notices: Iterable[Problem]) -> list[str]:
    kinds = defaultdict(list)
    for problem in notices:
        kinds[problem.kind].append(problem)
    lines: list[str] = []
    for kind, same in kinds.items():
        # What was skipped or repaired changes the results, so all of it is shown.
        whole = kind.startswith("excused") or len(same) <= _SHOWN_OF_A_KIND + 1
        lines += map(str, same if whole else same[:_SHOWN_OF_A_KIND])
        if not whole:
            lines.append(
                f"{len(same) - _SHOWN_OF_A_KIND} more like it; `campaign check` lists all."
            )
    return lines
