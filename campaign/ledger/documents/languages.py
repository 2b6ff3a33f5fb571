"""Which language some words are in, and its stop words and stems."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cache

import Stemmer
from stop_words import AVAILABLE_LANGUAGES, get_stop_words  # type: ignore[import-untyped]

from campaign.participants.tokens import ENGLISH, ENGLISH_STOP_WORDS

_USUAL = (ENGLISH, "russian", "arabic", "hindi", "chinese")
"""Each is taken for its script, unless the stop words of another language clearly say otherwise."""
# Hebrew's and Arabic's vowel signs, and the stroke that stretches an Arabic word.
_OPTIONAL_SIGNS = re.compile("[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u0670]")
_PLAIN_ALEF = str.maketrans("\u0622\u0623\u0625", "\u0627\u0627\u0627")
_ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Language:
    name: str
    script: str
    stop_words: frozenset[str]

    def stems(self, words: Sequence[str]) -> list[str]:
        """Of folded words. Accents are left off, as topics are often typed without them."""
        if self.name in Stemmer.algorithms():
            words = Stemmer.Stemmer(self.name, maxCacheSize=0).stemWords(words)
        return [_ACCENTS.sub("", unicodedata.normalize("NFD", word)) for word in words]


def folded(word: str) -> str:
    """The same for spellings that differ only in case, width or optional signs."""
    if word.isascii():
        return word.lower()
    lower = unicodedata.normalize("NFKC", word).lower()
    return _OPTIONAL_SIGNS.sub("", lower).translate(_PLAIN_ALEF)


def script_of(word: str) -> str:
    """Such as LATIN or CYRILLIC. Numbers go with LATIN."""
    return unicodedata.name(word[0], "?").split()[0] if word[:1].isalpha() else "LATIN"


def language_of(words: Set[str], script: str) -> Language:
    """Of the languages in that script, the one with most stop words among these folded words."""

    def evidence(language: Language) -> float:
        # One stray match, such as German "war" in an English title, must not decide.
        head_start = 1.5 if language.name in _USUAL else 0
        return len(words & language.stop_words) + head_start

    written_so = (each for each in _languages() if each.script == script)
    return max(written_so, key=evidence, default=Language("", script, frozenset()))


@cache
def _languages() -> list[Language]:
    languages = []
    for name in AVAILABLE_LANGUAGES:
        # The library's English list holds words such as "computer" and "research".
        listed = ENGLISH_STOP_WORDS if name == ENGLISH else get_stop_words(name)
        words = frozenset(map(folded, listed))
        [(script, _)] = Counter(map(script_of, words)).most_common(1)
        languages.append(Language(name, script, words))
    return languages
