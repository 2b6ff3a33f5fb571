"""Who can do the judging that is left, and the day on which they finish."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.judging.cost import Tariff
from campaign.ledger.live import LiveTrack

_MOST_DAYS = 100_000


@dataclass(frozen=True)
class WorkLeft:
    """In judgments. Work that several people may do is shared so that they end together."""

    by_name: dict[str, int]
    unnamed: list[int]
    """The shares of people who are needed, or whom `cost.team` counts, and have yet to start."""

    @property
    def team(self) -> int:
        return len(self.by_name) + len(self.unnamed)

    @property
    def longest(self) -> int:
        return max([*self.by_name.values(), *self.unnamed], default=0)


def work_left(track: LiveTrack, on_sheets: Mapping[str, int]) -> WorkLeft:
    """The shares add up to the dispatcher's `to_do`."""
    dispatcher, queue, names = track.dispatcher, track.dispatcher.queue, _judges(track, on_sheets)
    size, position = _team_size(track, len(names)), {name: at for at, name in enumerate(names)}
    turns = dispatcher.remaining.turns(dispatcher.expenses.pace)
    topic, repeated = queue.topic[turns], queue.due[turns] > 1

    # A topic that the config gives to someone gets its first opinions from them alone.
    panel, claimed = dispatcher.rules.panel, dispatcher.rules.claimed
    owner = np.array([position.get(each.name, 0) for each in panel.assessors])[panel.owner]
    tied = claimed[topic]
    load = np.bincount(owner[topic[tied]], minlength=size).astype(np.float64)
    unlimited = np.full(size, math.inf)
    free = np.where(np.isin(np.arange(size), owner[claimed]), 0, unlimited)

    # Each person gives a pair at most one opinion.
    spoken = np.bincount(owner[topic[tied & repeated]], minlength=size).astype(np.float64)
    waiting = dispatcher.remaining.second_judgments()
    answers = (track.worklog.answers[dispatcher.keys[at]] for at in waiting)
    for name, count in Counter(name for given in answers for name in given).items():
        if name in position:
            spoken[position[name]] += count
    room = np.count_nonzero(repeated) + len(waiting) - spoken

    opened = _levelled(load, int((~tied).sum()), free)
    if opened.any():
        room -= opened / opened.sum() * np.count_nonzero(~tied & repeated)
    total = int(dispatcher.remaining.to_do().sum())
    load += opened
    load += _levelled(load, total - len(turns), np.maximum(room, 0))
    load += _levelled(load, total - load.sum(), unlimited)  # what the limits above left over
    held = np.array([on_sheets.get(name, 0) for name in names] + [0] * (size - len(names)))
    shares = _whole(_keeping(load, held)).tolist()
    return WorkLeft(dict(zip(names, shares, strict=False)), shares[len(names) :])


def finish_date(hours: float, tariff: Tariff, today: date) -> date:
    """Of one person who works full days from today. The working week starts on Monday."""
    days = min(max(math.ceil(round(hours / tariff.hours_per_day, 9)), 1), _MOST_DAYS)
    week = tariff.days_per_week
    weeks, weekday = divmod(min(today.weekday(), week) + days - 1, week)
    return today + timedelta(7 * weeks + weekday - today.weekday())


def _judges(track: LiveTrack, on_sheets: Mapping[str, int]) -> list[str]:
    """Those whom the config lists, or else those with an answer or a sheet. No adjudicator."""
    names = [each.name for each in track.settings.assessors]
    if track.settings.open_panel:
        names = [name for name, trail in track.worklog.trails.items() if trail] + list(on_sheets)
    return [name for name in dict.fromkeys(names) if not track.dispatcher.adjudicates(name)]


def _team_size(track: LiveTrack, known: int) -> int:
    settings = track.settings
    if not settings.open_panel:
        return known
    needed = settings.panel.judges if settings.panel.overlap else 1
    return max(known, needed, settings.cost.team or 1)


def _levelled(load: Floats, work: float, room: Floats) -> Floats:
    """Each person's part of `work`, at most their `room`. Those with the least load come first."""
    low, high = 0.0, float(load.max()) + max(work, 0)
    for _ in range(60):
        level = (low + high) / 2
        if np.clip(level - load, 0, room).sum() > work:
            high = level
        else:
            low = level
    parts: Floats = np.clip(low - load, 0, room)
    return parts


def _keeping(load: Floats, held: Ints) -> Floats:
    """The same total, in which each person has at least the pairs on their sheets."""
    total = float(load.sum())
    least: Floats = held.astype(np.float64) * min(total / max(int(held.sum()), 1), 1)
    return least + _levelled(least, total - least.sum(), np.maximum(load - least, 0))


def _whole(shares: Floats) -> Ints:
    """Rounded so that their sum stays as it is."""
    whole = np.floor(np.round(shares, 6)).astype(np.int64)
    whole[np.argsort(whole - shares, kind="stable")[: round(shares.sum()) - whole.sum()]] += 1
    return whole
