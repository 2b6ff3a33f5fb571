"""What the studies of levels show, in plain sentences."""

from collections.abc import Iterator

from campaign.core.problems import listing
from campaign.output.report.phrases import price, reference, with_interval
from campaign.studies.findings import SAFE_TAU, Contest, SafeLevel
from campaign.track.result import TrackResult

# For each study: its setting, how far a safe level reaches, and a list of its levels.
_WORDS = {
    "depth": ("With shallower pools", "", "depths {}"),
    "reduction": ("With judgments removed at random", "down to {}% kept", "{}% kept"),
    "assessor_noise": ("With assessors' errors added", "up to an error rate of {}", "rates {}"),
    "groups": ("With fewer groups pooled", "down to {} pooled", "{} groups"),
}


def study_findings(track: TrackResult) -> Iterator[str]:
    found = track.findings
    if found.safe_levels:
        yield (
            f"Below, τ compares a ranking of the runs with their ranking under {reference(track)}. "
            "Intervals are 95%, from resampling topics."
        )
    for study in _WORDS:
        safe = [each for each in found.safe_levels if each.study == study]
        if study == "depth":
            yield from (_safe_depth(track, each) for each in safe)
        elif safe:
            yield _safe_levels(track, study, safe)
        yield from (_contest(contest) for contest in found.contests if contest.study == study)
    if noisy := track.studies.levels_of("assessor_noise", track.scores.measures[0]):
        chances = ", ".join(f"{each.winner_changes:.0%} at {each.level}" for each in noisy)
        yield f"The chance that errors change the winner on {noisy[0].measure} is {chances}."
    if found.strategies:
        yield _best_strategies(track)
    if track.discriminative_power and (asked := track.settings.studies.significance):
        powers = zip(track.scores.measures, track.discriminative_power, strict=True)
        shares = ", ".join(f"{power:.0%} on {measure}" for measure, power in powers)
        test = f"the {asked.test} test at α = {asked.alpha:g}"
        yield f"Of all pairs of runs, {test} tells apart {shares}."


def _safe_depth(track: TrackResult, safe: SafeLevel) -> str:
    level, name = safe.level, safe.measure
    if level is None:
        return f"{name}: a safe depth is not established; no covered depth ranks the runs."
    tau = f"τ {with_interval(level.tau_fullest)}"
    if safe.verdict == "not reached":
        return f"{name}: τ does not reach {SAFE_TAU}. At depth {level.level} it has {tau}."
    if safe.verdict == "not established":
        return (
            f"{name}: a safe depth is not established. Only the deepest level, depth "
            f"{level.level}, passes {SAFE_TAU}, with {tau}."
        )
    doubt = ""
    if safe.surely_from is None:
        doubt = f" That is not certain, as the intervals reach below {SAFE_TAU}."
    elif safe.surely_from != level.level:
        doubt = f" The whole interval clears {SAFE_TAU} from depth {safe.surely_from}."
    return (
        f"{name}: τ stays at {SAFE_TAU} or more from depth {level.level}, with {tau}, for "
        f"{price(track, level.judgments, level.hours, level.cost)}.{doubt}"
    )


def _safe_levels(track: TrackResult, study: str, measures: list[SafeLevel]) -> str:
    setting, reach, _ = _WORDS[study]
    if all(level.same_as_final for level in track.studies.levels if level.study == study):
        return f"{setting}, the qrels stay as they are at every level, so nothing is shown."

    def phrase(safe: SafeLevel) -> str:
        if safe.level is None:
            return f"{safe.measure} has no usable level"
        if safe.verdict == "not established":
            return f"{safe.measure} keeps τ at {SAFE_TAU} only at the fullest level tried"
        if safe.verdict == "not reached":
            return f"{safe.measure} does not keep τ at {SAFE_TAU}"
        tau, level = with_interval(safe.level.tau_fullest), reach.format(safe.level.level)
        return f"{safe.measure} keeps τ at {SAFE_TAU} {level}, with {tau}"

    return f"{setting}, {'; '.join(map(phrase, measures))}."


def _contest(contest: Contest) -> str:
    setting, _, levels = _WORDS[contest.study]
    verdict = "neither MAP nor bpref is clearly steadier"
    if contest.winner:
        verdict = f"{contest.winner} keeps its ranking better"
    return (
        f"{setting}, {verdict}: bpref's τ less MAP's averages "
        f"{with_interval(contest.lead, sign='+')} "
        f"over {levels.format(listing(contest.levels, 20))}."
    )


def _best_strategies(track: TrackResult) -> str:
    measure = track.scores.measures[0]
    rows = [row for row in track.findings.strategies if row.measure == measure]
    tried = [each for each in track.studies.levels_of("strategies", measure) if each.covered]
    if not tried:
        return "The labels do not cover the pool, so the strategies study supports no finding."
    phrases = []
    for tau in rows[0].budgets:
        reached = {row.strategy: budget for row in rows if (budget := row.budgets[tau])}
        if least := min(reached.values(), key=float, default=None):
            first = listing([name for name, budget in reached.items() if budget == least])
            phrases.append(f"{tau} from {least} judgments a topic, with {first}")
        else:
            phrases.append(f"{tau} at none of the partial budgets tried, up to {tried[-1].level}")
    return (
        f"Among the strategies, τ for {measure} against the final qrels holds {'; '.join(phrases)}."
    )
