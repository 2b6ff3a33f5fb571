"""A track's assessors and tariff, with whatever is fitted from files."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaign.config.judging import CostSettings, Judging
from campaign.core.arrays import Floats
from campaign.evaluation.agreement import fitted_confusion
from campaign.formats.times import parse_times
from campaign.judging.assessors import Assessor, Panel
from campaign.judging.cost import Meter, fit_times
from campaign.track.inputs import TrackReader
from campaign.track.topic_owners import topic_owners


@dataclass(frozen=True, eq=False)
class Staff:
    assessors: list[Assessor]
    tariff: CostSettings
    timed: int | None
    """How many recorded times the tariff was fitted to."""
    judging: Judging

    def meter(self, topics: int, team: int, words: Floats | None) -> Meter:
        listed = self.judging.assessors
        # Topics that nobody lists are dealt evenly, and the adjudicator has none.
        free = [not each.topics and each.name != self.judging.panel.adjudicator for each in listed]
        dealt = max(topics - sum(len(each.topics) for each in listed), 0) / max(sum(free), 1)
        shares = [
            dealt if has else len(each.topics) for each, has in zip(listed, free, strict=True)
        ]
        rates = [each.cost for each in listed]
        return Meter(self.tariff, topics, team, words, self.timed, rates, shares)

    def as_model(self, cost: CostSettings) -> Staff:
        """A model takes no time, and costs only its tokens."""
        kept = {"per_million_tokens", "tokens_per_judgment", "tokens_per_word", "currency"}
        prices = cost.model_dump(include={*kept, "words_per_document"})
        tariff = CostSettings().model_copy(update={**prices, "seconds_per_judgment": 0})
        return Staff(self.assessors, tariff, None, Judging())


def read_staff(reader: TrackReader) -> Staff:
    cost, timed = reader.track.judging.people_cost, None
    if cost.needs_words and not (cost.words_per_document or reader.track.corpus):
        remedy = "Give the track a `corpus`, or set `words_per_document`."
        raise reader.refusal("the documents' lengths are unknown", remedy, "judging", "cost")
    if cost.times:
        seconds = parse_times(reader.source(cost.times, "judging", "cost", "times"))
        fitted = dict(zip(("seconds_per_judgment", "time_spread"), fit_times(seconds), strict=True))
        # What the config states outright stands.
        update = {key: value for key, value in fitted.items() if key not in cost.model_fields_set}
        cost, timed = cost.model_copy(update=update), len(seconds)
    return Staff(list(_assessors(reader)), cost, timed, reader.track.judging)


def seat_panel(reader: TrackReader, staff: Staff, topics: tuple[str, ...]) -> Panel:
    panel, owner = reader.track.judging.panel, topic_owners(reader.track, topics, reader.refusal)
    adjudicator = reader.track.judging.adjudicator_position
    return Panel(staff.assessors, owner, panel.overlap, panel.judges, adjudicator)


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
