"""Holding what is spent to a budget, in a simulation or among people."""

import numpy as np

from campaign.core.arrays import Ints, Mask
from campaign.core.problems import refusal
from campaign.judging.cost import Meter
from campaign.judging.limits import Budget
from campaign.judging.usage import Usage


class Spending:
    """What has been spent, in one account for each topic or one for the track, and its limits."""

    def __init__(self, budget: Budget | None, meter: Meter, topics: int) -> None:
        self.limited = budget is not None
        self.by_topic = budget is not None and budget.per == "topic"
        scale = topics if budget and budget.per == "average_topic" else 1
        limits = budget.limits if budget else {}
        self._limits = {unit: most * scale for unit, most in limits.items()}
        self._meter, self._overhead = meter, 1 / topics if self.by_topic else 1
        self._spent = Usage.zeros(topics if self.by_topic else 1)
        if not self.within(self._spent).all():
            cause = "topic development and training alone cost more than the budget"
            raise refusal("budget", cause, "Raise `pool.budget`.")

    def pay(self, topic: Ints, usage: Usage) -> Mask:
        """Which pairs can be paid for, in order."""
        if self.by_topic:
            self._spent[topic] += usage
            return self.within(self._spent[topic])
        running = self._spent + usage.cumsum()
        self._spent = running[-1:]
        return self.within(running)

    def charged(self, spent: Usage, topic: Ints) -> Usage:
        """Of what was `spent` on each topic, the part that shares a limit with each `topic`."""
        return spent[topic] if self.by_topic else spent.sum()[None]

    def within(self, usage: Usage) -> Mask:
        within = np.ones(len(usage), np.bool_)
        for unit, most in self._limits.items():
            within &= self._meter.amount(unit, usage, self._overhead) <= most
        return within
