"""Where work is handed out and answers are taken in, for the browser and the terminal alike."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from campaign.core.problems import quoted, refusal
from campaign.core.records import Kind, Lease, Origin, Record, timestamp
from campaign.formats.ledger import Ledger
from campaign.judging import withdrawal
from campaign.judging.dispatch import Held, Idle
from campaign.judging.sheet_choice import pairs_for_sheet
from campaign.judging.standing import is_stale
from campaign.judging.worklog import Answer, Key, Worklog
from campaign.ledger.live import LiveTrack

Seen = int | str | None
"""The standing answer that a sender saw: its number, its token, or 0 for none.

None is for a caller that means whichever stands.
"""

# A document that is skipped sooner was not read, and needs no record.
_LEAST_SKIP_SECONDS = 1


class Receipt(NamedTuple):
    """The record that an answer became."""

    number: int
    stale: bool
    """The record is kept, but changed nothing, as the sender had not seen what stands."""


class Withdrawn(NamedTuple):
    """What a withdrawal did, or taking one back."""

    number: int
    """Of the withdrawal."""
    answers: int
    """How many stopped standing, or came to stand again."""
    source: str

    @classmethod
    def of(cls, marks: list[Record], log: Worklog) -> Withdrawn:
        return cls(marks[0].batch or 0, len(set(map(log.subject, marks))), marks[0].source)


class Assignments:
    """Safe across threads and processes. What it knows comes only from records already on disk."""

    def __init__(
        self, track: LiveTrack, origin: Origin, clock: Callable[[], float] = time.time
    ) -> None:
        self.track, self._origin, self._clock = track, origin, clock
        self._dispatcher, self._log = track.dispatcher, track.worklog
        self._ledger = Ledger(track.path, len(self._log.records))
        self._lock = threading.RLock()
        self._skipped: dict[str, set[int]] = defaultdict(set)

    @contextmanager
    def current(self) -> Iterator[LiveTrack]:
        """The track with every record so far, which stays as it is meanwhile."""
        with self._lock:
            self._dispatcher.follow(self._log.add(self._ledger.news()))
            yield self.track

    def hand(self, name: str, size: int = 1, first: Key | None = None) -> list[Key]:
        """The pairs to judge next, held for `name` until the lease runs out. Asking renews it.

        `first` is a pair that they have just come back to by an undo. Nobody else's hold bars it.
        """
        dispatcher = self._dispatcher
        with self._leases(name) as (held, own):
            skipped, again = self._skipped[name], dispatcher.candidate.get(first or (-1, ""))
            hand = [at for at in map(self._held, own) if at >= 0 and at not in skipped]
            latest = next(reversed(self._log.trails.get(name, {})), None)
            topic = dispatcher.keys[hand[-1]][0] if hand else latest and latest[0]
            hand = [at for at in hand if at != again and dispatcher.still_wants(name, at)]
            if again is not None and name not in self._log.answers.get(dispatcher.keys[again], ()):
                skipped.discard(again)
                hand.insert(0, again)
            size = size if dispatcher.looks_ahead else 1
            del hand[size:]
            while len(hand) < size:
                mine = [(name, at) for at in hand]
                if (
                    chosen := dispatcher.next_for(name, [*held, *mine], skipped, topic)
                ) is not None:
                    hand.append(chosen)
                    topic = dispatcher.keys[chosen][0]
                elif skipped and not hand:  # nothing else is left, so they come round again
                    skipped.clear()
                else:
                    break
            keys = [dispatcher.keys[at] for at in hand]
            own[:] = self._leased(name, keys, 60 * self.track.settings.lease_minutes)
            return keys

    def idle_reason(self, name: str) -> Idle:
        """Why nothing is handed to them."""
        with self.current():
            return self._dispatcher.idle_reason(name)

    def release(self, name: str) -> None:
        with self._leases(name) as (_, own):
            own.clear()

    def answer(
        self,
        name: str,
        key: Key,
        grade: int | None,
        seconds: float | None,
        note: str = "",
        token: str | None = None,
        seen: Seen = None,
    ) -> Receipt:
        """On disk when this returns. It needs no lease: work that comes late is still work."""
        if grade is not None and grade not in self.track.settings.grades:
            raise refusal("grade", f"{grade} is no grade of this track", "Reload the page.")
        kind: Kind = "ruling" if self._dispatcher.adjudicates(name) else "opinion"
        return self._add(name, key, kind, seconds, token, seen, grade, note)

    def undo(
        self, name: str, key: Key, seconds: float = 0, token: str | None = None, seen: Seen = None
    ) -> Receipt:
        """Takes back the answer `seen`. The one before it, if any, stands again."""
        return self._add(name, key, "undo", seconds, token, seen)

    def skip(self, name: str, key: Key, seconds: float = 0, token: str | None = None) -> None:
        with self._lock:
            if seconds >= _LEAST_SKIP_SECONDS:
                self._add(name, key, "skip", seconds, token, None)
            self._skipped[name].add(self._dispatcher.candidate.get(key, -1))

    def history(self, name: str, most: int) -> list[Answer]:
        """Their standing answers, the latest first."""
        with self.current():
            keys = islice(reversed(self._log.trails.get(name, {})), most)
            return [self._log.answers[key][name] for key in keys]

    def key(self, topic: str, docid: str, remedy: str = "Reload the page.") -> Key:
        """Of a pair that is pooled, or was once."""
        with self._lock:
            key = self._log.position(topic), docid
            if key in self._dispatcher.candidate or key in self._log.answers:
                return key
        cause = f"topic {quoted(topic)}, document {quoted(docid)} is not in the pool"
        raise refusal("pair", cause, remedy)

    def withdraw_answers(
        self, name: str, topics: Collection[str] = (), since: str | None = None
    ) -> Withdrawn:
        """`since` is a time as the records have it."""
        with self._turn():
            return self._mark(withdrawal.of_assessor(self._log, name, topics, since, self._origin))

    def withdraw_import(self, number: int) -> Withdrawn:
        with self._turn():
            return self._mark(withdrawal.of_import(self._log, number, self._origin))

    def take_back(self, number: int) -> Withdrawn:
        """Ends a withdrawal."""
        with self._turn():
            marks = withdrawal.taking_back(self._log, number, self._origin)
            return self._mark(marks)._replace(number=number)

    def hold_for_sheet(
        self, name: str, topics: Collection[int] = (), most: int | None = None
    ) -> tuple[list[Key], int]:
        """The pairs of their sheet, now held for them, and how many records the sheet has seen."""
        with self._leases(name) as (held, _):
            holds = self._holds()
            own = [self._held(each) for each in holds if each.assessor == name]
            chosen = pairs_for_sheet(self._dispatcher, name, held, own, topics)[:most]
            keys = [self._dispatcher.keys[at] for at in chosen]
            new = self._leased(name, keys, 86_400 * self.track.settings.sheet_days)
            self._ledger.keep_holds({each[:3]: each for each in [*holds, *new]}.values())
            return keys, len(self._log.records)

    def recall_sheets(self, name: str) -> int:
        """Returns the pairs of their sheets to the queue, and says how many those were."""
        with self._turn():
            holds = self._holds()
            self._ledger.keep_holds(kept := [each for each in holds if each.assessor != name])
            return len(holds) - len(kept)

    def close(self) -> None:
        with self._lock:
            self._ledger.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """With every record so far, and no other process writing."""
        with self._lock, self._ledger.turn(), self.current():
            yield

    def _add(
        self,
        name: str,
        key: Key,
        kind: Kind,
        seconds: float | None,
        token: str | None,
        seen: Seen,
        grade: int | None = None,
        note: str = "",
    ) -> Receipt:
        log, pair = self._log, (self._log.topics[key[0]], key[1])
        record = Record(
            *pair, name, grade, seconds and round(seconds, 3), timestamp(), kind, self._origin
        )
        with self._turn():
            account = log.account(record)
            by_token = {log.records[number - 1].token: number for number in account.numbers}
            if token and token in by_token:
                return Receipt(by_token[token], bool(log.records[by_token[token] - 1].stale))
            if seen is None:
                seen = account.standing
            number = by_token.get(seen, 0) if isinstance(seen, str) else seen
            record = record._replace(note=note, token=token, seen=number)
            stale = kind != "skip" and is_stale(record, account, log.records, dated=False)
            if not self._ledger.add([record._replace(stale=stale)]):
                raise refusal("token", "the answer's token is that of another", "Reload the page.")
            return Receipt(len(log.records) + 1, stale)

    def _mark(self, marks: list[Record]) -> Withdrawn:
        # A sheet's hold ends with its answer, and must not come back when that is withdrawn.
        self._ledger.keep_holds(self._holds())
        self._ledger.add(marks)
        return Withdrawn.of(marks, self._log)

    @contextmanager
    def _leases(self, name: str) -> Iterator[tuple[Held, list[Lease]]]:
        """What everyone else has in hand or on a sheet, and their own leases, to change."""
        with self._turn():
            live = [lease for lease in self._ledger.leases() if lease.expires > self._clock()]
            others = [lease for lease in live if lease.assessor != name]
            own = [lease for lease in live if lease.assessor == name]
            sheets = [hold for hold in self._holds() if hold.assessor != name]
            held = {(each.assessor, self._held(each)): None for each in others + sheets}
            yield [(who, at) for who, at in held if at >= 0], own
            self._ledger.keep_leases(others + own)

    def _holds(self) -> list[Lease]:
        return self.track.open_holds(self._ledger.holds(), self._clock())

    def _leased(self, name: str, keys: list[Key], seconds: float) -> list[Lease]:
        expires = self._clock() + seconds
        return [Lease(name, self._log.topics[topic], doc, expires) for topic, doc in keys]

    def _held(self, lease: Lease) -> int:
        return self.track.held_candidate(lease)
