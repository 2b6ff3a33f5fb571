"""Reading files once, so that a sweep's cells and a plan's seeds need none, wherever they run."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from campaign.config.loading import Config
from campaign.core.problems import Problem
from campaign.core.records import Record
from campaign.core.runs import RunSet
from campaign.core.workers import Workers
from campaign.formats.source import Source
from campaign.track.corpus import Corpus
from campaign.track.inputs import TrackReader
from campaign.track.staffing import read_staff

Memory = dict[Hashable, tuple[Any, list[Problem], dict[Path, str]]]
"""What each read gave, with its notices and the hashes of its files."""


@dataclass(eq=False)
class CachingReader(TrackReader):
    memory: Memory = field(default_factory=dict)

    def source(self, written: str, *keys: str | int) -> Source:
        return self._once(("file", written), lambda reader: reader.source(written, *keys))

    def corpus(self, workers: Workers, *, indexed: bool = True) -> Corpus:
        track = self.track
        key = "corpus", *track.corpus, track.numbering, indexed and bool(track.runs.baselines)
        return self._once(key, lambda reader: reader.corpus(workers, indexed=indexed))

    def ledger_records(self) -> tuple[Path, list[Record]]:
        return self._once(("ledger", self.track.judging.ledger), TrackReader.ledger_records)

    def answered_topics(self) -> tuple[str, ...]:
        return self._once(
            ("topics", self.track.runs.model_dump_json()), TrackReader.answered_topics
        )

    def submitted(
        self, topics: tuple[str, ...] | None, numeric_ids: bool, workers: Workers
    ) -> RunSet:
        settings = self.track.model_dump_json(include={"runs", "compat", "exclude_topics"})
        key = "runs", settings, topics, numeric_ids
        return self._once(key, lambda reader: reader.submitted(topics, numeric_ids, workers))

    def _once[Value](self, key: Hashable, read: Callable[[TrackReader], Value]) -> Value:
        if key not in self.memory:
            reader = TrackReader(self.config, self.index, hashes=dict(self.hashes))
            self.memory[key] = read(reader), reader.notices, reader.hashes
        value: Value
        value, notices, hashes = self.memory[key]
        self.notices += notices
        self.hashes |= hashes
        return value


def remember(configs: list[Config], workers: Workers) -> Memory:
    memory: Memory = {}
    seen = set()
    for config in configs:
        for index, track in enumerate(config.campaign.tracks):
            reads = track.model_dump_json(exclude={"pool", "measures", "studies"})
            if reads not in seen:
                seen.add(reads)
                reader = CachingReader(config, index, memory=memory)
                need_words = read_staff(reader).tariff.needs_words
                if track.runs.synthetic and not need_words:
                    reader.topics()
                else:
                    reader.read(workers, need_words=need_words)
    return memory
