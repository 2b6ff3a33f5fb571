"""Topics, and how their ids are matched from one file to another."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

_NUMBERED = re.compile(r"([A-Za-z]*)([0-9]+)(?:\.0+)?")


@dataclass(frozen=True)
class Topic:
    """An information need, with the fields that its file gives."""

    id: str
    title: str = ""
    description: str = ""
    narrative: str = ""
    other_fields: Mapping[str, object] = field(default_factory=dict)

    def as_dict(self) -> dict[str, object]:
        named = {key: getattr(self, key) for key in ("id", "title", "description", "narrative")}
        return named | {k: v for k, v in self.other_fields.items() if k not in named}


def sorted_topics(ids: Iterable[str]) -> tuple[str, ...]:
    """Shorter ids first, which puts numbers in numeric order."""
    return tuple(sorted(sorted(set(ids)), key=len))


def match_topics(ids: Sequence[str], reference: Sequence[str]) -> list[int]:
    """For each id, the position of the same topic in `reference`, or -1.

    `051`, `MB051`, `51.0` and `51` are one topic, provided that each side has only one id with
    that number. Two different prefixes never match.
    """
    position = _positions(reference := tuple(reference))
    found = [position.get(topic, -1) for topic in ids]
    if -1 not in found:
        return found
    theirs = _by_number(reference)
    for number, (mine, *rivals) in _by_number(tuple(ids)).items():
        if rivals or len(theirs.get(number, ())) != 1:
            continue
        (my_index, my_prefix), (index, prefix) = mine, theirs[number][0]
        if my_prefix == prefix or not (my_prefix and prefix):
            found[my_index] = index
    return found


def unmatched_topics(ids: Sequence[str], reference: Sequence[str]) -> list[str]:
    return [topic for topic, at in zip(ids, match_topics(ids, reference), strict=True) if at < 0]


def spelt_twice(ids: tuple[str, ...]) -> list[tuple[str, str]]:
    """Ids of one file that differ only as `1`, `01` and `1.0` do."""
    twins = (group for group in _by_number(ids).values() if len(group) > 1)
    return [(ids[a], ids[b]) for (a, prefix), (b, other), *_ in twins if prefix == other]


def merged_topics(lists: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Every topic of several files once, spelt as in the first file that has it."""
    known: list[str] = []
    for ids in dict.fromkeys(map(tuple, lists)):
        known += unmatched_topics(ids, known)
    return sorted_topics(known)


# Cached, as each run of a track and each topic of a ledger is matched with the same list.
@lru_cache(maxsize=4)
def _positions(ids: tuple[str, ...]) -> dict[str, int]:
    return {topic: index for index, topic in enumerate(ids)}


@lru_cache(maxsize=4)
def _by_number(ids: tuple[str, ...]) -> dict[str, list[tuple[int, str]]]:
    groups = defaultdict(list)
    for index, topic in enumerate(ids):
        if match := _NUMBERED.fullmatch(topic):
            groups[match[2].lstrip("0")].append((index, match[1].lower()))
    return groups
