"""What the work in a ledger has cost, and whether the budget covers more."""

from itertools import islice

import numpy as np

from campaign.core.arrays import Ints
from campaign.judging.cost import ANYONE, Meter
from campaign.judging.spending import Spending
from campaign.judging.usage import Usage
from campaign.judging.worklog import Worklog


class Expenses:
    """A worklog as it stands, priced. `usual` is the pool's mean judgment at the tariff's time."""

    def __init__(self, worklog: Worklog, meter: Meter, spending: Spending, usual: Usage) -> None:
        self._worklog, self._meter, self.spending, self.usual = worklog, meter, spending, usual

    @property
    def pace(self) -> Usage:
        """The usual judgment, at the mean time of the answers that stand."""
        timed, usage = self._worklog.timed, self.usual.copy()
        if timed.judgments:
            usage.seconds = timed.seconds / timed.judgments
            usage.extra_pay = self._extra_pay(ANYONE, usage)
        return usage

    def spent(self) -> Usage:
        """(topics + 1,): what the records cost. The last is for topics that are gone."""
        log, meter = self._worklog, self._meter
        totals = np.array([[*vars(each).values()] for each in log.work])
        usage = meter.worked(self.usual[None], *totals.T)
        usage.extra_pay = 0
        for name, at in islice(log.names.items(), len(meter.rates)):
            for topic, work in log.work_of.get(name, {}).items() if meter.rates[at] else ():
                usage.extra_pay[topic] += meter.usage_of(at, *vars(work).values()).extra_pay
        return usage

    def committed(self, promised: Ints, each: Usage) -> Usage:
        """As `spent`, with each topic's `promised` judgments, which take `each`."""
        spent = self.spent()
        spent[:-1] += each[None] * promised
        return spent

    def affordable(self, topic: int, promised: Ints, more: int, name: str) -> bool:
        """Whether the budget covers the `promised` judgments, and `more` of which one is theirs."""
        if not self.spending.limited:
            return True
        before = self.spending.charged(self.committed(promised, self.usual), np.array([topic]))
        total = before + self.usual[None] * more
        theirs = self._extra_pay(self._worklog.names.get(name, ANYONE), self.usual)
        total.extra_pay += theirs - self.usual.extra_pay
        return bool(self.spending.within(total)[0])

    def _extra_pay(self, assessor: int, usage: Usage) -> float:
        return float(self._meter.extra_pay(np.array(assessor), usage.judgments, usage.seconds))
