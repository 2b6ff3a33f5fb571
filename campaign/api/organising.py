"""What the organiser can read of an open ledger, and what a correction would do."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from campaign.api.sessions import Session
from campaign.core.records import ORGANISER, Record
from campaign.core.topics import Topic
from campaign.judging import withdrawal
from campaign.judging.worklog import Key
from campaign.ledger import assessor_tables, status_report
from campaign.ledger.assignments import Withdrawn
from campaign.ledger.review import Review, Said
from campaign.ledger.review import Search as Search
from campaign.ledger.status import Status, status_of

STATUS_WORDING = {"words": status_report, "people": assessor_tables}
"""For templates: the sentences and tables of `judgments status`, so that both say the same."""
_PAGE_SIZE = 50


@dataclass(frozen=True)
class ReviewedPair:
    """A pair with all that was said of it."""

    topic: Topic
    id: str
    """The topic's id in the ledger."""
    docid: str
    said: list[Said]
    open: bool
    """Its assessors disagree, and nobody has adjudicated."""
    adjudication: Record | None


@dataclass(frozen=True)
class PairList:
    """One page of the pairs that a search finds."""

    pairs: list[ReviewedPair]
    total: int
    page: int
    last: int
    assessors: list[str]
    """Everyone that a search may name."""


@dataclass(frozen=True)
class PairInList:
    """A pair, and its place among those that a search finds."""

    pair: ReviewedPair
    key: Key
    seen: int
    """The number of the organiser's standing answer, or 0."""
    before: tuple[str, str] | None
    after: tuple[str, str] | None
    page: int


class Organiser:
    """Reads a session's ledger for the organiser. It changes nothing."""

    def __init__(self, session: Session) -> None:
        self._session, self._log = session, session.track.worklog

    def status(self) -> Status:
        with self._session.current() as track:
            return status_of(track)

    def topics_judged(self, name: str) -> list[Topic]:
        with self._session.current() as track:
            judged = {topic for topic, _ in self._log.trails.get(name, ())}
            return [track.topics[at] for at in sorted(judged)]

    def pairs(self, search: Search, page: int = 1) -> PairList:
        with self._session.current() as track:
            review = Review(track, search)
            last = max(math.ceil(len(review.found) / _PAGE_SIZE), 1)
            page = min(max(page, 1), last)
            keys = review.found[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
            pairs = [self._reviewed(review, key) for key in keys]
            return PairList(pairs, len(review.found), page, last, list(self._log.names))

    def pair(self, search: Search, topic: str, docid: str) -> PairInList | None:
        """None for a pair that is neither pooled nor judged."""
        with self._session.current() as track:
            if topic not in self._log.topics:
                return None
            key, review = (self._log.position(topic), docid), Review(track, search)
            pair, own = self._reviewed(review, key), self._log.answers.get(key, {}).get(ORGANISER)
            if not pair.said and key not in track.dispatcher.candidate:
                return None
            before, after = (k and (self._log.topics[k[0]], k[1]) for k in review.neighbours(key))
            page = review.found.index(key) // _PAGE_SIZE + 1 if key in review.found else 1
            return PairInList(pair, key, own.number if own else 0, before, after, page)

    def corrections(self) -> tuple[list[withdrawal.Batch], list[withdrawal.Batch]]:
        """The imports, and the withdrawals."""
        with self._session.current():
            imports = withdrawal.batches(self._log, "import")
            return imports, withdrawal.batches(self._log, "withdrawal")

    def would_withdraw(self, name: str, topics: Collection[str], since: str | None) -> Withdrawn:
        with self._session.current():
            marks = withdrawal.of_assessor(self._log, name, topics, since, "browser")
            return Withdrawn.of(marks, self._log)

    def would_withdraw_import(self, number: int) -> Withdrawn:
        with self._session.current():
            return Withdrawn.of(withdrawal.of_import(self._log, number, "browser"), self._log)

    def would_take_back(self, number: int) -> Withdrawn:
        with self._session.current():
            return Withdrawn.of(withdrawal.taking_back(self._log, number, "browser"), self._log)

    def _reviewed(self, review: Review, key: Key) -> ReviewedPair:
        adjudication = self._log.adjudication(key)
        return ReviewedPair(
            self._session.topic(key),
            self._log.topics[key[0]],
            key[1],
            review.said(key),
            review.is_open(key),
            adjudication.record if adjudication else None,
        )
