"""Runs' names, from a run table, their tags or their paths."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from campaign.core.problems import (
    Problem,
    listing,
    notice,
    quoted,
    suggestion,
)
from campaign.core.runs import Entrant
from campaign.formats.intake import Kept, Submission, identity
from campaign.formats.run_table import RunTable
from campaign.formats.source import STDIN


def name_runs(read: Sequence[Submission[Kept]], table: RunTable | None) -> Iterator[Problem]:
    """The table's `run`; else the tag, if no other file has it; else the path."""
    places = [Path(identity(each.path)) for each in read if each.path != STDIN]
    common = os.path.commonpath([place.parent for place in places]) if places else ""
    short = {
        each: "-"
        if each.path == STDIN
        else Path(identity(each.path)).relative_to(common).as_posix()
        for each in read
    }
    tagged = defaultdict(list)
    for each in read:
        tagged[each.tag].append(each)
    for each in read:
        each.entrant = Entrant(each.tag if each.tag and len(tagged[each.tag]) == 1 else short[each])
    for tag, sharing in tagged.items():
        if tag and len(sharing) > 1:
            files = listing([short[each] for each in sharing], 10)
            cause = f"{len(sharing)} files share the tag {quoted(tag)}: {files}"
            yield notice("shared-tag", cause, "Paths name them, unless a run table does.")
    if table:
        yield from _apply_table(read, table)
    for name, count in Counter(each.entrant.name for each in read).items():
        if count > 1:
            remedy = "Give each its own name in a run table's `run` column."
            yield Problem("name", f"{count} runs are named {quoted(name)}", remedy)


def _apply_table(read: Sequence[Submission[Kept]], table: RunTable) -> Iterator[Problem]:
    by_path = {identity(each.path): each for each in read}
    by_name: dict[str, Submission[Kept]] = {}
    for spelling in (lambda p: Path(p.stem).stem, lambda p: p.stem, lambda p: p.name):
        counts = Counter(spelling(each.path) for each in read)
        by_name |= {spelling(each.path): each for each in read if counts[spelling(each.path)] == 1}
    by_name |= {each.entrant.name: each for each in read}
    unlisted = dict.fromkeys(read)
    for row in table.rows:
        name = row.entrant.name
        if each := by_path[identity(row.file)] if row.file else by_name.get(name):
            each.entrant = replace(row.entrant, name=name or each.entrant.name)
            unlisted.pop(each, None)
            each.problems = [
                replace(p, cause=f"{p.file}: {p.cause}", file=table.name, lines=[row.line])
                if p.kind == "no-file"
                else p
                for p in each.problems
            ]
        else:
            remedy = suggestion(name, by_name, "Add a `file` column, or the file to `runs.files`.")
            cause = f"no run file has the tag or name {quoted(name)}"
            yield Problem("table", cause, remedy, table.name, [row.line])
    if unlisted:
        cause = f"the table does not list {listing([each.entrant.name for each in unlisted])}"
        yield notice("unlisted", cause, "Each counts as a group of its own.", table.name)
