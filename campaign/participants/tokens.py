"""Text into words, and words into index terms."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import Stemmer

NONE = "none"
ENGLISH = "english"

_FUNCTION_WORDS = {
    "determiners": "a all an another any both each either every few many more most much neither "
    "no other own same several some such that the these this those",
    "pronouns": "he her hers herself him himself his i it its itself me my myself our ours "
    "ourselves she their theirs them themselves they we you your yours yourself",
    "question words": "how what when where whether which who whom whose why",
    "prepositions": "about above across after against along among around at before behind below "
    "between by down during for from in into of off on onto out over per since through to "
    "toward towards under until up upon via with within without",
    "conjunctions": "although and as because but if nor or so than though unless whereas while yet",
    "auxiliaries": "am are be been being can cannot could did do does doing had has have having "
    "is may might must shall should was were will would",
    "adverbs": "again also even ever hence here however just not now only quite rather then "
    "there therefore thus too very",
    "what an apostrophe leaves": "aren couldn didn doesn isn ll s shouldn t ve wasn weren wouldn",
}
ENGLISH_STOP_WORDS = frozenset(" ".join(_FUNCTION_WORDS.values()).split())


class _Spacing(dict[int, int]):
    """For `str.translate`, which is faster than a pattern and keeps the marks that `\\w` drops."""

    def __missing__(self, code: int) -> int:
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else ord(" ")
        return self[code]


_SPACING = _Spacing()


def split_words(text: str) -> list[str]:
    """The runs of letters, digits and combining marks, in lower case."""
    return unicodedata.normalize("NFKC", text).lower().translate(_SPACING).split()


def stemmers() -> list[str]:
    return [NONE, *Stemmer.algorithms()]


@dataclass(frozen=True)
class Analyzer:
    """Turns words into index terms, by a stop list and a stemmer."""

    stopwords: str = ENGLISH
    """`english`, `none`, or the words themselves."""
    stemmer: str = ENGLISH

    def term_of_each(self, words: Sequence[str]) -> list[str]:
        """The term of a stop word is empty."""
        named = {ENGLISH: ENGLISH_STOP_WORDS, NONE: frozenset[str]()}
        stopped = named.get(self.stopwords, frozenset(split_words(self.stopwords)))
        stems = words
        if self.stemmer != NONE:
            stems = Stemmer.Stemmer(self.stemmer, maxCacheSize=0).stemWords(words)
        return ["" if word in stopped else stem for word, stem in zip(words, stems, strict=True)]

    def terms(self, text: str) -> list[str]:
        return [term for term in self.term_of_each(split_words(text)) if term]
