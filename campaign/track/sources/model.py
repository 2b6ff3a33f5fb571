"""A model's labels, standing in until a person has given a grade."""

from dataclasses import dataclass
from typing import Self, override

import numpy as np

from campaign.config.models import Track
from campaign.core.arrays import Mask
from campaign.judging.assessed import Assessed
from campaign.track.corpus import Corpus
from campaign.track.read_log import ReadLog
from campaign.track.sources.recorded import Recorded
from campaign.track.spec import TrackSpec
from campaign.track.staffing import Staff


@dataclass(frozen=True, eq=False)
class ModelStandIn(Recorded):
    """The labels are used as recorded judgments are, and cost only their tokens."""

    awaits_people: bool = False
    """People are set to judge the pool, so their topics, ids and depth are the track's."""

    @property
    @override
    def open_ended(self) -> bool:
        return self.awaits_people

    @override
    def matched_to(self, corpus: Corpus, spec: TrackSpec, log: ReadLog) -> Self:
        return self if self.awaits_people else super().matched_to(corpus, spec, log)

    @override
    def staffed(self, staff: Staff, track: Track) -> Staff:
        return staff.as_model(track.judging.cost)

    @override
    def answered(self, final: Assessed) -> Mask:
        return np.zeros_like(final.paid)
