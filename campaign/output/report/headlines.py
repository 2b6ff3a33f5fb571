"""The answers that a committee looks for first. The sentences below them give the evidence."""

from collections.abc import Iterator

from campaign.core.problems import counted
from campaign.output.report.bias_sentences import reusability
from campaign.output.report.phrases import money, with_interval
from campaign.render.blocks import Cards
from campaign.studies.findings import FEW_RUNS, FEW_TOPICS, SAFE_TAU
from campaign.track.result import TrackResult

_NO_SAFE_DEPTH = {
    "not established": f"Only the deepest level tried keeps τ at {SAFE_TAU}.",
    "not reached": f"τ is below {SAFE_TAU} at the deepest level tried.",
    "no evidence": "The labels cover no depth that ranks the runs.",
}
_SETTINGS = {"depth": "shallow pools", "reduction": "random reduction"}


def headlines(track: TrackResult) -> Cards:
    return Cards(list(_cards(track)))


def _cards(track: TrackResult) -> Iterator[tuple[str, str, str]]:
    cost, found, scores = track.effort.cost, track.findings, track.scores
    hours, judgments = f"{cost.hours:,.1f} hours", counted(cost.judgments, "judgment")
    if track.model and track.model.alone:
        yield "Judged by", "A model alone", "No person has given a grade yet."
    elif cost.money is None:
        yield "Judging", hours, judgments
    else:
        yield "Cost of judging", money(track, cost.money), f"{judgments}, {hours}"
    thin = "Thin evidence. " * (len(scores.topics) < FEW_TOPICS or len(scores.runs) < FEW_RUNS)
    for safe in [each for each in found.safe_levels if each.study == "depth"][:1]:
        title = f"Cheapest safe depth for {safe.measure}"
        if safe.level and safe.verdict == "established":
            doubt = "" if safe.surely_from == safe.level.level else ": likely, not certain"
            yield (
                title,
                f"Depth {safe.level.level}",
                f"{thin}τ {with_interval(safe.level.tau_fullest)}{doubt}",
            )
        else:
            yield title, "Not established", thin + _NO_SAFE_DEPTH[safe.verdict]
    if contests := [each for each in found.contests if each.study in _SETTINGS]:
        winners = {each.winner for each in contests} - {None}
        verdicts = (
            f"Under {_SETTINGS[each.study]}: {each.winner or 'neither'}." for each in contests
        )
        mixed = len({each.winner for each in contests}) > 1
        answer = "It depends" if mixed else str(winners.pop()) if winners else "Neither clearly"
        yield "Steadier: MAP or bpref", answer, thin + " ".join(verdicts)
    if found.leave_out:
        answer, _ = reusability(track)
        effect = found.for_reusability
        detail = "The findings say why."
        if effect and answer != "No verdict":
            detail = f"{thin}A left-out group's MAP changes by {effect.share_of_score:+.1%}."
        yield "Reusable for new systems", answer, detail
