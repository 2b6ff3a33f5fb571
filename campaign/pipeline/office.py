"""Where work is handed out and answers are taken in, for the browser and the terminal alike."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

from campaign.core.problems import quoted, refusal
from campaign.core.records import Kind, Lease, Origin, Record, timestamp
from campaign.formats.ledger import Ledger
from campaign.judging.worklog import Key
from campaign.pipeline.live import LiveTrack


class Office:
    """Safe across threads and processes. What it knows comes only from records already on disk."""

    def __init__(
        self, track: LiveTrack, origin: Origin, clock: Callable[[], float] = time.time
    ) -> None:
        self.track, self._origin, self._clock = track, origin, clock
        self._dispatcher, self._log = track.dispatcher, track.worklog
        self._ledger = Ledger(track.path, self._log.records)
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

        `first` is a pair that they have just taken their answer back from.
        """
        dispatcher = self._dispatcher
        with self._leases(name) as (others, own), self.current():
            held = [(lease.assessor, at) for lease in others if (at := self._held(lease)) >= 0]
            skipped, again = self._skipped[name], dispatcher.candidate.get(first or (-1, ""))
            hand = [self._held(lease) for lease in own]
            if again is not None and all(at != again for _, at in held):
                skipped.discard(again)
                hand = [again, *(at for at in hand if at != again)]
            size = size if dispatcher.looks_ahead else 1
            latest = next(reversed(self._log.trails.get(name, {})), None)
            topic = dispatcher.keys[hand[-1]][0] if hand and hand[-1] >= 0 else latest and latest[0]
            hand = [at for at in hand if at >= 0 and dispatcher.still_wants(name, at)]
            hand = [at for at in hand if at not in skipped][:size]
            while len(hand) < size:
                mine = [(name, at) for at in hand]
                if (at_next := dispatcher.next_for(name, held + mine, skipped, topic)) is not None:
                    hand.append(at_next)
                    topic = dispatcher.keys[at_next][0]
                elif skipped and not hand:  # nothing else is left, so they come round again
                    skipped.clear()
                else:
                    break
            keys = [dispatcher.keys[at] for at in hand]
            expires = self._clock() + 60 * self.track.settings.lease_minutes
            own[:] = [Lease(name, self._log.topics[at], doc, expires) for at, doc in keys]
            return keys

    def skip(self, name: str, key: Key) -> None:
        with self._lock:
            self._skipped[name].add(self._dispatcher.candidate.get(key, -1))

    def release(self, name: str) -> None:
        with self._leases(name) as (_, own):
            own.clear()

    def answer(
        self,
        name: str,
        key: Key,
        grade: int | None,
        seconds: float,
        note: str = "",
        token: str | None = None,
    ) -> None:
        """On disk when this returns. It needs no lease: work that comes late is still work."""
        if grade is not None and grade not in self.track.settings.grades:
            raise refusal("grade", f"{grade} is no grade of this track", "Reload the page.")
        kind: Kind = "ruling" if self._dispatcher.adjudicates(name) else "opinion"
        self._add(name, key, kind, grade, round(seconds, 3), note, token)

    def undo(self, name: str, key: Key, seconds: float = 0, token: str | None = None) -> None:
        self._add(name, key, "undo", None, round(seconds, 3), "", token)

    def history(self, name: str, most: int) -> list[Record]:
        """Their standing answers, the latest first."""
        with self.current():
            keys = islice(reversed(self._log.trails.get(name, {})), most)
            return [self._log.answers[key][name].record for key in keys]

    def key(self, topic: str, docid: str) -> Key:
        """Of a pair that is pooled, or was once."""
        with self._lock:
            key = self._log.position(topic), docid
            if key in self._dispatcher.candidate or key in self._log.answers:
                return key
        cause = f"topic {quoted(topic)}, document {quoted(docid)} is not in the pool"
        raise refusal("pair", cause, "Reload the page.")

    def close(self) -> None:
        with self._lock:
            self._ledger.close()

    def _add(
        self,
        name: str,
        key: Key,
        kind: Kind,
        grade: int | None,
        seconds: float,
        note: str,
        token: str | None,
    ) -> None:
        pair = self._log.topics[key[0]], key[1]
        record = Record(*pair, name, grade, seconds, timestamp(), kind, self._origin, note, token)
        with self._lock, self._ledger.turn():
            self._ledger.add([record])

    @contextmanager
    def _leases(self, name: str) -> Iterator[tuple[list[Lease], list[Lease]]]:
        """Everyone else's, and their own to change."""
        with self._lock, self._ledger.turn():
            now = self._clock()
            live = [lease for lease in self._ledger.leases() if lease.expires > now]
            others = [lease for lease in live if lease.assessor != name]
            own = [lease for lease in live if lease.assessor == name]
            yield others, own
            self._ledger.keep_leases(others + own)

    def _held(self, lease: Lease) -> int:
        """Its candidate; -1 if it has been answered, or has left the pool."""
        key = self._log.position(lease.topic), lease.docid
        if lease.assessor in self._log.answers.get(key, ()):
            return -1
        return self._dispatcher.candidate.get(key, -1)
