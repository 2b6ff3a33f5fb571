"""Runs, qrels and topics that a program already holds: dicts, data frames and records.

The libraries' objects are known by their methods, so that none of them has to be installed.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from campaign.core.problems import listing, quoted, refusal
from campaign.core.strings import Strings
from campaign.formats.names import TOPIC, Names, columns_named, find_columns
from campaign.formats.nested_json import writable_ids
from campaign.formats.rows import Rows

Columns = dict[str, Sequence[Any]]

_NUMBERS = ("score", "other score", "rank", "grade", "method", "probability")


def offers(data: object, method: str) -> bool:
    """`hasattr` would also find a pandas column of that name."""
    return callable(getattr(data, method, None))


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_columns(data: Mapping[Any, Any], keys: Names = ()) -> bool:
    """Whether a dict is a table, as `to_dict` gives: a list for each column."""
    listed = all(isinstance(v, list | tuple) or _is_array(v) for v in data.values())
    return listed and bool(columns_named(list(map(str, data)), (*TOPIC, "id", *keys)))


def columns_of(data: Any, name: str, nested_as: str, keys: Names = ()) -> Columns:
    """From a frame, `{topic: {document: value}}`, or records with named fields.

    A dict of lists is a table if it has a column of topics, or one of the `keys`.
    """
    if offers(data, "collect") and offers(data, "lazy"):  # a polars LazyFrame
        data = data.collect()
    if offers(data, "get_query_ids"):  # ranx's Run and Qrels
        data = data.to_dict()
    if hasattr(data, "column_names") and offers(data, "column"):  # Arrow
        return _table(data.column_names, data, name)
    if hasattr(data, "columns") and offers(data, "to_dict"):  # pandas and polars
        return _table(list(data.columns), data, name)
    if isinstance(data, Mapping) and is_columns(data, keys):
        return _table(list(data), data, name)
    if isinstance(data, Mapping) and all(isinstance(docs, Mapping) for docs in data.values()):
        return {
            "topic": [topic for topic, docs in data.items() for _ in docs],
            "doc": [doc for docs in data.values() for doc in docs],
            nested_as: [value for docs in data.values() for value in docs.values()],
        }
    records = [each._asdict() if hasattr(each, "_asdict") else each for each in items_of(data)]
    if not records or not all(isinstance(record, Mapping) for record in records):
        remedy = "Give a path, a data frame, {topic: {document: value}}, or named tuples."
        raise refusal("form", f"this {type(data).__name__} cannot be read", remedy, name)
    fields = dict.fromkeys(key for record in records for key in record)
    return {str(key): [record.get(key) for record in records] for key in fields}


def items_of(data: object) -> list[Any]:
    """Nothing, unless `data` is something like a list."""
    if not isinstance(data, Iterable) or isinstance(data, Mapping | str | bytes):
        return []
    return [] if getattr(data, "ndim", 1) == 0 else list(data)


def by_role(columns: Columns, roles: Mapping[str, Names], name: str) -> Columns:
    """The columns that have one of the `roles`, each under its role's name."""
    if columns.keys() <= roles.keys():
        return columns
    values = list(columns.values())
    layout = find_columns(list(columns), roles, lambda at: _texts(values[at]), name)
    return {role: values[at] for role, at in layout.items()}


def rows_of(columns: Columns, name: str, roles: Mapping[str, Names], needed: Sequence[str]) -> Rows:
    """Besides the ids, one of the `needed` roles must have a column. A missing value is empty."""
    found = by_role(columns, roles, name)
    if not {"topic", "doc"} <= found.keys() or not found.keys() & needed:
        remedy = f"Name them as in `query_id, doc_id, {roles[needed[0]][0].split()[0]}`."
        raise refusal("form", f"the columns are {listing(list(columns), 10)}", remedy, name)
    if not (size := len(found["topic"])):
        raise refusal("empty", "there are no rows", "Was it filtered down to nothing?", name)

    def cells(role: str, values: Sequence[Any]) -> Strings:
        if role in ("topic", "doc"):
            return _ids(values, role, name)
        return _numbers(values) if role in _NUMBERS else Strings.of(_texts(values))

    try:
        texts = {role: cells(role, values) for role, values in found.items()}
    except UnicodeEncodeError as error:
        cause = f"the text {error.object!a} holds half a character"
        raise refusal("id", cause, "Read the data with its own encoding.", name) from None
    return Rows(name, None, np.full(size, len(texts)), texts)


def _is_array(values: object) -> bool:
    return len(getattr(values, "shape", ())) == 1 or offers(values, "is_null")


def _table(header: Sequence[Any], data: Any, name: str) -> Columns:
    names = list(map(str, header))
    if twice := [each for each in names if names.count(each) > 1]:
        cause = f"two columns are named {quoted(twice[0])}"
        raise refusal("ambiguous", cause, "Rename or delete one of them.", name)
    columns = {str(key): _listed(data[key]) for key in header}
    if len(set(map(len, columns.values()))) > 1:
        lengths = listing([f"{key} {len(values):,}" for key, values in columns.items()], 10)
        cause = f"the columns differ in length: {lengths}"
        raise refusal("form", cause, "Give each a value for every row.", name)
    return columns


def _listed(column: Any) -> Sequence[Any]:
    for method in ("to_pylist", "to_list", "tolist"):
        if offers(column, method):
            values: list[Any] = getattr(column, method)()
            return values
    return list(column)


def _texts(values: Sequence[Any]) -> list[str]:
    return ["" if is_missing(value) else str(value) for value in values]


def _numbers(values: Sequence[Any]) -> Strings:
    """As text, so that they pass the same checks as a file's."""
    try:
        numbers = np.array(values, np.float64)
        if numbers.ndim == 1 and not np.isnan(numbers).any():
            return Strings.written(numbers)
    except TypeError, ValueError, OverflowError:
        pass
    return Strings.of(_texts([int(v) if isinstance(v, bool | np.bool_) else v for v in values]))


def _ids(values: Sequence[Any], role: str, name: str) -> Strings:
    if all(issubclass(kind, str | int | np.integer) for kind in set(map(type, values))):
        return writable_ids(Strings.of(map(str, values)), name)
    if missing := [row for row, value in enumerate(values) if is_missing(value)]:
        cause = f"the {role} id is missing at position {listing(missing)}"
        remedy = "Drop such rows. pandas reads ids such as `NA` only with `keep_default_na=False`."
        raise refusal("id", cause, remedy, name)
    odd = next(value for value in values if not isinstance(value, str | int | np.integer))
    remedy = "Ids are text. With pandas, read them with `dtype=str`."
    raise refusal("id", f"the id {quoted(odd)} is a {type(odd).__name__}", remedy, name)
