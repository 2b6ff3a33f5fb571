"""A track's assessors and tariff, with whatever is fitted from files."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from campaign.config.judging import CostSettings, Fit, Judging
from campaign.core.arrays import Floats
from campaign.evaluation.agreement import fitted_confusion
from campaign.formats.times import parse_times
from campaign.judging.assessors import Assessor, Panel
from campaign.judging.cost import Meter, fit_times
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec
from campaign.track.topic_owners import topic_owners


@dataclass(frozen=True, eq=False)
class Staff:
    """Who judges a track, and at what price."""

    assessors: list[Assessor]
    tariff: CostSettings
    timed: int | None
    """How many recorded times the tariff was fitted to."""
    judging: Judging
    team: int
    """How many people share the work."""

    def meter(self, topics: int, words: Floats | None) -> Meter:
        listed = self.judging.assessors
        # Topics that nobody lists are dealt evenly, and the adjudicator has none.
        free = [not each.topics and each.name != self.judging.panel.adjudicator for each in listed]
        dealt = max(topics - sum(len(each.topics) for each in listed), 0) / max(sum(free), 1)
        shares = [
            dealt if has else len(each.topics) for each, has in zip(listed, free, strict=True)
        ]
        rates = [each.cost for each in listed]
        return Meter(self.tariff, topics, self.team, words, self.timed, rates, shares)

    def as_model(self, cost: CostSettings) -> Staff:
        """A model takes no time, and costs only its tokens."""
        kept = {"per_million_tokens", "tokens_per_judgment", "tokens_per_word", "currency"}
        prices = cost.model_dump(include={*kept, "words_per_document"})
        tariff = CostSettings().model_copy(update={**prices, "seconds_per_judgment": 0})
        return Staff(self.assessors, tariff, None, Judging(), self.team)


def read_staff(spec: TrackSpec, log: ReadLog) -> Staff:
    cost, timed = spec.track.judging.people_cost, None
    if cost.needs_words and not (cost.words_per_document or spec.track.corpus):
        remedy = "Give the track a `corpus`, or set `words_per_document`."
        raise spec.refusal("the documents' lengths are unknown", remedy, "judging", "cost")
    if cost.times:
        seconds = parse_times(spec.read_file(cost.times, log, "judging", "cost", "times"))
        fitted = dict(zip(("seconds_per_judgment", "time_spread"), fit_times(seconds), strict=True))
        # A value that the config gives is kept.
        update = {key: value for key, value in fitted.items() if key not in cost.model_fields_set}
        cost, timed = cost.model_copy(update=update), len(seconds)
    assessors = list(_assessors(spec, log))
    return Staff(assessors, cost, timed, spec.track.judging, len(assessors))


def seat_panel(spec: TrackSpec, staff: Staff, topics: tuple[str, ...]) -> Panel:
    panel, owner = spec.track.judging.panel, topic_owners(spec.track, topics, spec.refusal)
    adjudicator = spec.track.judging.adjudicator_position
    return Panel(staff.assessors, owner, panel.overlap, panel.judges, adjudicator)


def _assessors(spec: TrackSpec, log: ReadLog) -> Iterator[Assessor]:
    for at, settings in enumerate(spec.track.judging.assessors):
        parameters = settings.parameters
        if settings.fit:
            fit = partial(_fitted_matrix, spec, at, settings.fit)
            parameters = {"matrix": spec.cached(("fit", *settings.fit), fit, log).tolist()}
        yield Assessor(settings.name, settings.model, parameters)


def _fitted_matrix(spec: TrackSpec, assessor: int, fit: Fit, log: ReadLog) -> Floats:
    keys = "judging", "assessors", assessor, "fit"
    matrix, notices = fitted_confusion(
        *(spec.read_file(file, log, *keys, key) for key, file in fit)
    )
    log.notices += notices
    return matrix
