"""What reading a track's files turned up, besides their contents."""

from dataclasses import dataclass, field
from pathlib import Path

from campaign.core.problems import Problem


@dataclass(eq=False)
class ReadLog:
    """Notices and file hashes, in order. Readers only add to it, so no result depends on it.

    The caller makes it, and so still has the notices of a step that ends in an error.
    """

    notices: list[Problem] = field(default_factory=list)
    hashes: dict[Path, str] = field(default_factory=dict)

    def add(self, other: ReadLog) -> None:
        self.notices += other.notices
        self.hashes |= other.hashes
