"""Runs' names, from a run table, their tags or their paths."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from campaign.core.problems import (
    Problem,
    listing,
    notice,
    quoted,
    suggestion,
)
from campaign.core.runs import RunMetadata
from campaign.formats.run_table import RunTable
from campaign.formats.source import STDIN
from campaign.submissions.intake import Intake, Submission, identity


def name_runs[Kept](read: Sequence[Submission[Kept]], intake: Intake) -> Iterator[Problem]:
    """The table's `run`; else the tag, if no other file has it; else the path."""
    paths = {each: Path(identity(each.path)) for each in read if each.path != STDIN}
    # Not `commonpath`, which raises for paths on two Windows drives.
    levels = zip(*(path.parent.parts for path in paths.values()), strict=False)
    common = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    short = dict.fromkeys(read, "-") | {
        each: Path(*path.parts[common:]).as_posix() for each, path in paths.items()
    }
    tagged = defaultdict(list)
    for each in read:
        tagged[each.tag].append(each)
    for each in read:
        each.metadata = RunMetadata(
            each.tag if each.tag and len(tagged[each.tag]) == 1 else short[each]
        )
    for tag, sharing in tagged.items():
        if tag and len(sharing) > 1:
            files = listing([short[each] for each in sharing], 10)
            cause = f"{len(sharing)} files share the tag {quoted(tag)}: {files}"
            yield notice("shared-tag", cause, "Paths name them, unless a run table does.")
    if intake.table:
        yield from _apply_table(read, intake.table, intake.files)
    for name, count in Counter(each.metadata.name for each in read).items():
        if count > 1:
            remedy = "Give each its own name in a run table's `run` column."
            yield Problem("name", f"{count} runs are named {quoted(name)}", remedy)


def _apply_table[Kept](
    read: Sequence[Submission[Kept]], table: RunTable, files: Sequence[Path]
) -> Iterator[Problem]:
    by_path = {identity(each.path): each for each in read}
    by_name: dict[str, Submission[Kept]] = {}
    for spelling in (lambda p: Path(p.stem).stem, lambda p: p.stem, lambda p: p.name):
        counts = Counter(spelling(each.path) for each in read)
        by_name |= {spelling(each.path): each for each in read if counts[spelling(each.path)] == 1}
    by_name |= {each.metadata.name: each for each in read}
    unlisted = dict.fromkeys(read)
    for row in table.rows:
        name = row.metadata.name
        if each := by_path[identity(row.file)] if row.file else by_name.get(name):
            if each not in unlisted:
                cause = f"an earlier row is also for the run in {quoted(each.path)}"
                yield Problem("table", cause, "List each once.", table.name, [row.line])
            each.metadata = replace(row.metadata, name=name or each.metadata.name)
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
    if not unlisted:
        return
    # A table that lists some of a folder's files is meant to list them all.
    if set(map(identity, files)) & {identity(row.file) for row in table.rows if row.file}:
        cause = f"the table does not list {listing([each.path for each in unlisted])}"
        remedy = "Add a row for each, with its group and whether it is pooled, or move the file."
        yield Problem("unlisted", cause, remedy, table.name)
    else:
        cause = f"the table does not list {listing([each.metadata.name for each in unlisted])}"
        yield notice("unlisted", cause, "Each counts as a group of its own.", table.name)
