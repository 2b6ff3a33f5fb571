"""Topic files. Each dialect yields records of named fields, which become topics in one place."""

import re
from collections.abc import Iterable, Iterator, Mapping

from campaign.core.problems import Problem, quoted, raise_errors, refusal
from campaign.core.topics import Topic
from campaign.formats.lines import text_records, text_table
from campaign.formats.names import plain_name
from campaign.formats.nested_json import is_json, parse_json
from campaign.formats.smart import slashed_records, smart_records, starred_records
from campaign.formats.source import Source
from campaign.formats.tagged import Element, tagged_records

Record = tuple[int, Mapping[str, object]]

_IDS = ("num", "number", "id", "qid", "queryid", "topicid", "identifier", "docno", "topic")
# A role takes the first of its names that is present and not yet taken.
_ROLES = {
    "id": _IDS,
    "title": ("title", "query", "text", "content"),
    "description": ("description", "desc", "question", "text"),
    "narrative": ("narrative", "narr"),
}
_FIELDS = {name for names in _ROLES.values() for name in names}
_RECORD_TAGS = ("top", "topic", "inex_topic", "doc", "query")
_LABELS = {
    "num": "number",
    "title": "topic|title",
    "desc": "description",
    "narr": "narrative",
    "dom": "domain",
    "smry": "summary",
    "con": r"concepts?|concept\(s\)",
    "fac": r"factors?|factor\(s\)",
    "def": r"definitions?|definition\(s\)",
    "nat": "nationality",
    "time": "time",
}
_QRELS_OR_RUN = r"(?i)q?0\s+\S+\s+-?\d+(\s+\S+\s+\S+)?"
_FORMATS = "Topics may be `<top>` records, XML, SMART `.I` records, JSON Lines, or `id<TAB>text`."


def parse_topics(source: Source) -> list[Topic]:
    return checked_topics(_records(source), source.name)


def checked_topics(records: Iterable[Record], file: str) -> list[Topic]:
    topics, problems = [], []
    seen: dict[str, int] = {}
    for line, fields in records:
        topic = _topic(fields)
        if not topic.id or len(topic.id.split()) > 1:
            cause = f"the topic's id is {quoted(topic.id) if topic.id else 'missing'}"
            remedy = "Give it an id without spaces, as in `<num> 401`."
            problems.append(Problem("topic-id", cause, remedy, file, [line]))
        elif topic.id in seen:
            cause = f"topic {quoted(topic.id)} is also on line {seen[topic.id]}"
            problems.append(Problem("topic-id", cause, "Keep one.", file, [line]))
        seen.setdefault(topic.id, line)
        topics.append(topic)
    raise_errors(problems)
    if not topics:
        raise refusal("empty", "there is no topic in it", _FORMATS, file)
    return topics


def _records(source: Source) -> Iterator[Record]:
    text = source.text
    start = re.match(r"(?:\s++|#.*+)*+(.*)", text)
    first = start[1] if start else ""
    if is_json(source):
        return _json_records(source)
    if re.match(r"\.I\b", first):
        return smart_records(text)
    if first.startswith("*FIND"):
        return starred_records(text)
    for tag in _RECORD_TAGS:
        opening = rf"<{tag}[\s>/]" if first.startswith("<") else rf"^[ \t]*+<{tag}[\s>]"
        if re.search(opening, text, re.IGNORECASE | re.MULTILINE):
            return map(_tagged_fields, tagged_records(source, tag, _FIELDS | _LABELS.keys()))
    if first.startswith("<"):
        raise source.refusal("topics", "the markup has no <top> or <topic> element", _FORMATS, 1)
    if first.strip().isdecimal() and re.search(r"^[ \t]*+/[ \t\r]*+$", text, re.MULTILINE):
        return slashed_records(text)
    return _line_records(source)


def _topic(fields: Mapping[str, object]) -> Topic:
    other = {name: _tidy(name, value) for name, value in fields.items()}
    # CLEF prefixes a language, as in `EN-title`.
    spelt = {
        plain_name(re.sub(r"^[a-z]{2}-(?=title|desc|narr)", "", n)): n for n in reversed(other)
    }
    roles = {}
    for role, names in _ROLES.items():
        present = (spelt[name] for name in names if name in spelt)
        if name := next((name for name in present if isinstance(other.get(name), str)), None):
            roles[role] = str(other.pop(name))
    return Topic(**{"id": "", **roles}, other_fields=other)


def _tidy(name: str, value: object) -> object:
    """Text on one line, without its `Number:` or `Description:` label."""
    if not isinstance(value, str):
        return value
    if label := _LABELS.get(name):
        value = re.sub(rf"(?i)\A\s*+(?:{label})(?:[ \t]*+:|[ \t\r]*+\n(?=\s*+\S))", "", value)
    return " ".join(value.split())


def _tagged_fields(record: Element) -> Record:
    found: dict[str, list[object]] = {name: [value] for name, value in record.attributes.items()}
    inner = [grandchild for child in record.children for grandchild in child.children]
    for element in record.children + [e for e in inner if e.name not in _FIELDS]:
        value = _tidy(element.name, element.text)
        if element.attributes and element.name not in _FIELDS and "-" not in element.name:
            value = {**element.attributes, "text": value}
        found.setdefault(element.name, []).append(value)
    if record.own_text.strip():
        found.setdefault("text", []).append(record.own_text)
    fields = {name: values[0] if len(values) == 1 else values for name, values in found.items()}
    for name in _FIELDS & found.keys():  # two <num> fields then show as one bad id
        fields[name] = " ".join(dict.fromkeys(map(str, found[name])))
    return record.line, fields


def _json_records(source: Source) -> Iterator[Record]:
    text = source.text
    if text.lstrip().startswith("["):
        items = [(1, item) for item in parse_json(source, text)]
    else:
        lines = enumerate(text.split("\n"), 1)
        items = [(n, parse_json(source, line, n)) for n, line in lines if line.strip()]
    for line, item in items:
        if not isinstance(item, dict):
            remedy = 'Write each topic as {"id": "1", "title": "..."}.'
            raise source.refusal("json", "a topic is not a JSON object", remedy, line)
        yield line, item


def _line_records(source: Source) -> Iterator[Record]:
    table = text_table(source, _IDS, _FIELDS - set(_IDS))
    for number, fields in text_records(table, "title"):
        if len(fields) < 2 or re.fullmatch(_QRELS_OR_RUN, str(fields.get("title"))):
            raise source.refusal("topics", "the line is not an id and a query", _FORMATS, number)
        yield number, fields
