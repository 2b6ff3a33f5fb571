"""The answers that a committee looks for first. The sentences below them give the evidence."""

from collections.abc import Iterator

from campaign.core.problems import counted
from campaign.render.blocks import Card, Cards
from campaign.studies.study import Part
from campaign.track.result import TrackResult


def headlines(track: TrackResult) -> Cards:
    def of_studies(*parts: Part) -> Iterator[Card]:
        return (card for found in track.findings_in(*parts) for card in found.cards())

    later = of_studies(Part.COMPARISONS, Part.BIAS)
    return Cards([_judging(track), *of_studies(Part.LEVELS), *_steadier(track), *later])


def _judging(track: TrackResult) -> Card:
    cost = track.effort.cost
    hours, judgments = f"{cost.hours:,.1f} hours", counted(cost.judgments, "judgment")
    if track.model and track.model.alone:
        return Card("Judged by", "A model alone", "No person has given a grade yet.")
    if cost.money is None:
        return Card("Judging", hours, judgments)
    return Card("Cost of judging", track.money(cost.money), f"{judgments}, {hours}")


def _steadier(track: TrackResult) -> Iterator[Card]:
    winners = {
        found.scale.headline: found.contest.winner
        for found in track.level_findings
        if found.scale.headline and found.contest
    }
    if not winners:
        return
    winner, *others = set(winners.values())
    answer = "It depends" if others else winner or "Neither clearly"
    detail = " ".join(f"Under {words}: {each or 'neither'}." for words, each in winners.items())
    yield Card("Steadier: MAP or bpref", answer, track.hedged(detail))
