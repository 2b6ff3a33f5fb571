"""The price of judging."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from campaign.core.arrays import Floats, Ints, Keys, Mask
from campaign.core.judge import Judgments
from campaign.core.qrels import UNJUDGED
from campaign.core.randomness import uniform
from campaign.core.settings import Amount, Count, Positive, Settings

Unit = Literal["judgments", "hours", "money"]

USAGE_ROWS = 5
JUDGMENTS, SECONDS, TOKENS, SQUARED_SECONDS, EXTRA_PAY = range(USAGE_ROWS)
"""The rows of a *usage* array.

The squared expected times are for the interval. The extra pay is what assessors with rates of their
own get above the track's tariff, or below it.
"""
ANYONE = -1
"""In place of an assessor who is not known yet."""

_NORMAL_95 = 1.96


class Rates(Settings):
    """One assessor's pay, in place of the track's."""

    hourly_rate: Amount = 0
    per_judgment: Amount = 0


class Tariff(Settings):
    seconds_per_judgment: Positive = 30
    seconds_per_word: Amount = 0
    time_spread: Annotated[float, Field(ge=0, le=3)] = 0
    adjudication_seconds: Positive | None = None
    topic_hours: Amount = 0
    training_hours: Amount = 0

    hourly_rate: Amount | None = None
    per_judgment: Amount | None = None
    per_million_tokens: Amount | None = None
    tokens_per_judgment: Amount = 0
    tokens_per_word: Amount = 0
    platform_fee: Annotated[float, Field(ge=0, le=1)] = 0
    currency: Annotated[str, Field(max_length=10)] | None = None

    hours_per_day: Annotated[float, Field(ge=0.01, le=24)] = 7
    days_per_week: Annotated[int, Field(ge=1, le=7)] = 5
    team: Count | None = None

    @property
    def has_prices(self) -> bool:
        return (self.hourly_rate, self.per_judgment, self.per_million_tokens) != (None,) * 3

    @property
    def needs_words(self) -> bool:
        return bool(self.seconds_per_word or self.tokens_per_word)


@dataclass(frozen=True)
class Cost:
    judgments: int
    hours: float
    days: float
    """Working days of one person."""
    calendar_days: int
    """For the team, starting on the first day of a week."""
    money: float | None
    hours_interval: tuple[float, float]
    money_interval: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Meter:
    """A tariff applied to one track."""

    tariff: Tariff
    topics: int = 1
    assessors: int = 1
    words: Floats | None = None
    """(pairs,): each document's length."""
    timed: int | None = None
    """How many recorded times the mean time was fitted to."""
    rates: Sequence[Rates | None] = ()
    """Of the assessors whom the config lists, in order. None is the tariff."""
    shares: Sequence[float] = ()
    """How much of the work each of them is expected to do, which prices that of `ANYONE`."""

    def expected_seconds(self, pairs: Ints, adjudication: Mask | bool = False) -> Floats:
        base = self.tariff.seconds_per_judgment
        fixed = np.where(adjudication, self.tariff.adjudication_seconds or base, base)
        return fixed + self.tariff.seconds_per_word * self._words(pairs)

    def drawn_seconds(
        self, pairs: Ints, adjudication: bool, keys: Keys, *purpose: str | int
    ) -> Floats:
        """Log-normal about the expected time, which stays the mean."""
        seconds = self.expected_seconds(pairs, adjudication)
        if spread := self.tariff.time_spread:
            size, angle = (uniform(keys, part, *purpose) for part in ("time", "time angle"))
            normal = np.sqrt(-2 * np.log(size)) * np.cos(2 * np.pi * angle)
            seconds *= np.exp(spread * normal - spread**2 / 2)
        return seconds

    def as_expected(self, pairs: Ints) -> Judgments:
        """One judgment of each pair, in the expected time and with no grade yet."""
        anyone, ungraded = np.full(len(pairs), ANYONE), np.full(len(pairs), UNJUDGED)
        return Judgments(pairs, anyone, ungraded, self.expected_seconds(pairs), anyone > 0)

    def usage(self, judgments: Judgments) -> Floats:
        """(rows, judgments)."""
        tariff, pairs = self.tariff, judgments.pair
        tokens = tariff.tokens_per_judgment + tariff.tokens_per_word * self._words(pairs)
        expected, one = self.expected_seconds(pairs, judgments.adjudication), np.ones(len(pairs))
        extra = self.extra_pay(judgments.assessor, one, judgments.seconds)
        return np.array([one, judgments.seconds, tokens, expected**2, extra])

    def usual(self, pairs: Ints | None = None) -> Floats:
        """(rows,): of the mean judgment of these pairs, or of any."""
        if pairs is None:
            pairs = np.arange(1 if self.words is None else len(self.words))
        total: Floats = self.usage(self.as_expected(pairs)).sum(axis=1)
        return total / max(float(total[JUDGMENTS]), 1)

    @property
    def adjudication_extra_seconds(self) -> float:
        """How much longer than an opinion a ruling is expected to take."""
        usual = self.tariff.seconds_per_judgment
        return (self.tariff.adjudication_seconds or usual) - usual

    def usage_of(
        self,
        assessor: int,
        judgments: int,
        seconds: float,
        untimed: int,
        untimed_adjudications: int,
    ) -> Floats:
        """(rows,): of one person's work, in which an `untimed` judgment takes the usual time."""
        usage = self._usual * judgments
        usage[SECONDS] = seconds + self._usual[SECONDS] * untimed
        usage[SECONDS] += self.adjudication_extra_seconds * untimed_adjudications
        usage[EXTRA_PAY] = self.extra_pay(np.array(assessor), usage[JUDGMENTS], usage[SECONDS])
        return usage

    def extra_pay(self, assessor: Ints, judgments: Floats, seconds: Floats) -> Floats:
        if not any(self.rates):
            return np.zeros_like(seconds)
        hourly, each = self._extra_rates[:, np.minimum(assessor, len(self.rates))]
        extra: Floats = hourly * seconds / 3600 + each * judgments
        return extra

    @cached_property
    def _usual(self) -> Floats:
        return self.usual()

    @cached_property
    def _extra_rates(self) -> Floats:
        """(2, listed + 2): by the hour and by the judgment. Then anyone unlisted, and `ANYONE`."""
        base = [self.tariff.hourly_rate or 0, self.tariff.per_judgment or 0]
        own = [[each.hourly_rate, each.per_judgment] if each else base for each in self.rates]
        extra: Floats = (np.array([*own, base, np.average(own, 0, self.shares or None)]) - base).T
        return extra

    def amount(self, unit: Unit, usage: Floats, overhead: float = 1) -> Floats:
        """`overhead` is the share of topic development and training to count."""
        tariff = self.tariff
        fixed_hours = tariff.topic_hours * self.topics + tariff.training_hours * self.assessors
        seconds = usage[SECONDS] + 3600 * fixed_hours * overhead
        pay = (
            seconds * (tariff.hourly_rate or 0) / 3600
            + usage[JUDGMENTS] * (tariff.per_judgment or 0)
            + usage[TOKENS] * (tariff.per_million_tokens or 0) / 1e6
        )
        if any(self.rates):
            training = tariff.training_hours * self._extra_rates[0, :-2].sum()
            pay = pay + usage[EXTRA_PAY] + training * overhead
        # Rounded, so that 0.1 + 0.2 does not overrun a budget of 0.3.
        money = np.round(pay * (1 + tariff.platform_fee), 9)
        return np.asarray(
            {"judgments": usage[JUDGMENTS], "hours": seconds / 3600, "money": money}[unit]
        )

    def price(self, usage: Floats, overhead: float = 1) -> Cost:
        """The 95% interval spans other draws of the times, and the doubt in a fitted mean time."""
        tariff = self.tariff
        variance = usage[SQUARED_SECONDS] + (usage[SECONDS] ** 2 / self.timed if self.timed else 0)
        margin = _NORMAL_95 * math.sqrt(variance * math.expm1(tariff.time_spread**2))
        cases = np.tile(usage[:, None], 3)
        cases[SECONDS] += [0, -min(margin, usage[SECONDS]), margin]
        if any(self.rates):
            longer = cases[SECONDS] - usage[SECONDS]
            cases[EXTRA_PAY] += self.extra_pay(np.full(3, ANYONE), np.zeros(3), longer)
        hours, *hours_interval = self.amount("hours", cases, overhead).tolist()
        money, *money_interval = self.amount("money", cases, overhead).tolist()
        days = hours / tariff.hours_per_day
        shifts = math.ceil(round(days / (tariff.team or self.assessors), 9))
        weekends = max(shifts - 1, 0) // tariff.days_per_week
        return Cost(
            round(usage[JUDGMENTS]),
            hours,
            days,
            shifts + weekends * (7 - tariff.days_per_week),
            money if tariff.has_prices else None,
            tuple(hours_interval),
            tuple(money_interval) if tariff.has_prices else None,
        )

    def _words(self, pairs: Ints) -> Floats:
        return np.zeros(len(pairs)) if self.words is None else self.words[pairs]


def fit_times(seconds: Floats) -> tuple[float, float]:
    """The mean, and the spread of the log-normal that has the same mean and median.

    Real times have a longer tail than a log-normal, and it is the mean that a budget depends on.
    """
    mean = float(seconds.mean())
    return mean, math.sqrt(2 * math.log(max(mean / float(np.median(seconds)), 1)))
