"""What an assessor's page is told. It names no run, no rank and nobody else."""

from collections.abc import Mapping
from functools import cache, lru_cache

from campaign.judging.worklog import Answer, Key
from campaign.ledger.assignments import Assignments
from campaign.ledger.documents.highlight import highlighted
from campaign.ledger.documents.readable import readable
from campaign.ledger.status import grades_of

View = dict[str, object]

_HAND = 2
"""The document in view, and the next."""
_HISTORY = 200
_LINE_LENGTH = 160
_TEXTS_KEPT = 256


class Views:
    def __init__(self, assignments: Assignments, texts: Mapping[str, str]) -> None:
        self._assignments, self._track, self._texts = assignments, assignments.track, texts
        # A document is sent with several replies, and a long one takes time to lay out.
        self._text = lru_cache(_TEXTS_KEPT)(self._laid_out)
        self._line = cache(self._first_line)

    def state(self, name: str, first: Key | None = None) -> View:
        """Hands out work. `first` is a pair to put before the rest."""
        keys = self._assignments.hand(name, _HAND, first)
        with self._assignments.current() as track:
            done = len(track.worklog.trails.get(name, ()))
            latest = self._assignments.history(name, 1)
        return {
            "hand": [self.card(name, key) for key in keys],
            "idle": None if keys else self._assignments.idle_reason(name),
            "done": done,
            "latest": _answer(latest[0]) if latest else None,
        }

    def standing(self, name: str, key: Key) -> View:
        """The pair, with their own answer to it."""
        with self._assignments.current() as track:
            own = track.worklog.answers.get(key, {}).get(name)
        return {"topic": track.topics[key[0]].id, "docid": key[1], "own": own and _answer(own)}

    def card(self, name: str, key: Key) -> View:
        """All that the page needs to show the pair."""
        topic, dispatcher = self._track.topics[key[0]], self._track.dispatcher
        with self._assignments.current() as track:
            card = self.standing(name, key)
            if dispatcher.adjudicates(name):
                given = [grade for grade in grades_of(track, key).values() if grade is not None]
                card |= {"opinions": sorted(given), "left": len(dispatcher.disputes)}
                later = track.worklog.adjudication_over(key, name)
                card["overruled"] = later and {"grade": later.grade}
            else:
                card["judged"], card["left"] = dispatcher.topic_progress(key[0])
        card |= {part: getattr(topic, part) for part in ("title", "description", "narrative")}
        return card | self._text(key)

    def history(self, name: str) -> list[View]:
        answers = self._assignments.history(name, _HISTORY)
        return [_answer(each) | {"line": self._line(each.record.docid)} for each in answers]

    def _laid_out(self, key: Key) -> View:
        if (original := self._texts.get(key[1])) is None:
            return {"text": None}
        text = readable(original)
        return {
            "text": highlighted(text, self._track.topics[key[0]]),
            "original": None if text == original else original,
        }

    def _first_line(self, docid: str) -> str:
        return first_line(self._texts.get(docid, ""))


def first_line(text: str) -> str:
    """Enough of a document to know it again in a list."""
    return " ".join(readable(text)[:_LINE_LENGTH].split())


def _answer(answer: Answer) -> View:
    fields = ("topic", "docid", "grade", "note")
    return {"number": answer.number} | {name: getattr(answer.record, name) for name in fields}
