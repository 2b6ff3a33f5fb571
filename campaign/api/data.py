"""Runs, qrels and topics, from files or from what a program already holds."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import StrEnum
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from campaign.core.choices import Compat, Invalid, Order
from campaign.core.problems import InputNotice, Problem, quoted, raise_errors, refusal, suggestion
from campaign.core.qrels import Qrels
from campaign.core.runs import Entrant, Run, RunSet
from campaign.core.topics import Topic
from campaign.core.workers import Workers
from campaign.formats.finding import find_files
from campaign.formats.intake import Intake
from campaign.formats.memory import columns_of, find_column, is_columns, rows_of
from campaign.formats.qrels import checked_qrels, parse_qrels
from campaign.formats.qrels_lines import GRADE_NAMES
from campaign.formats.run_lines import RUN_NAMES, readable
from campaign.formats.run_table import parse_run_table
from campaign.formats.runs import ParsedRun, RunRules, checked_run, parse_run, reread
from campaign.formats.source import read_source
from campaign.formats.submissions import excused, read_submissions
from campaign.formats.topics import checked_topics, parse_topics
from campaign.report.notices import digest

Choice = TypeVar("Choice", bound=StrEnum)
AnyPath: TypeAlias = str | PathLike[str]
Data: TypeAlias = AnyPath | Mapping[Any, Any] | Iterable[Any]
"""A path, a pandas or polars frame, nested dicts, or records such as ir_datasets yields."""
Runs: TypeAlias = Data | RunSet


def load_qrels(source: Data | Qrels) -> Qrels:
    """Also takes an ir_datasets dataset."""
    if isinstance(source, Qrels):
        return source
    if isinstance(source, str | PathLike):
        qrels, notices = parse_qrels(read_source(Path(source)))
    else:
        data = source.qrels_iter() if hasattr(source, "qrels_iter") else source
        rows = rows_of(columns_of(data, "qrels", "grade"), "qrels", {"grade": GRADE_NAMES})
        qrels, notices = checked_qrels(rows, [])
    warn(notices)
    return qrels


def load_topics(source: Data) -> list[Topic]:
    """Also takes an ir_datasets dataset, and `{id: title}`."""
    if isinstance(source, str | PathLike):
        return parse_topics(read_source(Path(source)))
    data = source.queries_iter() if hasattr(source, "queries_iter") else source
    if isinstance(data, Mapping) and not is_columns(data):
        data = [{"id": topic, "title": title} for topic, title in data.items()]
    if isinstance(data, list):
        data = [each.as_dict() if isinstance(each, Topic) else each for each in data]
    columns = columns_of(data, "topics", "title")
    records = (
        {key: str(value) for key, value in zip(columns, row, strict=True) if value is not None}
        for row in zip(*columns.values(), strict=True)
    )
    return checked_topics(enumerate(records, 1), "topics")


def load_runs(
    source: Runs = (),
    *,
    table: AnyPath | None = None,
    groups: Mapping[str, str] = {},
    invalid: str = "fail",
    order: str = "score",
    compat: str | None = None,
    jobs: int | None = None,
) -> RunSet:
    """From paths, folders or patterns; from `{name: run}`; or from one run or a frame of several.

    A run is a path, `{topic: {document: score}}`, a frame or records.
    `groups` maps the runs' names to their groups.
    """
    single_precision = compat is not None and choice(Compat, compat) is Compat.V9
    rules = RunRules(choice(Invalid, invalid), choice(Order, order), single_precision)
    files = paths_in(source)
    if table and files is None:
        raise refusal("table", "a run table describes files", "For runs in memory, give `groups`.")
    if isinstance(source, RunSet):
        runs = source
    elif files is not None:
        listed = parse_run_table(read_source(Path(table)), Path(table).parent) if table else None
        read = read_submissions(Intake(files, rules, listed), Run.lean, Workers(jobs))
        runs = read.run_set()
        warn(read.problems)
    else:
        named = ((str(name), data) for name, data in _named(source))
        runs = _usable(((Entrant(name), _parsed(name, data, rules)) for name, data in named), rules)
    for unknown in sorted(set(groups) - set(runs.names)):
        raise refusal(
            "groups", f"no run is named {quoted(unknown)}", suggestion(unknown, runs.names)
        )
    entrants = (replace(each, group=groups.get(each.name, each.group)) for each in runs.entrants)
    return replace(runs, entrants=tuple(entrants))


def spelt_for(qrels: Qrels | None, runs: RunSet, invalid: str = "fail") -> RunSet:
    """The runs as their files are read for these qrels: in classic ones, `0756` is `756`."""
    if not (qrels and qrels.numeric_ids):
        return runs
    rules = RunRules(choice(Invalid, invalid), numeric_ids=True)
    entered = zip(runs.entrants, runs.runs, strict=True)
    return _usable(((each, reread(run, each.name, rules)) for each, run in entered), rules)


def paths_in(source: object) -> list[Path] | None:
    """The files that `source` names, or None if it is data."""
    items = [source] if isinstance(source, str | PathLike) else source
    if not isinstance(items, list | tuple) or not all(isinstance(i, str | PathLike) for i in items):
        return None
    return [path for item in items for path in find_files(fspath(item)) or [Path(item)]]


def choice(kind: type[Choice], name: str) -> Choice:
    if name not in list(kind):
        raise refusal("setting", f"{quoted(name)} is not a choice", suggestion(str(name), kind))
    return kind(name)


def warn(notices: Iterable[Problem]) -> None:
    for line in digest(notices):
        warnings.warn(line, InputNotice, stacklevel=3)


def _named(source: Any) -> Iterable[tuple[object, Any]]:
    if isinstance(source, Mapping) and not is_columns(source):
        inner = (
            v
            for ranking in source.values()
            if isinstance(ranking, Mapping)
            for v in ranking.values()
        )
        is_one_run = not isinstance(next(inner, {}), Mapping)
        return [("run", source)] if is_one_run else source.items()
    columns = columns_of(source, "runs", "score")
    if not (tag := find_column(columns, RUN_NAMES["tag"])):
        return [("run", columns)]
    rows = defaultdict(list)
    for at, name in enumerate(columns[tag]):
        rows[name].append(at)
    return (
        (name, {key: [values[at] for at in own] for key, values in columns.items()})
        for name, own in rows.items()
    )


def _parsed(name: str, data: Any, rules: RunRules) -> ParsedRun:
    if isinstance(data, str | PathLike):
        return parse_run(read_source(Path(data)), rules)
    columns = columns_of(data, name, "score")
    rows = rows_of(columns, name, {role: RUN_NAMES[role] for role in ("score", "rank")})
    return checked_run(readable(rows, rules.order, []), rules)


def _usable(entered: Iterable[tuple[Entrant, ParsedRun]], rules: RunRules) -> RunSet:
    kept = []
    for entrant, parsed in entered:
        has_lines = len(parsed.run.docs) > 0
        problems, usable = excused(parsed.problems, rules.invalid, has_lines=has_lines)
        raise_errors(problems)
        warn(problems)
        kept += [(entrant, parsed.run.lean())] * usable
    if not kept:
        raise refusal("no-runs", "there is no run to use")
    return RunSet.of(kept)
