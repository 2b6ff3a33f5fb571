"""The document ids of qrels and runs, held against those of the corpus."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from campaign.core.arrays import Ints
from campaign.core.pairs import Pairs
from campaign.core.problems import InputError, Problem, listing, notice, quoted, refusal
from campaign.core.qrels import Qrels
from campaign.core.runs import Run, RunSet
from campaign.core.strings import Strings
from campaign.track.corpus import Corpus

Refuse = Callable[..., InputError]
"""From a cause, a remedy and any keys below the track, to an error on that line of the config."""

# Numberings that differ still share most of their numbers, so even a small share is a warning.
_MOST_ABSENT = 0.1


def compare_documents(
    labels: Qrels, corpus: Corpus, refuse: Refuse, *, by_position: bool
) -> list[Problem]:
    listed = labels.pairs.docs.encode()[1].tolist()
    absent = [doc for doc in listed if corpus.spelling(doc) not in corpus.position]
    if not absent:
        return []
    cause = (
        f"the corpus lacks {len(absent):,} of the {len(listed):,} documents in the qrels: "
        f"{listing(absent)}"
    )
    if len(absent) <= max(_MOST_ABSENT * len(listed), len(listed) > 1):
        return [notice("absent-documents", cause, "Their labels still count.")]
    numbering = (
        "If the qrels use the documents' own ids, remove `documents: position` from `numbering`."
        if by_position
        else "If the qrels number documents by position, set `numbering: {documents: position}`."
    )
    raise refuse(cause, f"{numbering} Otherwise check that `corpus` names every file.", "corpus")


def respelt_labels(labels: Qrels, corpus: Corpus, refuse: Refuse) -> Qrels:
    written = labels.pairs
    if (docs := _respelt(written.docs, corpus)) is None:
        return labels
    pairs, pair = Pairs.intern(written.topics, written.topic, docs)
    rows = np.unique(pair, return_index=True)[1]
    if (differs := labels.grade != labels.grade[rows[pair]]).any():
        cause = _twice(written.topics, written.topic, docs, int(differs.argmax()))
        raise refuse(f"{cause}, with two grades", "Keep one.")
    return labels.moved(pairs, rows)


def respelt_runs(runs: RunSet, corpus: Corpus) -> RunSet:
    named = zip(runs.names, runs.runs, strict=True)
    return replace(runs, runs=tuple(_respelt_run(name, run, corpus) for name, run in named))


def _respelt_run(name: str, run: Run, corpus: Corpus) -> Run:
    if (docs := _respelt(run.docs, corpus)) is None:
        return run
    pair = Pairs.intern(run.topics, run.topic, docs)[1]
    if (repeated := np.bincount(pair)[pair] > 1).any():
        cause = _twice(run.topics, run.topic, docs, int(repeated.argmax()))
        raise refusal("duplicate", f"run {quoted(name)}: {cause}", "Keep one.")
    return replace(run, docs=docs, known_keys=None)


def _respelt(docs: Strings, corpus: Corpus) -> Strings | None:
    """None if no id changes."""
    if not corpus.numbers or not docs.matches(r"^0\d+$").any():
        return None
    codes, distinct = docs.encode()
    return Strings.of(map(corpus.spelling, distinct.tolist())).take(codes)


def _twice(topics: tuple[str, ...], topic: Ints, docs: Strings, row: int) -> str:
    return f"topic {quoted(topics[topic[row]])} has document {quoted(docs[row])} in two spellings"
