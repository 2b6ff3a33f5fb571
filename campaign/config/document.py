"""YAML as plain data in which every scalar is text, with the line of each key and item.

Text stays text, so topic `051` does not become 41. The models convert what should be a number.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from campaign.core.problems import InputError, Problem, quoted, raise_errors
from campaign.formats.source import Source

MAX_CONFIG_MIB = 2
MAX_NESTING = 30
MAX_VALUES = 100_000
"""Counted with aliases expanded."""

Location = tuple[str | int, ...]

_NULLS = {"~", "null", "Null", "NULL"}
_HINTS = {
    "'\\t'": "Indent with spaces, not tabs.",
    "alias": "Put quotes around a value that starts with `*`.",
    "escape": "Write paths with `/`, or in single quotes.",
    "mapping values": "Check the indentation, and put quotes around a value that holds `: `.",
}


@dataclass
class Document:
    name: str
    data: object = None
    lines: dict[Location, int] = field(default_factory=dict)

    def problem(self, location: Location, cause: str, remedy: str = "") -> Problem:
        """Placed on the nearest line that the location has."""
        known = (location[:end] for end in range(len(location), 0, -1))
        line = next((self.lines[at] for at in known if at in self.lines), 1)
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
        cause = f"{path[1:]}: {cause}" if path else cause
        return Problem("config", cause, remedy, self.name, [line] if self.lines else ())

    def refusal(self, location: Location, cause: str, remedy: str = "") -> InputError:
        return InputError(self.problem(location, cause, remedy))


def parse_document(source: Source) -> Document:
    try:
        return _Builder(source).document()
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        hints = (hint for clue, hint in _HINTS.items() if clue in cause)
        remedy = next(hints, "Check the indentation, brackets and quotes.")
        if error.context_mark and error.context:
            cause += f" (from line {error.context_mark.line + 1})"
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise source.refusal("yaml", f"this is not valid YAML: {cause}", remedy, line) from None
    except yaml.reader.ReaderError as error:
        line = source.text.count("\n", 0, error.position) + 1
        raise source.refusal("yaml", "there is a control character", "Delete it.", line) from None
    except ValueError, OverflowError:  # PyYAML's answer to an escape such as "\UFFFFFFFF"
        raise source.refusal("yaml", "an escape is no character", _HINTS["escape"]) from None


def dumped(**settings: object) -> str:
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)


class _Builder:
    def __init__(self, source: Source) -> None:
        self._source = source
        text = source.text.replace("\N{NO-BREAK SPACE}", " ")
        self._events: Iterator[yaml.Event] = yaml.parse(text, yaml.SafeLoader)
        self._document = Document(source.name)
        self._anchors: dict[str, tuple[object, int]] = {}
        self._values = 0
        self._repeats: list[Problem] = []

    def document(self) -> Document:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                data = self._node(event, ())
                if data and self._document.data:
                    raise self._refusal(event, "there is a second YAML document", "Remove `---`.")
                self._document.data = self._document.data or data
        raise_errors(self._repeats)
        return self._document

    def _node(self, event: yaml.Event, at: Location) -> object:
        assert isinstance(event, yaml.NodeEvent)
        if len(at) > MAX_NESTING:
            raise self._refusal(event, f"nested deeper than the limit of {MAX_NESTING}")
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._refusal(
                    event, f"the alias *{event.anchor} is undefined", _HINTS["alias"]
                )
            value, size = self._anchors[event.anchor]
            self._count(event, size)
            return value
        self._count(event, 1)
        if isinstance(event, yaml.ScalarEvent):
            self._count(event, len(event.value.encode()) // 100)
            value = None if event.style is None and event.value in _NULLS else event.value
            if event.style in ("|", ">"):  # a block's text starts on the next line
                self._document.lines[*at, "text"] = _line(event) + 1
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._list(at)
        else:
            value = self._mapping(at)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _list(self, at: Location) -> list[object]:
        items: list[object] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            self._document.lines[*at, len(items)] = _line(event)
            items.append(self._node(event, (*at, len(items))))
        return items

    def _mapping(self, at: Location) -> dict[str, object]:
        own: dict[str, object] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._refusal(event, "a key is not a plain word", "Check the brackets.")
            key = event.value.encode().decode()
            if key in own:
                cause = (
                    f"the key {quoted(key)} is repeated from line {self._document.lines[*at, key]}"
                )
                self._repeats += self._refusal(event, cause, "Keep one.").problems
            self._document.lines[*at, key] = _line(event)
            own[key] = self._node(next(self._events), (*at, key))
        merged = own.pop("<<", [])
        for inherited in merged if isinstance(merged, list) else [merged]:
            if not isinstance(inherited, dict):
                raise self._document.refusal((*at, "<<"), "only a mapping can be merged")
            own = inherited | own
        return own

    def _count(self, event: yaml.Event, values: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            cause = f"with aliases expanded, the config is over the limit of {MAX_VALUES:,} values"
            raise self._refusal(event, cause)

    def _refusal(self, event: yaml.Event, cause: str, remedy: str = "Simplify it.") -> InputError:
        return self._source.refusal("yaml", cause, remedy, _line(event))


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
