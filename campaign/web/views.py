"""What an assessor's page is told. It names no run, no rank and nobody else."""

from functools import cache, lru_cache, partial

from campaign.api.sessions import Answer, Key, Session

View = dict[str, object]

_HAND = 2
"""The document in view, and the next."""
_HISTORY = 200
_LINE_LENGTH = 160
_TEXTS_KEPT = 256


class Views:
    """The replies to an assessor's page, ready to be sent as JSON."""

    def __init__(self, session: Session) -> None:
        self._session = session
        # A document is sent with several replies, and a long one takes time to lay out.
        self._text = lru_cache(_TEXTS_KEPT)(self._laid_out)
        self._line = cache(partial(first_line, session))

    def state(self, name: str, first: Key | None = None) -> View:
        """Hands out work. `first` is a pair to put before the rest."""
        keys = self._session.hand(name, _HAND, first)
        with self._session.current():
            done, latest = self._session.judged_by(name), self._session.history(name, 1)
        return {
            "hand": [self.card(name, key) for key in keys],
            "idle": None if keys else self._session.idle_reason(name),
            "done": done,
            "latest": _answer(latest[0]) if latest else None,
        }

    def standing(self, name: str, key: Key) -> View:
        """The pair, with their own answer to it."""
        own = self._session.own_answer(name, key)
        return {"topic": self._session.topic(key).id, "docid": key[1], "own": own and _answer(own)}

    def card(self, name: str, key: Key) -> View:
        """All that the page needs to show the pair."""
        card = self._session.card(name, key)
        own, later = card.own, card.overruled_by
        view: View = {"topic": card.topic.id, "docid": card.docid, "own": own and _answer(own)}
        if card.grades is None:
            view |= {"judged": card.judged, "left": card.left}
        else:
            given = sorted(grade for grade in card.grades if grade is not None)
            view |= {"opinions": given, "left": card.left}
            view["overruled"] = later and {"grade": later.grade}
        view |= {part: getattr(card.topic, part) for part in ("title", "description", "narrative")}
        return view | self._text(key)

    def history(self, name: str) -> list[View]:
        answers = self._session.history(name, _HISTORY)
        return [_answer(each) | {"line": self._line(each.record.docid)} for each in answers]

    def _laid_out(self, key: Key) -> View:
        if (text := self._session.text(key[1])) is None:
            return {"text": None}
        original = self._session.original(key[1])
        return {
            "text": self._session.highlighted(text, key),
            "original": None if text == original else original,
        }


def first_line(session: Session, docid: str) -> str:
    """Enough of a document to know it again in a list."""
    return " ".join((session.text(docid) or "")[:_LINE_LENGTH].split())


def _answer(answer: Answer) -> View:
    fields = ("topic", "docid", "grade", "note")
    return {"number": answer.number} | {name: getattr(answer.record, name) for name in fields}
