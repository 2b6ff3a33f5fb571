"""How a track's numbers were made, for a reader who has only the report."""

from collections.abc import Iterator, Sequence

from campaign import __version__
from campaign.core.choices import Compat
from campaign.core.plugins import Plugin
from campaign.studies.reference import RESAMPLES
from campaign.track.result import TrackResult


def method(track: TrackResult, seed: int) -> Iterator[str]:
    settings, tariff = track.settings, track.settings.judging.cost
    by = "rank" if settings.runs.order == "rank" else "score"
    precision = ", held in 32 bits as trec_eval 9 does" if settings.compat is Compat.V9 else ""
    yield f"Runs are ordered by {by}{precision}; ties go to the later document id."
    yield (
        f"A document is relevant from grade {settings.relevance.threshold}. An unjudged one "
        "counts as non-relevant, except to bpref, condensed measures and estimators. Every run is "
        "scored on every judged topic, and scores 0 on one that it misses."
    )
    if any(notice.kind == "left-out-topics" for notice in track.notices):
        yield "statAP alone leaves out the topics with no relevant document or no random sample."
    if track.source != "recorded":
        assessors = ", ".join(
            f"{a.name} ({a.preset or a.model})" for a in settings.judging.assessors
        )
        yield f"The judgments are simulated from the truth, by: {assessors}."
    if not (tariff.times or tariff.seconds_per_word or settings.judging.ledger):
        yield (
            f"A judgment is taken to need {tariff.seconds_per_judgment:g} seconds, "
            f"and a working day to have {tariff.hours_per_day:g} hours."
        )
    yield from (study.method for study in settings.studies.values() if study.method)
    for found in track.findings.values():
        yield from found.caveats()
    yield (
        "τ is Kendall's τ-b between two rankings of the runs: 1 if they are the same, and 0.9 if "
        "one pair of runs in twenty is swapped. τ_AP weighs swaps near the top more. "
        f"Intervals give the spread of {RESAMPLES:,} resamplings of the topics."
    )
    yield from plugin_sentences(track.plugins)
    yield f"Made by campaign {__version__} with seed {seed}. manifest.json has every setting."


def plugin_sentences(plugins: Sequence[Plugin]) -> list[str]:
    return [f"The plugin {plugin} was loaded (SHA-256 {plugin.sha256})." for plugin in plugins]
