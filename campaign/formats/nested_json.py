"""Runs and qrels as ranx and BEIR write them: `{topic: {document: number}}`."""

import json
import re
from typing import Any

import numpy as np

from campaign.core.problems import quoted, refusal
from campaign.core.strings import Strings
from campaign.formats.rows import Rows
from campaign.formats.source import Source

_REMEDY = 'Write one object of the form {"topic": {"document": number}}.'


def is_json(source: Source) -> bool:
    return re.match(rb"\s*+[\[{]\s*+[\[{\"\]}]", source.data) is not None


def parse_json(source: Source, text: str, first_line: int = 1, **hooks: Any) -> Any:
    """Numbers stay text, so ids keep their spelling."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str, **hooks)
    except json.JSONDecodeError as error:
        cause, line = f"this is not valid JSON: {error.msg}", first_line + error.lineno - 1
        raise source.refusal("json", cause, f"Look at column {error.colno}.", line) from None
    except RecursionError:
        raise source.refusal("too-deep", "the JSON is nested too deeply", _REMEDY) from None


def nested_rows(source: Source, value_name: str) -> Rows:
    # Objects become tuples of items, so that a repeated key is seen rather than overwritten.
    document = parse_json(source, source.text, object_pairs_hook=tuple)
    if not isinstance(document, tuple) or not all(isinstance(v, tuple) for _, v in document):
        raise source.refusal("json", "the JSON does not map topics to documents", _REMEDY)
    entries = [entry for _, ranking in document for entry in ranking]
    if not entries:
        raise source.refusal("empty", "the JSON lists no documents", _REMEDY)
    try:
        topics = Strings.of(topic for topic, _ in document)
        docs = Strings.of(doc for doc, _ in entries)
        values = Strings.of(v if isinstance(v, str) else type(v).__name__ for _, v in entries)
    except UnicodeEncodeError:
        raise source.refusal("json", "an id holds half a character", _REMEDY) from None
    topics, docs = (writable_ids(ids, source.name) for ids in (topics, docs))
    topic = np.repeat(np.arange(len(document)), [len(ranking) for _, ranking in document])
    columns = {"topic": topics.take(topic), "doc": docs, value_name: values}
    return Rows(source.name, None, np.full(len(entries), 3), columns)


def writable_ids(ids: Strings, file: str) -> Strings:
    if (spaced := ids.matches(r"[\x00-\x20]|^$")).any():
        cause = f"the id {quoted(ids[spaced.argmax()])} is empty or holds white space"
        raise refusal("id", cause, "Pools and qrels cannot hold such an id. Rename it.", file)
    return ids
