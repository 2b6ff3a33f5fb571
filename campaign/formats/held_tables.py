"""What the objects that a program holds mean as named runs, as qrels and as topics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from campaign.core.choices import Order
from campaign.core.problems import Problem, listing, quoted, refusal
from campaign.core.qrels import NUMERIC_IDS_COLUMN, Qrels
from campaign.core.runs import METADATA_COLUMNS, RunMetadata
from campaign.core.topics import Topic
from campaign.formats.memory import (
    Columns,
    by_role,
    columns_of,
    is_columns,
    is_missing,
    items_of,
    offers,
    rows_of,
)
from campaign.formats.names import GRADE, QRELS_ROLES, RUN_ROLES
from campaign.formats.qrels import checked_qrels
from campaign.formats.run_lines import SWAPPED, readable
from campaign.formats.runs import ParsedRun, RunRules, checked_run, parse_run
from campaign.formats.source import read_source
from campaign.formats.topics import checked_topics

# The titles of ir_datasets' queries that have no `title`, `query` or `text`.
_OTHER_TITLES = ("default_text", "raw_utterance")
# A column named `score` may hold grades, but also the scores of a run.
_SURE_GRADE = {"grade": GRADE[:1]}


def held_qrels(data: Any) -> tuple[Qrels, list[Problem]]:
    columns = columns_of(
        data.qrels_iter() if offers(data, "qrels_iter") else data, "qrels", "grade"
    )
    rows = rows_of(columns, "qrels", QRELS_ROLES, ["grade"])
    if {"rank", "score"} <= columns.keys() and not by_role(columns, _SURE_GRADE, "qrels"):
        raise refusal("swapped", "with ranks and scores, this looks like a run", SWAPPED, "qrels")
    if "stratum" in rows.columns:
        # Strata are numbered as they first appear, so sorting lets numbered ones keep their order.
        order = np.argsort(rows["stratum"].numbers(), kind="stable")
        rows = replace(rows, columns={key: each.take(order) for key, each in rows.columns.items()})
    if numeric_ids := any(flag is True for flag in columns.get(NUMERIC_IDS_COLUMN, ())):
        rows = rows.with_numeric_ids()
    qrels, notices = checked_qrels(rows, [])
    return replace(qrels, numeric_ids=numeric_ids), notices


def held_topics(data: Any) -> list[Topic]:
    if offers(data, "queries_iter"):
        data = data.queries_iter()
    if isinstance(data, Mapping) and not is_columns(data):
        data = [
            {**text, "id": topic} if isinstance(text, Mapping) else {"id": topic, "title": text}
            for topic, text in data.items()
        ]
    elif not _is_whole(data):
        data = list(map(_query_fields, items_of(data))) or data
    columns = columns_of(data, "topics", "title")
    records = (
        {
            key: _text(value)
            for key, value in zip(columns, row, strict=True)
            if not is_missing(value)
        }
        for row in zip(*columns.values(), strict=True)
    )
    topics = list(map(_titled, checked_topics(enumerate(records, 1), "topics")))
    if topics[0].other_fields and not any(each.title or each.description for each in topics):
        cause = f"none of the fields {listing(list(columns), 10)} is known to hold the query"
        raise refusal("form", cause, "Name it `title`, or give {id: title}.", "topics")
    return topics


def held_runs(data: Any, rules: RunRules) -> Iterator[tuple[RunMetadata, ParsedRun]]:
    names = set()
    for metadata, run in _named(data, "run"):
        if metadata.name in names:
            cause = f"two runs are named {quoted(metadata.name)}"
            raise refusal("name", cause, "Give them as {name: run}, each under its own name.")
        names.add(metadata.name)
        yield metadata, _parsed(metadata.name, run, rules)


def _is_whole(data: object) -> bool:
    """Whether this is a path, a dict or a library's table, rather than a list of something."""
    methods = ("to_dict", "to_pydict", "lazy")
    return isinstance(data, str | PathLike | Mapping) or any(offers(data, each) for each in methods)


def _query_fields(query: Any) -> Any:
    if isinstance(query, Topic):
        return query.as_dict()
    if offers(query, "default_text") and offers(query, "_asdict"):
        return {**query._asdict(), "default_text": query.default_text()}
    return query


