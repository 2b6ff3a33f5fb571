"""One track of a config: its settings, and the files that they name."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from campaign.config.document import Location
from campaign.config.loading import Config
from campaign.config.models import Track
from campaign.core.problems import InputError, quoted
from campaign.formats.finding import find_files
from campaign.formats.source import Source, read_source
from campaign.track.read_log import ReadLog

ReadCache = dict[Hashable, tuple[Any, ReadLog]]
"""What each read gave. With it, a sweep's cells and a plan's seeds need no files of their own."""

LEDGER_SUFFIXES = ("", "-journal", "-wal", "-shm", ".leases", ".links")
"""Added to a ledger's path, they name it and its side files."""


@dataclass(frozen=True, eq=False)
class TrackSpec:
    """A track and its place in the config, from which it is loaded and its errors get a line."""

    config: Config
    index: int
    cache: ReadCache | None = None

    @classmethod
    def each(cls, config: Config, cache: ReadCache | None = None) -> list[Self]:
        return [cls(config, index, cache) for index in range(len(config.campaign.tracks))]

    @property
    def track(self) -> Track:
        return self.config.campaign.tracks[self.index]

    @property
    def ledger_path(self) -> Path:
        return self._path(self.track.judging.ledger or "")

    def location(self, *keys: str | int) -> Location:
        return ("tracks", self.index, *keys)

    def refusal(self, cause: str, remedy: str, *keys: str | int) -> InputError:
        return self.config.document.refusal(self.location(*keys), cause, remedy)

    def cached[Value](self, key: Hashable, read: Callable[[ReadLog], Value], log: ReadLog) -> Value:
        """`read(log)`. With a cache, it is called once for each `key`."""
        if self.cache is None:
            return read(log)
        if key not in self.cache:
            own = ReadLog()
            self.cache[key] = read(own), own
        value: Value
        value, own = self.cache[key]
        log.add(own)
        return value

    def read_file(self, written: str, log: ReadLog, *keys: str | int) -> Source:
        """The file that the setting at `keys` names."""

        def read(log: ReadLog) -> Source:
            path = self.config.existing(written, self.location(*keys))
            file = read_source(path, hashed=True)
            log.hashes[path] = file.sha256
            return file

        return self.cached(("file", written), read, log)

    def matching(self, patterns: list[str], *keys: str, besides: Iterable[Path] = ()) -> list[Path]:
        """The files that match, without `besides` and those that another setting names."""
        named = map(self._path, named_files(self.track))
        others = {os.path.realpath(path) for path in (self.config.file, *named, *besides)}
        if self.track.judging.ledger:
            others |= {os.path.realpath(self.ledger_path) + end for end in LEDGER_SUFFIXES}
        files = []
        for number, pattern in enumerate(patterns):
            if not (found := find_files(self.config.expand(pattern), self.config.folder)):
                remedy = "Paths are relative to the config file."
                raise self.refusal(f"no file matches {quoted(pattern)}", remedy, *keys, number)
            files += [path for path in found if os.path.realpath(path) not in others]
        return files

    def _path(self, written: str) -> Path:
        return self.config.folder / self.config.expand(written)


def named_files(track: Track) -> Iterator[str]:
    """The single files that a track reads, as written. Patterns and the ledger are left out."""
    judging = track.judging
    topics = track.topics and track.topics.strip()
    yield from filter(None, (topics, track.runs.table, judging.truth, judging.recorded))
    yield from judging.model_labels
    if judging.guidelines and "\n" not in judging.guidelines:
        yield judging.guidelines
    if judging.cost.times:
        yield judging.cost.times
    for assessor in judging.assessors:
        if assessor.fit:
            yield from (assessor.fit.reference, assessor.fit.labels)
