"""How far the judging in a ledger has come."""

from dataclasses import dataclass
from typing import Self

from campaign.judging.dispatch import Dispatcher


@dataclass(frozen=True)
class LedgerProgress:
    pool: int
    pool_judged: int
    """The pairs of the pool with an answer."""
    outside_pool: int
    judgments: int
    judgments_in_pool: int
    to_do: int
    """Judgments still to come, rulings aside. A stopping rule may leave fewer."""
    disputes: int
    model_labelled: int
    untimed: int
    team: int
    assessors: list[str]

    @classmethod
    def of(cls, dispatcher: Dispatcher, team: int | None = None) -> Self:
        log = dispatcher.worklog
        judged = sum(map(len, dispatcher.lineup.labels))
        answers = (answer for pair in log.answers.values() for answer in pair.values())
        return cls(
            len(dispatcher.keys),
            judged,
            len(log.answers) - judged,
            sum(log.judgments),
            sum(len(log.answers.get(key, ())) for key in dispatcher.keys),
            int(dispatcher.to_do().sum()),
            len(dispatcher.disputes),
            sum(answer.record.origin == "model" for answer in answers),
            sum(log.untimed),
            team or dispatcher.desk.meter.assessors,
            list(log.names),
        )

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means done."""
        return 100 * self.judgments_in_pool // max(self.judgments_in_pool + self.to_do, 1)
