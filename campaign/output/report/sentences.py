"""The findings of a track in plain sentences: first its judging, then its studies."""

from collections.abc import Iterator

from campaign.core.problems import counted, listing
from campaign.pooling.coverage import COVERED
from campaign.render.blocks import decimal
from campaign.scoring.correlation import runs_above
from campaign.studies.findings import DENSE, FEW_RUNS, FEW_TOPICS
from campaign.studies.study import Part
from campaign.track.model_labels import ModelUse
from campaign.track.progress_sentences import progress_sentences
from campaign.track.result import TrackResult

_BASIS = {
    "config": "",
    "default": ", the default",
    "coverage": f", chosen as the deepest that the labels cover to {COVERED:.0%}",
    "inferred": (
        f", chosen as the deepest that the labels cover to {COVERED:.0%}; "
        "the pooled runs were inferred from their judged shares"
    ),
    "uncovered": ", the default, as the labels cover no depth",
}

MODEL_ALONE = "No person has given a grade yet, so every score here rests on a model's labels."


def findings(track: TrackResult) -> list[str]:
    return [sentence for found in sections(track).values() for sentence in found]


def sections(track: TrackResult) -> dict[str, list[str]]:
    return {
        "The judging": list(_judging(track)),
        "With fewer judgments": list(_fewer_judgments(track)),
        "Pooling bias": [*_of_studies(track, Part.BIAS), *_unpooled_types(track)],
    }


def _of_studies(track: TrackResult, part: Part) -> Iterator[str]:
    for found in track.findings_in(part):
        said = found.sentences()
        yield from [said] if isinstance(said, str) else said
    for found in track.findings_in(part):
        yield from found.remarks()


def _fewer_judgments(track: TrackResult) -> Iterator[str]:
    if track.level_findings:
        yield (
            f"Below, τ compares a ranking of the runs with their ranking under {track.reference}. "
            "Intervals are 95%, from resampling topics."
        )
    yield from _of_studies(track, Part.LEVELS)
    yield from _of_studies(track, Part.COMPARISONS)


def _unpooled_types(track: TrackResult) -> Iterator[str]:
    """Only complete truth can show how a kind of run that was never pooled is misjudged."""
    if track.source != "complete truth":
        return
    pooled = {track.run_metadata[at].type for at in track.pool.contributors}
    seen, true = (
        runs_above(scores[0]) + 1 for scores in (track.scores.overall, track.fullest_scores)
    )
    for kind in sorted(
        {metadata.type for metadata in track.run_metadata if metadata.type} - pooled
    ):
        own = [metadata.type == kind for metadata in track.run_metadata]
        yield (
            f"No {kind} run is pooled. On {track.scores.measures[0]} they rank "
            f"{seen[own].mean():.1f} on average, and would rank {true[own].mean():.1f} under the "
            "complete truth."
        )


def _judging(track: TrackResult) -> Iterator[str]:
    alone = track.model is not None and track.model.alone
    if alone:
        yield MODEL_ALONE
    if track.progress:
        yield from progress_sentences(track.progress)
    yield from _pool(track)
    if not alone:
        yield _cost(track)
    if track.model:
        yield _model(track, track.model)
    yield from _labels(track)
    topics, runs = len(track.scores.topics), len(track.scores.runs)
    if track.thin:
        yield (
            f"With {counted(topics, 'topic')} and {counted(runs, 'run')}, the evidence is thin: "
            f"findings need at least {FEW_TOPICS} topics and {FEW_RUNS} runs."
        )


def _pool(track: TrackResult) -> Iterator[str]:
    pool, settings = track.pool, track.settings.pool
    runs = f"{len(pool.contributors)} of {counted(len(track.run_metadata), 'run')}"
    described = f"{runs} at depth {pool.depth}{_BASIS[pool.basis]}"
    if track.source == "recorded" and not track.progress:
        yield (
            f"The studies take the pool to be {described}. "
            f"It accounts for {track.pool_accounts_for:.0%} of the recorded pairs."
        )
    elif settings.is_whole:
        yield f"The pool is {described}."
    else:
        limits = [name for name in ("budget", "stop") if getattr(settings, name)]
        under = (
            " under its " + " and ".join(limits).replace("stop", "stopping rules") if limits else ""
        )
        chosen = track.effort.judged + track.effort.unjudged
        judges = "has so far judged" if track.progress and track.progress.to_do else "judges"
        yield (
            f"The candidates are {described}. The strategy {settings.strategy.label} {judges} "
            f"{chosen:,} of the {track.candidates:,}{under}."
        )


def _cost(track: TrackResult) -> str:
    cost, tariff = track.effort.cost, track.settings.judging.cost
    subject = "The recorded qrels took" if track.source == "recorded" else "Judging takes"
    listed = track.progress.team if track.progress else len(track.settings.judging.assessors)
    team = tariff.team or listed
    sentence = (
        f"{subject} {track.price(cost.judgments, cost.hours, cost.money)}: "
        f"{cost.days:,.1f} working days, or {counted(cost.calendar_days, 'calendar day')} "
        f"for {counted(team, 'assessor')}."
    )
    low, high = cost.hours_interval
    if low < high and not track.progress:  # a ledger's times are known
        sentence += f" As times vary, expect {low:,.1f} to {high:,.1f} hours"
        if cost.money_interval:
            sentence += f" and {' to '.join(track.money(end) for end in cost.money_interval)}"
        sentence += " (95%)."
    return sentence


def _model(track: TrackResult, model: ModelUse) -> str:
    cost = "" if model.cost is None else f", whose tokens cost {track.money(model.cost)}"
    given = f"A model gave {counted(model.labels, 'label')}{cost}."
    if model.alone:
        return f"{given} They are in qrels-filled.txt."
    return (
        f"{given} They are not in the scores, the spend or qrels.txt. qrels-filled.txt adds them "
        f"for the {counted(model.added, 'pair')} that no person judged."
    )


def _labels(track: TrackResult) -> Iterator[str]:
    effort = track.effort
    sentence = f"The qrels hold {counted(effort.relevant, 'relevant document')}"
    if track.source == "complete truth":
        sentence += f", and find {track.relevant_share:.0%} of all that are truly relevant"
    yield f"{sentence}."
    if effort.unjudged and track.progress:
        yield (
            f"The assessors could not judge {counted(effort.unjudged, 'pair')}. "
            "They are paid for, and stay pooled but unjudged."
        )
    elif effort.unjudged:
        yield (
            f"The truth has no label for {counted(effort.unjudged, 'pooled pair')}. "
            "They are paid for, and stay pooled but unjudged."
        )
    if not track.covered:
        yield f"The labels cover only {track.pool_labelled:.1%} of the pool."
    elif dense := [topic for topic, each in track.topic_effort.items() if each.density > DENSE]:
        yield (
            f"In {len(dense)} of {counted(len(track.topic_effort), 'topic')} over a third of the "
            f"judged documents are relevant, so many more are probably unfound: "
            f"{listing(dense, 10)}."
        )
    if (agreed := track.agreement).shared:
        kappa, binary, overlap = (
            decimal(agreed.mean(n), 2) for n in ("kappa", "binary_kappa", "overlap")
        )
        yield (
            f"On the {agreed.shared:,} pairs judged more than once, Cohen's κ is {kappa} on "
            f"grades and {binary} on relevance, Krippendorff's α is {decimal(agreed.alpha, 2)}, "
            f"and the assessors' relevant sets overlap by {overlap}."
        )
