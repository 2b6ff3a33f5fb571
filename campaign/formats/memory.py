"""Runs, qrels and topics that a program already holds: dicts, data frames and records."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from campaign.core.problems import listing, quoted, refusal
from campaign.core.strings import Strings
from campaign.formats.columns import DOC_NAMES, TOPIC_NAMES
from campaign.formats.names import plain_name
from campaign.formats.nested_json import writable_ids
from campaign.formats.rows import Rows

Columns = dict[str, Sequence[Any]]


def is_columns(data: Mapping[Any, Any]) -> bool:
    """Whether a dict is a table, as `to_dict` gives: a list for each column."""
    named = {plain_name(str(key)) for key in data} & set(TOPIC_NAMES)
    return bool(named) and all(isinstance(values, list) for values in data.values())


def columns_of(data: Any, name: str, nested_as: str) -> Columns:
    """From a pandas or polars frame, `{topic: {document: value}}`, or records with named fields."""
    if hasattr(data, "columns"):
        return {str(column): data[column].to_list() for column in data.columns}
    if isinstance(data, Mapping) and is_columns(data):
        return dict(data)
    if isinstance(data, Mapping) and all(isinstance(docs, Mapping) for docs in data.values()):
        return {
            "topic": [topic for topic, docs in data.items() for _ in docs],
            "doc": [doc for docs in data.values() for doc in docs],
            nested_as: [value for docs in data.values() for value in docs.values()],
        }
    listed = isinstance(data, Iterable) and not isinstance(data, Mapping)
    records = (
        [each._asdict() if hasattr(each, "_asdict") else each for each in data] if listed else []
    )
    if not records or not all(isinstance(record, Mapping) for record in records):
        remedy = "Give a path, a data frame, {topic: {document: value}}, or named tuples."
        raise refusal("form", f"this {type(data).__name__} cannot be read", remedy, name)
    return {key: [record.get(key) for record in records] for key in records[0]}


def find_column(columns: Columns, names: Sequence[str]) -> str | None:
    spelt = {plain_name(column): column for column in columns}
    return next((spelt[name] for name in names if name in spelt), None)


def rows_of(columns: Columns, name: str, values: Mapping[str, Sequence[str]]) -> Rows:
    """`values` has the names that each column of numbers may have. One of them must be there."""
    roles = {"topic": TOPIC_NAMES, "doc": DOC_NAMES, **values}
    found = {
        role: column for role, names in roles.items() if (column := find_column(columns, names))
    }
    if not {"topic", "doc"} < found.keys():
        remedy = f"Name them as in `query_id, doc_id, {next(iter(values.values()))[0]}`."
        raise refusal("form", f"the columns are {listing(list(columns), 10)}", remedy, name)
    if not (size := len(columns[found["topic"]])):
        raise refusal("empty", "there are no rows", file=name)
    texts = {role: _numbers(columns[found[role]]) for role in values if role in found}
    texts |= {role: _ids(columns[found[role]], name) for role in ("topic", "doc")}
    return Rows(name, None, np.full(size, len(texts)), texts)


def _numbers(values: Sequence[Any]) -> Strings:
    """As text, so that they pass the same checks as a file's."""
    try:
        return Strings.written(np.array(values, np.float64))
    except (TypeError, ValueError):
        return Strings.of(map(str, values))


def _ids(values: Sequence[Any], name: str) -> Strings:
    if not all(issubclass(kind, str | int | np.integer) for kind in set(map(type, values))):
        odd = next(value for value in values if not isinstance(value, str | int | np.integer))
        remedy = "Ids are text. With pandas, read them with `dtype=str`."
        raise refusal("id", f"the id {quoted(odd)} is a {type(odd).__name__}", remedy, name)
    return writable_ids(Strings.of(map(str, values)), name)
