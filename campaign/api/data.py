"""Runs, qrels and topics, from files or from what a program already holds."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Protocol

from campaign.api import arguments
from campaign.api.notices import warn
from campaign.core.choices import Compat, Invalid, Order
from campaign.core.problems import InputError, quoted, refusal, suggestion
from campaign.core.qrels import Qrels
from campaign.core.runs import Reading, Run, RunSet
from campaign.core.tabular import Tabular
from campaign.core.topics import Topic
from campaign.core.workers import Workers
from campaign.formats.finding import find_files
from campaign.formats.memory import columns_of, is_missing
from campaign.formats.qrels import parse_qrels
from campaign.formats.run_table import RunTable, parse_run_table
from campaign.formats.runs import RunRules
from campaign.formats.source import Source, read_source
from campaign.submissions.held_runs import under_rules, usable_runs, with_table
from campaign.submissions.intake import Intake
from campaign.submissions.reading import read_submissions
lazy from campaign.formats.held_tables import held_qrels, held_runs, held_topics
lazy from campaign.formats.tables import format_csv
lazy from campaign.formats.topics import parse_topics


class Frame(Protocol):
    """A table of pandas, polars or Arrow."""

    @property
    def columns(self) -> object: ...


type AnyPath = str | PathLike[str]
type Data = AnyPath | Mapping[Any, Any] | Iterable[Any] | Frame
"""A path, a frame, nested dicts, or records such as ir_datasets yields."""
type Runs = Data | RunSet


def load_qrels(source: Data | Qrels) -> Qrels:
    """Also takes an ir_datasets dataset, and ranx's Qrels."""
    if isinstance(source, Qrels):
        return source
    if isinstance(source, str | PathLike):
        qrels, notices = parse_qrels(read_source(Path(source)))
    else:
        qrels, notices = held_qrels(source)
    warn(notices)
    return qrels


def load_topics(source: Data) -> list[Topic]:
    """Also takes an ir_datasets dataset, and `{id: title}`."""
    if isinstance(source, str | PathLike):
        return parse_topics(read_source(Path(source)))
    return held_topics(source)


def load_runs(
    source: Runs = (),
    *,
    table: Data | None = None,
    groups: Mapping[str, str] = {},
    pooled: str | Iterable[str] | None = None,
    invalid: str | None = None,
    order: str | None = None,
    compat: str | None = None,
    jobs: int | None = None,
) -> RunSet:
    """From paths, folders or patterns; from `{name: run}` or a list; or from one run or a frame.

    A run is a path, `{topic: {document: score}}`, a frame, records or a ranx Run.
    `table` is a run table, as a file or a frame. `groups` maps the runs' names to their groups,
    and `pooled` names the runs that contribute to a pool.
    The runs remember `invalid`, `order` and `compat`, and every later call follows them.
    """
    reading, workers = reading_for(source, invalid, order, compat), Workers(jobs)
    rules, source = rules_of(reading), listed(source)
    files = paths_in(source)
    run_table = None if table is None else read_run_table(table)
    if isinstance(source, RunSet):
        runs, notices = (source, []) if reading == source.reading else under_rules(source, rules)
    elif files is not None:
        read = read_submissions(Intake(files, rules, run_table), Run.lean, workers)
        runs, notices = read.run_set(), read.problems
    else:
        runs, notices = usable_runs(held_runs(source, rules), rules.invalid)
    if run_table and files is None:
        runs, of_table = with_table(runs, run_table)
        notices = [*of_table, *notices]
    warn(notices)
    runs = replace(_grouped(runs, groups), reading=reading)
    return runs if pooled is None else runs.with_pooled(pooled)


def reading_for(
    runs: object, invalid: str | None, order: str | None, compat: str | None
) -> Reading:
    """The settings that are given, and for the rest, those that the runs were loaded with."""
    before = runs.reading if isinstance(runs, RunSet) else Reading()
    reading = Reading(
        before.invalid if invalid is None else arguments.choice(Invalid, invalid),
        before.order if order is None else arguments.choice(Order, order),
        before.compat if compat is None else arguments.choice(Compat, compat),
    )
    if isinstance(runs, RunSet):
        # Loading forgets the other order, the faulty lines, and any digits that it rounds away.
        if reading.order is not before.order:
            raise _loaded_otherwise("order", before.order, reading.order)
        if reading.invalid is not before.invalid and before.invalid is not Invalid.FAIL:
            raise _loaded_otherwise("invalid", before.invalid, reading.invalid)
        if reading.compat is not before.compat and before.compat is Compat.V9:
            raise _loaded_otherwise("compat", before.compat, reading.compat)
    return reading


def rules_of(reading: Reading) -> RunRules:
    return RunRules(reading.invalid, reading.order, reading.compat is Compat.V9)


def listed(source: Runs) -> Runs:
    """What can be gone through only once, such as `Path.glob`'s result, or has no order."""
    if isinstance(source, Set):
        return sorted(source, key=str)
    return list(source) if isinstance(source, Iterator) else source


def paths_in(source: object) -> list[Path] | None:
    """The files that `source` names, or None if it is data."""
    items = [source] if isinstance(source, str | PathLike) else source
    if not isinstance(items, list | tuple) or not all(isinstance(i, str | PathLike) for i in items):
        return None
    return [path for item in items for path in find_files(fspath(item)) or [Path(item)]]


def read_run_table(table: Data) -> RunTable:
    """The files that a frame lists are relative to the working folder."""
    if isinstance(table, str | PathLike):
        return parse_run_table(read_source(Path(table)), Path(table).parent)
    return parse_run_table(as_csv(table, "run table", "value"), Path())


def as_csv(table: object, name: str, nested_as: str) -> Source:
    """A small table as text, so that it passes the same checks as a file. Row 1 is line 2."""
    given = table.to_dict() if isinstance(table, Tabular) else table
    columns = columns_of(given, name, nested_as, keys=("file", "run"))
    rows = zip(*columns.values(), strict=True)
    cells = ([None if is_missing(cell) else str(cell) for cell in row] for row in rows)
    return Source(name, format_csv(list(columns), cells).encode(errors="replace"))


def _loaded_otherwise(setting: str, before: object, wanted: object) -> InputError:
    cause = f'the runs were loaded with `{setting}="{before}"`, which cannot be undone'
    return refusal("setting", cause, f'Load them with `load_runs(..., {setting}="{wanted}")`.')


def _grouped(runs: RunSet, groups: object) -> RunSet:
    given = arguments.mapping("groups", groups, '{"bm25": "north"}').items()
    named = {str(name): None if is_missing(group) else str(group) for name, group in given}
    for unknown in sorted(set(named) - set(runs.names)):
        cause = f"no run is named {quoted(unknown)}"
        raise refusal("groups", cause, suggestion(unknown, runs.names))
    run_metadata = (
        replace(each, group=named.get(each.name, each.group)) for each in runs.run_metadata
    )
    return replace(runs, run_metadata=tuple(run_metadata))
