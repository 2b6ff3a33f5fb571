"""A track's runs and whatever labels it has so far, which may be none."""

import numpy as np

from campaign.core.pairs import Pairs, regroup
from campaign.core.problems import InputError, listing, notice
from campaign.core.qrels import Qrels
from campaign.core.strings import Strings
from campaign.core.topics import Topic, match_topics, sorted_topics, unmatched_topics
from campaign.core.workers import Workers
from campaign.track.document_ids import respelt_runs
from campaign.track.inputs import TrackInputs, TrackReader


def read_for_plan(reader: TrackReader, workers: Workers, *, need_words: bool) -> TrackInputs:
    """A pilot need not touch every topic, so a plan takes its topics from the runs."""
    track = reader.track
    if track.runs.synthetic or track.judging.truth:
        return reader.read(workers, need_words=need_words)
    topics, need_words = reader.topics(), need_words and bool(track.corpus)
    labels = _labels_so_far(reader, topics)
    corpus = reader.corpus(workers) if need_words or track.runs.baselines else None
    if labels is not None and corpus is not None:
        labels = reader.labels_on(corpus, labels)
    runs = reader.submitted(None, bool(labels and labels.numeric_ids), workers)
    described = [topic.id for topic in topics]
    ids = runs.topics or sorted_topics(described)
    if described and (strays := unmatched_topics(ids, described)) and len(strays) < len(ids):
        cause = f"the runs answer topics that the topic file lacks: {listing(strays)}"
        reader.notices.append(notice("undescribed", cause, "They are not planned for."))
        ids = tuple(unmatched_topics(ids, strays))
    if ids and not (ids := tuple(unmatched_topics(ids, track.exclude_topics))):
        raise reader.refusal("no topic is left", "Exclude fewer.", "exclude_topics")
    runs = runs.for_topics(ids)
    if corpus is not None and track.runs.baselines:
        runs = reader.baselines().join(respelt_runs(runs, corpus), topics, corpus, workers)
    words = corpus.lengths if corpus is not None and need_words else None
    labels = _no_labels(ids) if labels is None else _on_topics(reader, labels, ids)
    return TrackInputs(runs, labels, {}, reader.notices, reader.hashes, words)


def _labels_so_far(reader: TrackReader, topics: list[Topic]) -> Qrels | None:
    judging = reader.track.judging
    if not (judging.recorded or judging.ledger):
        return None
    try:
        # Qrels, given the topics, would be faulted for those not yet judged.
        return reader.labels(topics if judging.ledger else [])
    except InputError as error:
        if any(problem.kind != "no-judgments" for problem in error.problems):
            raise
        return None


def _no_labels(topics: tuple[str, ...]) -> Qrels:
    pairs = Pairs(topics, np.zeros(len(topics) + 1, np.int64), Strings.of([]))
    return Qrels(pairs, np.zeros(0, np.int32))


def _on_topics(reader: TrackReader, labels: Qrels, topics: tuple[str, ...]) -> Qrels:
    if strays := unmatched_topics(labels.topics, topics):
        cause = f"the judgments have topics that the plan lacks: {listing(strays)}"
        reader.notices.append(notice("unknown-topics", cause, "They are ignored."))
    rows, offsets = regroup(labels.pairs.offsets, match_topics(topics, labels.topics))
    return Qrels(Pairs(topics, offsets, labels.pairs.docs.take(rows)), labels.grade[rows])
