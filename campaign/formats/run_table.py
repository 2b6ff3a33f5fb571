"""The run table: which files, groups and runs a track has, as a spreadsheet saves it."""

import difflib
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from campaign.core.problems import Problem, listing, notice, quoted, raise_errors
from campaign.core.runs import RunMetadata
from campaign.core.strings import Strings
from campaign.formats.delimited import sniff
from campaign.formats.names import plain_name
from campaign.formats.source import Source

COLUMNS = ("file", "run", "group", "pooled", "priority", "type")
_ANSWERS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "0", "0.0"), False
)


@dataclass(frozen=True)
class TableRow:
    """What a run table says of one run."""

    line: int
    file: Path | None
    metadata: RunMetadata
    """Its name is empty when the table gives none."""


@dataclass(frozen=True)
class RunTable:
    """A file that lists the runs, with their groups and other metadata."""

    name: str
    rows: list[TableRow]
    notices: list[Problem]

    @property
    def files(self) -> list[Path]:
        return [row.file for row in self.rows if row.file]


def parse_run_table(source: Source, folder: Path) -> RunTable:
    table = sniff(source, lambda cells: bool({"file", "run"} & set(map(plain_name, cells))))
    if not table.header:
        remedy = f"Start it with a header row. Its columns may be: {', '.join(COLUMNS)}."
        raise source.refusal("table", "the run table has no `file` or `run` column", remedy, 1)
    header_line, header = table.header_line, list(map(plain_name, table.header))
    layout = {column: header.index(column) for column in COLUMNS if column in header}
    problems = list(_header_problems(source, header_line, header))
    rows = []
    types: dict[str, str] = {}  # `Manual` and `manual` are one type, spelt as it first is

    def complain(line: int, cause: str, remedy: str) -> None:
        problems.append(Problem("table", cause, remedy, source.name, [line]))

    for record in table.records():
        line, values, _ = record
        cell = dict.fromkeys(COLUMNS, "") | dict(zip(header, values, strict=False))
        cell |= {name: "" for name in ("pooled", "priority") if cell[name] == "NA"}  # R's blank
        file = folder / cell["file"].replace("\\", "/") if cell["file"] else None
        if file and header[0] == "file" and values[0].startswith("#") and not file.exists():
            continue  # a row that is commented out
        if fault := table.misfit(record, layout):
            complain(line, *fault)
        if not cell[key := "file" if "file" in header else "run"]:
            complain(line, f"the `{key}` cell is empty", "Fill it in, or delete the row.")
        pooled = _ANSWERS.get(cell["pooled"].lower())
        if cell["pooled"] and pooled is None:
            complain(line, f"`pooled` is {quoted(cell['pooled'])}", "Write yes or no.")
        priority = Strings.of([cell["priority"]]).numbers()[0]
        whole = 0 <= priority < 1e9 and priority.is_integer()
        if cell["priority"] and not whole:
            complain(line, f"`priority` is {quoted(cell['priority'])}", "Write 1, 2, 3 and so on.")
        metadata = RunMetadata(
            cell["run"],
            cell["group"] or None,
            types.setdefault(cell["type"].casefold(), cell["type"]) or None,
            pooled,
            int(priority) if whole else None,
        )
        rows.append(TableRow(line, file, metadata))
    if not rows:
        complain(header_line, "the table has no rows", "Add a row for each run.")
    raise_errors([*problems, *_repeats(source, rows)])
    return RunTable(
        source.name, _blanks_filled(source, rows), [*problems, *_near_groups(source, rows)]
    )


def _header_problems(source: Source, line: int, header: list[str]) -> Iterator[Problem]:
    for column in COLUMNS:
        if header.count(column) > 1:
            yield Problem("table", f"two columns are `{column}`", "Keep one.", source.name, [line])
    absent = [column for column in COLUMNS if column not in header]
    for column in filter(None, header):
        if column in COLUMNS or not absent:
            continue
        if meant := difflib.get_close_matches(column, absent, n=1, cutoff=0.8):
            cause, remedy = f"unknown column {quoted(column)}", f"Did you mean `{meant[0]}`?"
            yield Problem("column", cause, remedy, source.name, [line])
        else:
            cause = f"the column {quoted(column)} is ignored"
            remedy = f"Those read are: {', '.join(COLUMNS)}."
            yield Problem("column", cause, remedy, source.name, [line], "notice")


def _repeats(source: Source, rows: list[TableRow]) -> Iterator[Problem]:
    first: dict[object, int] = {}
    for row in rows:
        file = row.file and Path(os.path.normpath(row.file))
        for what, key in (("file", file), ("run", row.metadata.name)):
            if key and first.setdefault(key, row.line) != row.line:
                cause = f"the {what} {quoted(key)} is also on line {first[key]}"
                yield Problem("table", cause, "List each once.", source.name, [row.line])


def _blanks_filled(source: Source, rows: list[TableRow]) -> list[TableRow]:
    """People mark only the pooled runs, or only the others, and leave the rest blank."""
    marks = {row.metadata.pooled for row in rows} - {None}
    blank = [row for row in rows if row.metadata.pooled is None]
    if not marks or not blank:
        return rows
    if len(marks) > 1:
        raise source.refusal("table", "`pooled` is blank", "Write yes or no.", blank[0].line)
    return [
        replace(row, metadata=replace(row.metadata, pooled=True not in marks))
        if row.metadata.pooled is None
        else row
        for row in rows
    ]


def _near_groups(source: Source, rows: list[TableRow]) -> Iterator[Problem]:
    spellings: dict[str, set[str]] = {}
    for row in rows:
        if group := row.metadata.group:
            spellings.setdefault(group.casefold(), set()).add(group)
    if sum(row.metadata.group == "NA" for row in rows) > 1:
        remedy = "If it stands for no group, empty those cells."
        yield notice("groups", "several runs are in a group named `NA`", remedy, source.name)
    remedy = "They count as different groups. Spell one group one way."
    yield from [
        notice(
            "groups", f"groups differ only in case: {listing(sorted(same))}", remedy, source.name
        )
        for same in spellings.values()
        if len(same) > 1
    ]
