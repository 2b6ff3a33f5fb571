"""Which judged pairs are owed another judgment, and which an adjudication."""

from collections.abc import Iterator, Mapping

import numpy as np

from campaign.core.arrays import Ints
from campaign.judging.worklog import Answer


class Overlap:
    """It follows people's answers to each candidate, against the number that the panel wants."""

    def __init__(self, wanted: Ints, topics: int) -> None:
        self._wanted = wanted
        self.owed = np.zeros(topics, np.int64)
        """(topics,): the further judgments that judged pairs still need."""
        self.judges: dict[int, frozenset[str]] = {}
        """Who has judged each candidate that needs more."""
        self.disputes: dict[int, None] = {}
        # By topic and then by judges, so that a search skips all of a person's own pairs at once.
        self._waiting: list[dict[frozenset[str], dict[int, None]]] = [{} for _ in range(topics)]

    def update(self, topic: int, candidate: int, answers: Mapping[str, Answer]) -> None:
        waiting = self._waiting[topic]
        if candidate in self.judges:
            self.owed[topic] -= self.lacking(candidate)
            del waiting[judges := self.judges.pop(candidate)][candidate]
            if not waiting[judges]:
                del waiting[judges]
        records = [answer.record for answer in answers.values()]
        unadjudicated = all(record.kind == "opinion" for record in records)
        short = unadjudicated and 0 < len(records) < self._wanted[candidate]
        if short:
            self.judges[candidate] = judges = frozenset(answers)
            waiting.setdefault(judges, {})[candidate] = None
            self.owed[topic] += self.lacking(candidate)
        if unadjudicated and not short and len({each.grade for each in records} - {None}) > 1:
            self.disputes[candidate] = None
        else:
            self.disputes.pop(candidate, None)

    def lacking(self, candidate: int) -> int:
        """How many more judgments a judged pair needs."""
        judges = self.judges.get(candidate)
        return int(self._wanted[candidate]) - len(judges) if judges else 0

    def open_to(self, name: str, topic: int) -> Iterator[int]:
        """The candidates that need a judgment, and have none from this person."""
        for judges, candidates in self._waiting[topic].items():
            if name not in judges:
                yield from candidates