def _text(value: object) -> str:
    """pandas turns a column of whole numbers into floats as soon as one is missing."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _titled(topic: Topic) -> Topic:
    other = dict(topic.other_fields)
    titles = (topic.title, *(other.get(name) for name in _OTHER_TITLES))
    other.pop("default_text", None)
    return replace(topic, title=str(next(filter(None, titles), "")), other_fields=other)


def _named(data: Any, unnamed: str) -> Iterator[tuple[RunMetadata, Any]]:
    """Each run in `data`. One that brings no name is called `unnamed`, with its place in a list."""
    if offers(data, "scoreddocs_iter"):
        data = data.scoreddocs_iter()
    if not _is_whole(data) and (items := items_of(data)):
        if not _is_row(items[0]):
            for place, item in enumerate(items, 1):
                yield from _named(item, f"{unnamed}{place}")
            return
        data = items
    if isinstance(data, str | PathLike):
        yield RunMetadata(Path(data).name), data
    elif offers(data, "get_query_ids"):  # ranx
        yield RunMetadata(str(data.name or unnamed)), data
    elif not isinstance(data, Mapping) or is_columns(data):
        yield from _by_tag(columns_of(data, "runs", "score"), unnamed)
    elif not data or _is_one_run(data):
        yield RunMetadata(unnamed), data
    else:
        yield from ((RunMetadata(_name(name)), run) for name, run in data.items())


def _is_row(item: object) -> bool:
    """Whether an item of a list is one line of a run, rather than a whole run."""
    if isinstance(item, Mapping):
        return not is_columns(item) and not all(isinstance(v, Mapping) for v in item.values())
    return isinstance(item, tuple) or not (_is_whole(item) or isinstance(item, Iterable))


def _is_one_run(data: Mapping[Any, Any]) -> bool:
    """`{topic: {document: score}}`, rather than `{name: run}`."""
    rankings = (
        each for each in data.values() if isinstance(each, Mapping) and not is_columns(each)
    )
    return not isinstance(next((v for each in rankings for v in each.values()), {}), Mapping)


def _by_tag(columns: Columns, unnamed: str) -> Iterator[tuple[RunMetadata, Columns]]:
    tags = by_role(columns, {"tag": RUN_ROLES["tag"]}, "runs").get("tag")
    if not tags or all(map(is_missing, tags)):
        yield RunMetadata(unnamed), columns
        return
    rows = defaultdict(list)
    for at, tag in enumerate(tags):
        rows[tag if isinstance(tag, str) else _name(tag)].append(at)
    for name, own in rows.items():
        part: Columns = {key: [values[at] for at in own] for key, values in columns.items()}
        yield _metadata(name, part), part


def _name(name: object) -> str:
    if is_missing(name):
        raise refusal("name", "a run's name is missing", "Name the run of every row.", "runs")
    return str(name)


def _metadata(name: str, columns: Columns) -> RunMetadata:
    """With the group and so on that `RunSet.records` gives."""
    known = {}
    for column, (field, kind) in METADATA_COLUMNS.items():
        if column not in columns or is_missing(value := columns[column][0]):
            continue
        if kind is not str and not isinstance(value, int | float):
            cause = f"{quoted(column)} holds {quoted(value)}"
            raise refusal("form", cause, f"Give it values of the type {kind.__name__}.", name)
        known[field] = kind(value)
    return RunMetadata(name, **known)


def _parsed(name: str, data: Any, rules: RunRules) -> ParsedRun:
    if isinstance(data, str | PathLike):
        return parse_run(read_source(Path(data)), rules)
    if offers(data, "scoreddocs_iter"):
        data = data.scoreddocs_iter()
    roles = {role: names for role, names in RUN_ROLES.items() if role != "tag"}
    rows = rows_of(columns_of(data, name, "score"), name, roles, ["score", "rank"])
    if rules.order is Order.RANK and "rank" not in rows.columns:
        remedy = "Give a frame with a `rank` column, or leave `order` out to rank by score."
        raise refusal("setting", '`order="rank"` is set, but the run has no ranks', remedy, name)
    return checked_run(readable(rows, rules.order, []), rules)
