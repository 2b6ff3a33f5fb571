"""A document's text with its topic's words picked out."""

import re
from collections.abc import Iterator

from campaign.core.topics import Topic
from campaign.participants.tokens import Analyzer


def highlighted(text: str, topic: Topic) -> list[str]:
    """Plain and marked stretches in turn, starting with a plain one. Words match by their stems."""
    analyzer = Analyzer()
    terms = set(analyzer.terms(topic.title or topic.description))
    words = list(set(re.findall(r"[^\W_]+", text)))
    stems = analyzer.term_of_each([word.lower() for word in words])
    marked = {word for word, stem in zip(words, stems, strict=True) if stem in terms}
    return list(_stretches(text, marked))


def _stretches(text: str, marked: set[str]) -> Iterator[str]:
    start = 0
    for word in re.finditer(r"[^\W_]+", text):
        if word[0] in marked:
            yield from (text[start : word.start()], word[0])
            start = word.end()
    yield text[start:]
