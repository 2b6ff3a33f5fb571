"""Finding judged pairs for the organiser to read, and all that was said of each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from campaign.core.records import ANSWERS, Record
from campaign.judging.standing import cancelled_records, withdrawals_in_force
from campaign.judging.worklog import Key, Worklog
from campaign.ledger.live import LiveTrack

Show = Literal["open", "settled", "both", "stale", "all"]
Fate = Literal["stands", "overruled", "stale", "withdrawn", "replaced", "undone"]


@dataclass(frozen=True)
class Search:
    """An empty field asks for nothing."""

    show: Show = "open"
    topic: str = ""
    assessor: str = ""
    document: str = ""
    """A part of its id."""
    note: str = ""
    grade: str = ""
    """A digit, or `none` for "cannot judge". With `assessor`, it is their own grade."""


@dataclass(frozen=True)
class Said:
    record: Record
    fate: Fate


class Review:
    """The ledger's answers by pair. Make and use it while the track stays as it is."""

    def __init__(self, track: LiveTrack, search: Search) -> None:
        self._track, self._log, self._search = track, track.worklog, search
        self._numbers: dict[Key, list[int]] = {}
        for (topic, doc, _, is_model), account in self._log.accounts.items():
            if topic >= 0 and not is_model:
                self._numbers.setdefault((topic, doc), []).extend(account.numbers)
        self.found = sorted(filter(self._matches, self._shown()), key=self._place)
        """By topic and document. One assessor's answers come with the latest first."""

    def neighbours(self, key: Key) -> tuple[Key | None, Key | None]:
        """The pairs before and after it, also once a ruling has taken it off the list."""
        before = bisect_left(self.found, self._place(key), key=self._place)
        after = bisect_right(self.found, self._place(key), key=self._place)
        return (
            self.found[before - 1] if before else None,
            self.found[after] if after < len(self.found) else None,
        )

    def is_open(self, key: Key) -> bool:
        dispatcher = self._track.dispatcher
        return dispatcher.candidate.get(key) in dispatcher.disputes

    def said(self, key: Key) -> list[Said]:
        """Every answer that a person gave to the pair, in order."""
        records, numbers = self._log.records, sorted(self._numbers.get(key, ()))
        withdrawn = {each.seen for each in withdrawals_in_force(numbers, records).values()}
        return [
            Said(records[n - 1], "withdrawn" if n in withdrawn else self._fate(key, n))
            for n in numbers
            if records[n - 1].kind in ANSWERS
        ]

    def _fate(self, key: Key, number: int) -> Fate:
        record = self._log.records[number - 1]
        account, adjudication = self._log.account(record), self._log.adjudication(key)
        if record.stale:
            return "stale"
        if number != account.standing:
            return "replaced" if number in account.answers else "undone"
        overruled = (
            record.kind == "ruling" and adjudication is not None and adjudication.number != number
        )
        return "overruled" if overruled else "stands"

    def _shown(self) -> Iterable[Key]:
        show, dispatcher, answers = self._search.show, self._track.dispatcher, self._log.answers
        if show == "all":
            return answers
        if show == "stale":
            return set(_stale_and_different(self._log, self._search.assessor))
        keys = []
        if show != "settled":
            keys += [dispatcher.keys[at] for at in dispatcher.disputes]
        if show != "open":
            keys += [key for key in answers if self._log.adjudication(key)]
        return keys

    def _matches(self, key: Key) -> bool:
        search = self._search
        if search.topic and self._log.topics[key[0]] != search.topic:
            return False
        if search.document.casefold() not in key[1].casefold():
            return False
        if search.note:
            notes = (self._log.records[number - 1].note for number in self._numbers[key])
            if not any(search.note.casefold() in note.casefold() for note in notes):
                return False
        if not (search.assessor or search.grade):
            return True
        if search.show == "stale":
            records = [each.record for each in self.said(key) if each.fate == "stale"]
        else:
            records = [each.record for each in self._log.answers[key].values()]
        return any(
            search.assessor in ("", record.assessor)
            and search.grade in ("", "none" if record.grade is None else f"{record.grade:g}")
            for record in records
        )

    def _place(self, key: Key) -> tuple[int, Key]:
        own = self._log.answers.get(key, {}).get(self._search.assessor)
        return -own.number if own and self._search.show == "all" else 0, key


def _stale_and_different(log: Worklog, assessor: str) -> Iterator[Key]:
    """Pairs with a stale answer whose grade is not that of its sender's standing one."""
    for number, record in enumerate(log.records, 1):
        if record.stale and record.kind in ANSWERS and assessor in ("", record.assessor):
            (topic, doc, _, is_model), account = log.subject(record), log.account(record)
            if topic < 0 or is_model or number in cancelled_records(account.numbers, log.records):
                continue
            if not account.standing or log.records[account.standing - 1].grade != record.grade:
                yield topic, doc
