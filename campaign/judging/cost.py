"""The price of judging."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    judgments: int
    hours: float
    days: float
    """Working days of one person."""
    money: float | None


@dataclass(frozen=True)
class Tariff:
    seconds_per_judgment: float = 30
    hourly_rate: float | None = None
    hours_per_day: float = 7

    def price(self, judgments: int) -> Cost:
        hours = judgments * self.seconds_per_judgment / 3600
        money = None if self.hourly_rate is None else hours * self.hourly_rate
        return Cost(judgments, hours, hours / self.hours_per_day, money)
