"""An inverted index, built from a corpus that is split into words only once."""

from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from campaign.core.arrays import Ints, offsets_of, spans
from campaign.participants.tokens import Analyzer, split_words


class CorpusWords:
    """Every word of every document as a number, so that the text itself can be let go."""

    def __init__(self) -> None:
        self.vocabulary: dict[str, int] = defaultdict(count().__next__)
        self.numbers = array("i")
        self.counts = array("i")
        """How many of `numbers` each document has."""

    def add(self, text: str) -> None:
        words = split_words(text)
        self.numbers.fromlist(list(map(self.vocabulary.__getitem__, words)))
        self.counts.append(len(words))


@dataclass(frozen=True, eq=False)
class Query:
    """The distinct terms of a query that the corpus has, and how often it repeats each."""

    term: Ints
    tf: Ints


@dataclass(frozen=True, eq=False)
class Index:
    """An inverted index of a corpus."""

    analyzer: Analyzer
    terms: dict[str, int]
    offsets: Ints
    """One segment of postings a term."""
    df: Ints
    doc: Ints
    tf: Ints
    length: Ints
    """Each document's terms, counting repeats."""

    @classmethod
    def of(cls, words: CorpusWords, analyzer: Analyzer) -> Self:
        terms: dict[str, int] = {}
        of_word = [
            terms.setdefault(term, len(terms)) if term else -1
            for term in analyzer.term_of_each(list(words.vocabulary))
        ]
        documents = len(words.counts)
        keys = np.array(of_word, np.int64)[np.asarray(words.numbers)]
        keys *= documents
        keys += np.repeat(np.arange(documents, dtype=np.int32), words.counts)
        keys = keys[keys >= 0]  # stop words are negative
        keys.sort()
        first = np.ones(len(keys), np.bool_)
        first[1:] = keys[1:] != keys[:-1]
        tf = np.diff(np.flatnonzero(first), append=len(keys)).astype(np.int32)
        keys = keys[first]
        df = np.bincount(keys // documents, minlength=len(terms))
        doc = (keys % documents).astype(np.int32)
        length = np.bincount(doc, tf, documents).astype(np.int64)
        return cls(analyzer, terms, offsets_of(df), df, doc, tf, length)

    @property
    def documents(self) -> int:
        return len(self.length)

    def query(self, text: str) -> Query:
        known = Counter(self.terms[t] for t in self.analyzer.terms(text) if t in self.terms)
        term = sorted(known)  # so that the order of the words cannot change a rounding
        return Query(np.array(term, np.int64), np.array([known[t] for t in term], np.int64))

    def postings(self, query: Query) -> Ints:
        """The rows of `doc` and `tf` for each of the query's terms in turn."""
        return spans(self.offsets[query.term], self.df[query.term])
