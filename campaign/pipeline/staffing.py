"""A track's assessors and tariff, with whatever is fitted from files."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from campaign.config.judging import CostSettings
from campaign.core.problems import listing, quoted
from campaign.core.topics import match_topics, unmatched_topics
from campaign.formats.times import parse_times
from campaign.judging.assessors import Assessor, Panel
from campaign.judging.cost import fit_times
from campaign.pipeline.agreement import fitted_confusion
from campaign.pipeline.inputs import TrackReader


@dataclass(frozen=True, eq=False)
class Staff:
    assessors: list[Assessor]
    tariff: CostSettings
    timed: int | None
    """How many recorded times the tariff was fitted to."""


def read_staff(reader: TrackReader) -> Staff:
    cost, timed = reader.track.judging.cost, None
    if cost.needs_words and not (cost.words_per_document or reader.track.corpus):
        remedy = "Give the track a `corpus`, or set `words_per_document`."
        raise reader.refusal("the documents' lengths are unknown", remedy, "judging", "cost")
    if cost.times:
        seconds = parse_times(reader.source(cost.times, "judging", "cost", "times"))
        fitted = dict(zip(("seconds_per_judgment", "time_spread"), fit_times(seconds), strict=True))
        # What the config states outright stands.
        update = {key: value for key, value in fitted.items() if key not in cost.model_fields_set}
        cost, timed = cost.model_copy(update=update), len(seconds)
    return Staff(list(_assessors(reader)), cost, timed)


def seat_panel(reader: TrackReader, staff: Staff, topics: tuple[str, ...]) -> Panel:
    judging = reader.track.judging
    names, settings = [assessor.name for assessor in staff.assessors], judging.panel
    adjudicator = names.index(settings.adjudicator) if settings.adjudicator else None
    owner = np.full(len(topics), -1)
    for at, assessor in enumerate(judging.assessors):
        wanted = unmatched_topics(assessor.topics, reader.track.exclude_topics)
        own, where = match_topics(wanted, topics), ("judging", "assessors", at, "topics")
        if -1 in own:
            cause = f"the track has no topic {listing(unmatched_topics(wanted, topics))}"
            raise reader.refusal(cause, "Check the ids.", *where)
        if own and at == adjudicator:
            raise reader.refusal(
                "the adjudicator judges no topic first", "Remove `topics`.", *where
            )
        if taken := [topics[topic] for topic in own if owner[topic] >= 0]:
            cause = f"topic {quoted(taken[0])} already has an assessor"
            raise reader.refusal(cause, "For second opinions, set `panel.overlap`.", *where)
        owner[own] = at
    free = [
        at for at, each in enumerate(judging.assessors) if not each.topics and at != adjudicator
    ]
    if len(left := np.flatnonzero(owner < 0)) and not free:
        cause = f"nobody has topic {listing([topics[topic] for topic in left])}"
        raise reader.refusal(cause, "Add an assessor without `topics`.", "judging", "assessors")
    owner[left] = np.resize(free, len(left))
    return Panel(staff.assessors, owner, settings.overlap, settings.judges, adjudicator)


def _assessors(reader: TrackReader) -> Iterator[Assessor]:
    for at, settings in enumerate(reader.track.judging.assessors):
        parameters = settings.parameters
        if settings.fit:
            files = (
                reader.source(file, "judging", "assessors", at, "fit", key)
                for key, file in settings.fit
            )
            matrix, notices = fitted_confusion(*files)
            parameters = {"matrix": matrix.tolist()}
            reader.notices += notices
        yield Assessor(settings.name, settings.model, parameters)
