"""The judgments that people will still make, as far as the budget reaches."""

from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Ints, Mask, offsets_of, position_in_segment, reduce_segments
from campaign.judging.expenses import Expenses
from campaign.judging.overlap import Overlap
from campaign.judging.queue import JudgingQueue
from campaign.judging.usage import Usage


@dataclass(frozen=True, eq=False)
class Remaining:
    """A forecast from a dispatcher's present state. It counts no adjudications."""

    queue: JudgingQueue
    overlap: Overlap
    expenses: Expenses
    going: Mask
    """(topics,): no stopping rule has ended it."""
    topic: Ints
    """(candidates,)."""

    def turns(self, pace: Usage | None = None) -> Ints:
        """Those that the budget reaches, at the tariff's time or at `pace`, unless topics stop."""
        queue, usual, spending = self.queue, self.expenses.usual, self.expenses.spending
        pace = usual if pace is None else pace
        turns = np.flatnonzero((queue.due > 0) & self.going[queue.topic])
        topic, due = queue.topic[turns], queue.due[turns].astype(np.int64)
        if spending.by_topic:
            order = np.argsort(topic, kind="stable")
            turns, topic, due = turns[order], topic[order], due[order]
            offsets = np.searchsorted(topic, np.arange(len(self.going) + 1))
            totals = reduce_segments(np.add, due, offsets, np.int64)
            running = np.cumsum(due) - (np.cumsum(totals) - totals)[topic]
        else:
            running = np.cumsum(due)
        before = spending.charged(self.expenses.committed(self.overlap.owed, pace), topic)
        # When its turn comes, a pair is priced at the tariff, and those before it at the pace.
        return turns[spending.within(before + pace[None] * (running - due) + usual[None] * due)]

    def to_do(self) -> Ints:
        """(topics,): the judgments that will still be made at the present pace."""
        turns, queue = self.turns(self.expenses.pace), self.queue
        firsts = np.bincount(queue.topic[turns], queue.due[turns], len(self.going))
        return np.asarray(firsts + self._owed_within_budget(), np.int64)

    def without_budget(self) -> int:
        """The judgments that would be made if there were no budget."""
        due = self.queue.due[self.going[self.queue.topic]]
        return int(due.sum(dtype=np.int64) + self.overlap.owed.sum())

    def second_judgments(self) -> list[int]:
        """The judged candidates that need more judgments, unless the budget pays for none."""
        paid = self._owed_within_budget()
        return sorted(at for at in self.overlap.judges if paid[self.topic[at]])

    def _owed_within_budget(self) -> Ints:
        """(topics,): the further judgments that can be paid for."""
        owed, expenses, spending = self.overlap.owed, self.expenses, self.expenses.spending
        if not spending.limited:
            return owed
        topic = np.repeat(np.arange(len(owed)), owed)
        earlier = (
            position_in_segment(offsets_of(owed)) if spending.by_topic else np.arange(len(topic))
        )
        before = spending.charged(expenses.spent(), topic)
        paid = spending.within(before + expenses.pace[None] * earlier + expenses.usual[None])
        return np.bincount(topic[paid], minlength=len(owed))
