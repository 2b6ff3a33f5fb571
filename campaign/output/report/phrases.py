"""Wording that the sentences and the tables share."""

from campaign.core.interval import Interval
from campaign.core.problems import counted
from campaign.render.blocks import decimal
from campaign.track.result import TrackResult


def reference(track: TrackResult) -> str:
    if track.source == "complete truth":
        return "the complete truth"
    if track.model and track.model.alone:
        return f"all {track.label_count:,} of the model's labels"
    kind = "recorded judgments" if track.source == "recorded" else "labels of the truth"
    return f"all {track.label_count:,} {kind}"


def money(track: TrackResult, amount: float) -> str:
    return f"{amount:,.2f} {track.settings.judging.cost.currency or ''}".rstrip()


def price(track: TrackResult, judgments: float, hours: float, amount: float | None) -> str:
    cost = "" if amount is None else f" at a cost of {money(track, amount)}"
    return f"{counted(round(judgments), 'judgment')} and {hours:,.1f} hours{cost}"


def with_interval(estimate: Interval, places: int = 3, sign: str = "") -> str:
    value, low, high = (
        decimal(number, places, sign) for number in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value} ({low} to {high})"
