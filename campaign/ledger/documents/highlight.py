"""A document's text with its topic's words picked out."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from campaign.core.topics import Topic
from campaign.ledger.documents.languages import folded, language_of, script_of

_Span = tuple[int, int]

_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HIRAGANA = "\u3041-\u309f"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_HANGUL = "\uac00-\ud7af"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
_PIECE_LENGTHS = {_HAN: 2, _HANGUL: 2, _KATAKANA: 4, _SOUTHEAST_ASIAN: 4}
"""Spaces do not mark where words end in these scripts, so pieces of this length are matched.

Hiragana is not among them, as it mostly writes particles and endings.
"""
# Chinese "of", "and", "in" and the like. Near an end of a phrase they are usually part of a word.
_PARTICLE = re.compile("(?<=..)(?:的|[和与與及或在是了之对對](?=..))")


def highlighted(text: str, topic: Topic) -> list[str]:
    """Plain and marked stretches in turn, starting with a plain one. Joined, they are `text`."""
    query = topic.title or topic.description
    context = f"{topic.title} {topic.description} {topic.narrative}"
    spans = sorted([*_word_spans(text, query, context), *_piece_spans(text, query)])
    cuts = [0]
    for start, end in spans:
        if len(cuts) > 1 and start <= cuts[-1]:
            cuts[-1] = max(cuts[-1], end)
        else:
            cuts += [start, end]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _word_spans(text: str, query: str, context: str) -> Iterator[_Span]:
    """Words that share a stem with one of the query's. `context` helps to tell the language."""
    pattern = _word_pattern()
    spelt = {word: folded(word) for word in set(pattern.findall(text))}
    asked = {folded(word) for word in pattern.findall(query)} - {""}
    evidence = {*spelt.values(), *map(folded, pattern.findall(context))}
    marked: set[str] = set()
    for script in set(map(script_of, asked)):
        language = language_of(evidence, script)
        wanted = [word for word in asked - language.stop_words if script_of(word) == script]
        terms = set(language.stems(wanted))
        words = list(set(spelt.values()) - language.stop_words)
        stems = zip(words, language.stems(words), strict=True)
        marked.update(word for word, stem in stems if stem in terms)
    return (word.span() for word in pattern.finditer(text) if spelt[word[0]] in marked)


def _piece_spans(text: str, query: str) -> Iterator[_Span]:
    for piece in set(_pieces(query)):
        yield from (found.span() for found in re.finditer(re.escape(piece), text))


def _pieces(query: str) -> Iterator[str]:
    query = unicodedata.normalize("NFC", query)
    for letters, length in _PIECE_LENGTHS.items():
        for run in re.findall(f"[{letters}]+", query):
            stop_words = language_of({run}, script_of(run)).stop_words
            for phrase in filter(None, _PARTICLE.split(run)):
                starts = range(max(len(phrase) - length, 0) + 1)
                pieces = [phrase[start : start + length] for start in starts]
                if phrase not in stop_words:
                    yield from (piece for piece in pieces if piece not in stop_words)


@cache
def _word_pattern() -> re.Pattern[str]:
    """Letters and digits, with the combining marks that `\\w` would split a Hindi word at."""
    marks = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M")
    letter = rf"[^\W_{''.join(_PIECE_LENGTHS)}{_HIRAGANA}]"
    return re.compile(f"{letter}(?:{letter}|[{marks}])*")
