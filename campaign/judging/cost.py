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
from campaign.judging.usage import Usage

Unit = Literal["judgments", "hours", "money"]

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
    """Some judging, in time and in money."""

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

    def usage(self, judgments: Judgments) -> Usage:
        """(judgments,)."""
        tariff, pairs = self.tariff, judgments.pair
        tokens = tariff.tokens_per_judgment + tariff.tokens_per_word * self._words(pairs)
        expected, one = self.expected_seconds(pairs, judgments.adjudication), np.ones(len(pairs))
        extra = self.extra_pay(judgments.assessor, one, judgments.seconds)
        return Usage(np.array([one, judgments.seconds, tokens, expected**2, extra]))

    def usual(self, pairs: Ints | None = None) -> Usage:
        """Of the mean judgment of these pairs, or of any."""
        if pairs is None:
            pairs = np.arange(1 if self.words is None else len(self.words))
        total = self.usage(self.as_expected(pairs)).sum()
        return total / max(float(total.judgments), 1)

    def worked(
        self,
        usual: Usage,
        judgments: Floats | int,
        seconds: Floats | float,
        untimed: Floats | int,
        untimed_adjudications: Floats | int,
    ) -> Usage:
        """Of work that was done, in which an `untimed` judgment takes the `usual` time."""
        usage, base = usual * judgments, self.tariff.seconds_per_judgment
        longer = (self.tariff.adjudication_seconds or base) - base
        usage.seconds = seconds + usual.seconds * untimed + longer * untimed_adjudications
        return usage

    def usage_of(
        self,
        assessor: int,
        judgments: int,
        seconds: float,
        untimed: int,
        untimed_adjudications: int,
    ) -> Usage:
        """Of one person's work, at their own rates."""
        usage = self.worked(self._usual, judgments, seconds, untimed, untimed_adjudications)
        usage.extra_pay = self.extra_pay(np.array(assessor), usage.judgments, usage.seconds)
        return usage

    def extra_pay(self, assessor: Ints, judgments: Floats, seconds: Floats) -> Floats:
        if not any(self.rates):
            return np.zeros_like(seconds)
        hourly, each = self._extra_rates[:, np.minimum(assessor, len(self.rates))]
        extra: Floats = hourly * seconds / 3600 + each * judgments
        return extra

    @cached_property
    def _usual(self) -> Usage:
        return self.usual()

    @cached_property
    def _extra_rates(self) -> Floats:
        """(2, listed + 2): by the hour and by the judgment. Then anyone unlisted, and `ANYONE`."""
        base = [self.tariff.hourly_rate or 0, self.tariff.per_judgment or 0]
        own = [[each.hourly_rate, each.per_judgment] if each else base for each in self.rates]
        extra: Floats = (np.array([*own, base, np.average(own, 0, self.shares or None)]) - base).T
        return extra

    def amount(self, unit: Unit, usage: Usage, overhead: float = 1) -> Floats:
        """`overhead` is the share of topic development and training to count."""
        if unit == "judgments":
            return np.asarray(usage.judgments)
        tariff = self.tariff
        fixed_hours = tariff.topic_hours * self.topics + tariff.training_hours * self.assessors
        seconds = usage.seconds + 3600 * fixed_hours * overhead
        if unit == "hours":
            return np.asarray(seconds / 3600)
        pay = (
            seconds * (tariff.hourly_rate or 0) / 3600
            + usage.judgments * (tariff.per_judgment or 0)
            + usage.tokens * (tariff.per_million_tokens or 0) / 1e6
        )
        if any(self.rates):
            training = tariff.training_hours * self._extra_rates[0, :-2].sum()
            pay = pay + usage.extra_pay + training * overhead
        # Rounded, so that 0.1 + 0.2 does not overrun a budget of 0.3.
        return np.asarray(np.round(pay * (1 + tariff.platform_fee), 9))

    def price(self, usage: Usage, overhead: float = 1) -> Cost:
        """The 95% interval spans other draws of the times, and the doubt in a fitted mean time."""
        tariff = self.tariff
        variance = usage.squared_seconds + (usage.seconds**2 / self.timed if self.timed else 0)
        margin = _NORMAL_95 * math.sqrt(variance * math.expm1(tariff.time_spread**2))
        cases = usage[None] * np.ones(3)
        cases.seconds += np.array([0, -min(margin, float(usage.seconds)), margin])
        if any(self.rates):
            longer = cases.seconds - usage.seconds
            cases.extra_pay += self.extra_pay(np.full(3, ANYONE), np.zeros(3), longer)
        hours, *hours_interval = self.amount("hours", cases, overhead).tolist()
        money, *money_interval = self.amount("money", cases, overhead).tolist()
        days = hours / tariff.hours_per_day
        shifts = math.ceil(round(days / (tariff.team or self.assessors), 9))
        weekends = max(shifts - 1, 0) // tariff.days_per_week
        return Cost(
            round(float(usage.judgments)),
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
