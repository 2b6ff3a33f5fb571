"""How far the judging in a ledger has come."""

from dataclasses import dataclass
from typing import Literal, Self

from campaign.judging.dispatch import Dispatcher


@dataclass(frozen=True)
class LedgerProgress:
    """Counts of the work done and to come. All but `model_labelled` are of people's work."""

    pool: int
    pool_judged: int
    """The pairs of the pool with an answer."""
    outside_pool: int
    judgments: int
    """Those that stand."""
    judgments_in_pool: int
    to_do: int
    """Judgments still to come, without adjudications. A stopping rule may leave fewer."""
    disputes: int
    model_labelled: int
    untimed: int
    team: int
    assessors: list[str]
    beyond_budget: int = 0
    """Further judgments that the pool wants, and that the budget will not pay for."""
    discarded: int = 0
    """Judgments that are paid for and do not count: withdrawn, or of topics that are gone."""
    stale: int = 0

    @classmethod
    def of(cls, dispatcher: Dispatcher, team: int | None = None) -> Self:
        log = dispatcher.worklog
        judged, to_do = (
            sum(map(len, dispatcher.queue.labels)),
            int(dispatcher.remaining.to_do().sum()),
        )
        return cls(
            len(dispatcher.keys),
            judged,
            len(log.answers) - judged,
            sum(log.judgments),
            sum(len(log.answers.get(key, ())) for key in dispatcher.keys),
            to_do,
            len(dispatcher.disputes),
            sum(map(len, log.model_labels.values())),
            sum(work.untimed for work in log.work),
            team or dispatcher.loop.meter.assessors,
            list(log.names),
            dispatcher.remaining.without_budget() - to_do,
            sum(work.judgments for work in log.work) - sum(log.judgments),
            sum(record.stale and record.kind != "undo" for record in log.records),
        )

    @property
    def state(self) -> Literal["judging", "stopped by the budget", "adjudicating", "complete"]:
        if self.to_do:
            return "judging"
        if self.beyond_budget:
            return "stopped by the budget"
        return "adjudicating" if self.disputes else "complete"

    @property
    def percent(self) -> int:
        """Of the judgments that will be made. Rounded down, so that 100 means that none is left."""
        return 100 * self.judgments_in_pool // max(self.judgments_in_pool + self.to_do, 1)
