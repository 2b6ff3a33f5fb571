"""Runs. They are sorted once, here, and pools and measures share that order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self

import numpy as np

from campaign.core.arrays import Floats, Ints, Keys, grouped, offsets_of, segment_index, spans
from campaign.core.choices import Compat, Invalid, Order
from campaign.core.pairs import regroup
from campaign.core.problems import quoted, refusal, suggestion
from campaign.core.strings import Strings
from campaign.core.tabular import Row, Tabular
from campaign.core.topics import match_topics, merged_topics

METADATA_COLUMNS: dict[str, tuple[str, type]] = {
    "run_group": ("group", str),
    "run_type": ("type", str),
    "run_pooled": ("pooled", bool),
    "run_priority": ("priority", int),
}
"""In a frame of runs: the field of RunMetadata that each further column holds, and its type."""


def ranking_order(topic: Ints, scores: Floats, docs: Strings) -> Ints:
    """By topic, then by score descending, then by document id descending."""
    order, ordered = np.arange(len(topic)), scores
    same_topic = topic[1:] == topic[:-1]
    if (topic[1:] < topic[:-1]).any():
        order = grouped(order, topic)
        same_topic, ordered = np.diff(topic[order]) == 0, scores[order]
    if (same_topic & (ordered[1:] > ordered[:-1])).any():
        order = grouped(np.argsort(-scores), topic)
        ordered = scores[order]
    ties_previous = np.append(False, same_topic & (ordered[1:] == ordered[:-1]))
    if ties_previous.any():
        tied = np.flatnonzero(ties_previous | np.roll(ties_previous, -1))
        rows, tie = order[tied], np.cumsum(~ties_previous[tied])
        order[tied] = rows[docs.take(rows).order_within(tie, descending=True)]
    return order


@dataclass(frozen=True)
class RunMetadata:
    """What a campaign knows of a run besides its rankings."""

    name: str
    group: str | None = None
    type: str | None = None
    pooled: bool | None = None
    """None when nobody has said."""
    priority: int | None = None
    """1 is pooled first."""

    @property
    def group_name(self) -> str:
        return self.group or self.name


@dataclass(frozen=True)
class Reading:
    """The settings that a program loaded some runs with."""

    invalid: Invalid = Invalid.FAIL
    order: Order = Order.SCORE
    compat: Compat | None = None


@dataclass(frozen=True, eq=False)
class Run:
    """One ranking a topic, laid end to end."""

    topics: tuple[str, ...]
    offsets: Ints
    docs: Strings
    scores: Floats
    known_keys: Keys | None = None

    @property
    def doc_keys(self) -> Keys:
        return self.docs.keys() if self.known_keys is None else self.known_keys

    def lean(self) -> Self:
        """For a run that is kept: its keys are a quarter of its size, and quick to make again."""
        return replace(self, known_keys=None)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def topic(self) -> Ints:
        return segment_index(self.offsets)

    def top(self, depth: int) -> Self:
        if self.lengths.max(initial=0) <= depth:
            return self
        counts = np.minimum(self.lengths, depth)
        return self._rows(self.topics, spans(self.offsets[:-1], counts), offsets_of(counts))

    def answered(self) -> Self:
        """Without the topics whose rankings are empty."""
        if (filled := self.lengths > 0).all():
            return self
        topics = tuple(compress(self.topics, filled.tolist()))
        return replace(self, topics=topics, offsets=offsets_of(self.lengths[filled]))

    def for_topics(self, topics: tuple[str, ...]) -> Self:
        """This run on exactly `topics`, with an empty ranking for each that it misses."""
        if topics == self.topics:
            return self
        return self._rows(topics, *regroup(self.offsets, match_topics(topics, self.topics)))

    def _rows(self, topics: tuple[str, ...], rows: Ints, offsets: Ints) -> Self:
        return replace(
            self,
            topics=topics,
            offsets=offsets,
            docs=self.docs.take(rows),
            scores=self.scores[rows],
            known_keys=None if self.known_keys is None else self.known_keys[rows],
        )


@dataclass(frozen=True, eq=False)
class RunSet(Tabular):
    """The runs of a track, all on the same topics."""

    topics: tuple[str, ...]
    run_metadata: tuple[RunMetadata, ...]
    runs: tuple[Run, ...]
    reading: Reading = field(default_factory=Reading)

    def __len__(self) -> int:
        return len(self.runs)

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        """With ir_measures' columns after the run's name, and then what a run table said."""
        known = {
            column: values
            for column, (name, _) in METADATA_COLUMNS.items()
            if set(values := [getattr(each, name) for each in self.run_metadata]) != {None}
        }
        rows = (
            (name, self.topics[topic], doc, score, *more)
            for name, run, *more in zip(self.names, self.runs, *known.values(), strict=True)
            for topic, doc, score in zip(
                run.topic.tolist(), run.docs.tolist(), run.scores.tolist(), strict=True
            )
        )
        return ("run", "query_id", "doc_id", "score", *known), rows

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(metadata.name for metadata in self.run_metadata)

    @property
    def longest(self) -> int:
        return max(int(run.lengths.max(initial=0)) for run in self.runs)

    @classmethod
    def of(cls, described: Sequence[tuple[RunMetadata, Run]]) -> Self:
        """On every topic that any of the runs has."""
        run_metadata, runs = zip(*described, strict=True)
        return cls((), run_metadata, runs).for_topics(merged_topics(run.topics for run in runs))

    def select(
        self,
        names: str | Iterable[str] | None = None,
        *,
        group: str | Iterable[str] | None = None,
        type: str | Iterable[str] | None = None,
        pooled: bool | None = None,
    ) -> Self:
        """The runs that meet every condition given, in their present order."""
        kept = set(range(len(self)))
        for what, wanted, values in (
            ("name", names, self.names),
            ("group", group, [each.group_name for each in self.run_metadata]),
            ("type", type, [each.type for each in self.run_metadata]),
        ):
            if wanted is not None:
                kept &= _positions(what, wanted, values)
        if pooled is not None:
            marks = [each.pooled is not False for each in self.run_metadata]
            kept &= {at for at, mark in enumerate(marks) if mark == pooled}
        if not kept:
            raise refusal("no-runs", "no run meets all the conditions", "Give fewer of them.")
        return self.take(sorted(kept))

    def with_pooled(self, names: str | Iterable[str] | RunSet) -> Self:
        """The same runs, of which only those named contribute to a pool."""
        names = names.names if isinstance(names, RunSet) else names
        if not (chosen := _positions("name", names, self.names)):
            raise refusal("no-runs", "no run would be pooled", "Name at least one.")
        marked = (replace(each, pooled=at in chosen) for at, each in enumerate(self.run_metadata))
        return replace(self, run_metadata=tuple(marked))

    def take(self, runs: Sequence[int]) -> Self:
        run_metadata = tuple(self.run_metadata[at] for at in runs)
        return replace(self, run_metadata=run_metadata, runs=tuple(self.runs[at] for at in runs))

    def for_topics(self, topics: tuple[str, ...]) -> Self:
        return replace(self, topics=topics, runs=tuple(r.for_topics(topics) for r in self.runs))


def _positions(what: str, wanted: str | Iterable[str], values: Sequence[str | None]) -> set[int]:
    """Of the runs whose name, group or type is wanted. A value that no run has is refused."""
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
    chosen = set(map(str, wanted if several else [wanted]))
    if what == "type":  # as in a run table, a type's case does not matter
        chosen = {each.casefold() for each in chosen}
        values = [value and value.casefold() for value in values]
    known = [value for value in values if value is not None]
    for unknown in sorted(chosen.difference(known)):
        remedy = suggestion(unknown, known) if known else "Give them one in a run table."
        raise refusal("unknown-run", f"no run has the {what} {quoted(unknown)}", remedy)
    return {at for at, value in enumerate(values) if value in chosen}
