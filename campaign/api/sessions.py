"""A ledger held open for an interface in which people judge: the terminal, or the browser."""

from collections.abc import Mapping
from dataclasses import dataclass

from campaign.config.judging import Judging
from campaign.core.records import ORGANISER as ORGANISER
from campaign.core.records import Origin, Record
from campaign.core.topics import Topic
from campaign.formats.sheets import MAX_SECONDS as MAX_SECONDS
from campaign.formats.sheets import read_grade
from campaign.judging.worklog import Answer as Answer
from campaign.judging.worklog import Key as Key
from campaign.ledger.assignments import Assignments
from campaign.ledger.documents.highlight import highlighted
from campaign.ledger.documents.readable import readable
from campaign.ledger.links import DeadLinkError as DeadLinkError
from campaign.ledger.links import Links as Links
from campaign.ledger.live import LiveTrack
from campaign.ledger.status import grades_of


@dataclass(frozen=True)
class Card:
    """What one person needs to judge a pair. It names no run and no rank."""

    topic: Topic
    docid: str
    own: Answer | None
    """Their standing answer."""
    grades: list[float | None] | None
    """What the assessors said. Only an adjudicator is told."""
    overruled_by: Record | None
    """Another adjudicator's later decision."""
    judged: int | None
    """The topic's pairs that are judged. None for an adjudicator."""
    left: int
    """The topic's pairs to go, or for an adjudicator the open disputes."""


class Session(Assignments):
    """Hands out work and takes in answers, with the topics and documents to show."""

    def __init__(
        self, track: LiveTrack, origin: Origin, texts: Mapping[str, str], campaign_name: str
    ) -> None:
        super().__init__(track, origin)
        self._texts, self.campaign_name = texts, campaign_name

    @property
    def settings(self) -> Judging:
        return self.track.settings

    @property
    def guidelines(self) -> str:
        return self.track.guidelines

    def topic(self, key: Key) -> Topic:
        return self.track.topics[key[0]]

    def grade(self, typed: str) -> int | None:
        """From a digit or a label. Raises ValueError, with a cause and a remedy as its `args`."""
        return read_grade(typed, self.settings.grades)

    def judged_by(self, name: str) -> int:
        with self.current() as track:
            return len(track.worklog.trails.get(name, ()))

    def own_answer(self, name: str, key: Key) -> Answer | None:
        with self.current() as track:
            return track.worklog.answers.get(key, {}).get(name)

    def card(self, name: str, key: Key) -> Card:
        with self.current() as track:
            dispatcher, later = track.dispatcher, track.worklog.adjudication_over(key, name)
            pair = self.topic(key), key[1], track.worklog.answers.get(key, {}).get(name)
            if dispatcher.adjudicates(name):
                grades = list(grades_of(track, key).values())
                return Card(*pair, grades, later, None, len(dispatcher.disputes))
            return Card(*pair, None, later, *dispatcher.topic_progress(key[0]))

    def original(self, docid: str) -> str | None:
        """The document as the corpus has it, if it does."""
        return self._texts.get(docid)

    def text(self, docid: str) -> str | None:
        """The document without its markup."""
        original = self.original(docid)
        return None if original is None else readable(original)

    def highlighted(self, text: str, key: Key) -> list[str]:
        """The text in stretches, of which every second is a word of the pair's topic."""
        return highlighted(text, self.topic(key))
