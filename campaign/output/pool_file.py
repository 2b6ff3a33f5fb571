"""The file that `pool -o` and `plan -o` write."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from campaign.core.arrays import offsets_of
from campaign.core.pairs import Pairs
from campaign.core.runs import Run, RunSet
from campaign.core.strings import Strings
from campaign.core.topics import match_topics
from campaign.output.inputs import Inputs
from campaign.output.output_file import OutputFile

_PAIR = re.compile(rb"(\S+) (\S+)\r?\n?")
_LONGEST_LINE = 1 << 16


class PoolFile(OutputFile):
    """An earlier file is this command's own if the runs retrieve every pair in it, at any depth.

    Its layout is checked at once, and its pairs as the runs are read.
    """

    def __init__(self, path: Path, inputs: Inputs, force: bool) -> None:
        self._earlier: Pairs | None = None
        super().__init__(path, inputs, force, self._read_pairs, "a pool of these runs")
        self._retrieved = np.zeros(len(self._earlier or ()), np.bool_)

    def see(self, run: Run) -> None:
        if self._earlier and not self._retrieved.all():
            topic = np.take(match_topics(run.topics, self._earlier.topics), run.topic)
            found = self._earlier.find(topic, run.docs, run.doc_keys)
            self._retrieved[found[found >= 0]] = True

    def check_pairs(self) -> None:
        """Once every run has been seen."""
        if not self._retrieved.all():
            raise self.not_own()

    def check_runs(self, runs: RunSet) -> None:
        for run in runs.runs:
            self.see(run)
        self.check_pairs()

    def _read_pairs(self, path: Path) -> bool:
        docs: dict[str, set[str]] = defaultdict(set)
        with path.open("rb") as file:
            while line := file.readline(_LONGEST_LINE):
                if not (pair := _PAIR.fullmatch(line)):
                    return False
                topic, doc = (part.decode(errors="replace") for part in pair.groups())
                docs[topic].add(doc)
        if docs:
            ids = Strings.of([doc for own in docs.values() for doc in sorted(own)])
            self._earlier = Pairs(tuple(docs), offsets_of([len(own) for own in docs.values()]), ids)
        return True
