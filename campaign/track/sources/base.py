"""What every source of judgments provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Self

from campaign.config.models import Track
from campaign.core.arrays import Ints, Mask
from campaign.core.qrels import Qrels
from campaign.core.runs import RunSet
from campaign.core.topics import Topic
from campaign.core.workers import Workers
from campaign.judging.assessed import Assessed
from campaign.judging.loop import Trace
from campaign.studies.context import SourceKind
from campaign.track.corpus import Corpus
from campaign.track.model_labels import Samples
from campaign.track.progress import LedgerProgress
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec
from campaign.track.staffing import Staff

if TYPE_CHECKING:
    from campaign.track.judging import TrackJudging


@dataclass(frozen=True, eq=False)
class JudgmentSource(ABC):
    """A source needs `read` and `trace`. The other defaults suit a finished list of grades."""

    labels: Qrels
    """The grades that are known before pooling. Their topics are the track's."""
    runs: RunSet | None = field(default=None, kw_only=True)
    """Those that come with the labels, in place of submitted runs."""

    is_truth: ClassVar[bool] = False
    """The labels are a truth, from which simulated assessors can judge more pairs at will."""

    @classmethod
    @abstractmethod
    def read(cls, spec: TrackSpec, topics: list[Topic], workers: Workers, log: ReadLog) -> Self:
        """If there is nothing to read, it raises an `InputError` of the kind `no-judgments`."""

    @abstractmethod
    def trace(self, judging: TrackJudging) -> Trace:
        """The table of judgments, with the qrels that they make and what they cost."""

    @property
    def kind(self) -> SourceKind:
        if not self.is_truth:
            return "recorded"
        return "complete truth" if self.labels.complete else "truth"

    @property
    def open_ended(self) -> bool:
        """Any pair can get a grade, so the labels do not limit the pool's depth."""
        return self.labels.complete

    def matched_to(self, corpus: Corpus, spec: TrackSpec, log: ReadLog) -> Self:
        """With its document ids checked against the corpus, if they could differ."""
        return self

    def model_samples(self) -> list[Samples]:
        """Any labels of a model that it holds beside the judgments."""
        return []

    def staffed(self, staff: Staff, track: Track) -> Staff:
        """Who does the work and at what price, given the `staff` of the config."""
        return staff

    def order(self, judging: TrackJudging) -> Ints | None:
        """For each judgment, a number that sorts them as they were made. None if unknown."""
        return None

    def answered(self, final: Assessed) -> Mask:
        """The pairs that a person has answered, which a model's labels must not fill."""
        return final.qrels.judged

    def known(self, judging: TrackJudging) -> Mask:
        """A run that retrieves none of these pairs probably has the wrong document ids."""
        labels = judging.labels
        return labels.grade > 0 if labels.complete else labels.pooled

    def progress(self, judging: TrackJudging) -> LedgerProgress | None:
        """How far the judging has come, if it can be unfinished."""
        return None

    def check_started(self, judging: TrackJudging, spec: TrackSpec) -> None:  # noqa: B027
        """Raise an `InputError` if there is nothing to score yet."""
