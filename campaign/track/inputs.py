"""Loading a track: everything that it reads or generates before any pooling."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from campaign.config.loading import Config
from campaign.core.pairs import Pairs, regroup
from campaign.core.problems import Problem, listing, notice
from campaign.core.qrels import Qrels
from campaign.core.runs import RunSet
from campaign.core.topics import Topic, match_topics, unmatched_topics
from campaign.core.workers import Workers
from campaign.track.baselines import TrackBaselines
from campaign.track.corpus import load_corpus
from campaign.track.document_ids import respelt_runs
from campaign.track.model_labels import ModelLabels
from campaign.track.read_log import ReadLog
from campaign.track.sources.base import JudgmentSource
from campaign.track.sources.choice import read_pilot, read_with_model, source_type
from campaign.track.spec import ReadCache, TrackSpec
from campaign.track.staffing import Staff, read_staff
from campaign.track.submitted import read_submitted
from campaign.track.topics import planned_topics, read_topics

Purpose = Literal["score", "judge", "plan"]
"""Only to `score` may a model's labels stand in for people's. To `plan`, there may be no labels."""


@dataclass(frozen=True, eq=False)
class TrackInputs:
    """A loaded track, with the notices and the hashes of its files in the order they were read."""

    runs: RunSet
    topics: list[Topic]
    """Those of the topic file, which may differ from the runs'."""
    source: JudgmentSource
    model: ModelLabels | None
    model_label_files: dict[str, int]
    """How many labels each of the config's files gave."""
    staff: Staff
    words: Mapping[str, int] | None
    """Each corpus document's length in white-space words, by id, if the tariff needs it."""
    corpus_files: list[Path]
    """Empty unless the corpus was read."""
    notices: list[Problem]
    hashes: dict[Path, str]

    @property
    def labels(self) -> Qrels:
        return self.source.labels

    @property
    def titles(self) -> dict[str, str]:
        ids = self.runs.topics
        found = zip(ids, match_topics(ids, [topic.id for topic in self.topics]), strict=True)
        return {topic: self.topics[at].title for topic, at in found if at >= 0}


def load_track(spec: TrackSpec, workers: Workers, purpose: Purpose = "score") -> TrackInputs:
    track, log = spec.track, ReadLog()
    staff, topics = read_staff(spec, log), read_topics(spec, log)
    pilot = purpose == "plan" and not source_type(track).is_truth
    model: ModelLabels | None = None
    label_files: dict[str, int] = {}
    if pilot:
        source = read_pilot(spec, topics, workers, log)
    else:
        source, model, label_files = read_with_model(
            spec, topics, workers, log, may_stand_in=purpose == "score"
        )

    corpus, need_words = None, staff.tariff.needs_words and bool(track.corpus)
    if need_words or track.runs.baselines:
        corpus = load_corpus(spec, workers, log)
        source = source.matched_to(corpus, spec, log)
    corpus_files = corpus.files if corpus else []

    if (runs := source.runs) is None:
        ids, numeric = None if pilot else source.labels.topics, source.labels.numeric_ids
        runs = read_submitted(spec, ids, workers, log, numeric_ids=numeric, besides=corpus_files)
    if pilot:
        runs = runs.for_topics(planned_topics(spec, runs.topics, topics, log))
    if corpus and track.runs.baselines:
        runs = TrackBaselines(spec, log).join(respelt_runs(runs, corpus), topics, corpus, workers)
    if pilot:
        source = replace(source, labels=_on_topics(source.labels, runs.topics, log))
    words = corpus.lengths if corpus and need_words else None
    return TrackInputs(
        runs,
        topics,
        source,
        model,
        label_files,
        staff,
        words,
        corpus_files,
        log.notices,
        log.hashes,
    )


def filled_cache(configs: Iterable[Config], workers: Workers) -> ReadCache:
    """Everything that these configs read, so that they can run where the files are not."""
    cache: ReadCache = {}
    seen = set()
    for spec in (spec for config in configs for spec in TrackSpec.each(config, cache)):
        reads = spec.track.model_dump_json(exclude={"pool", "measures", "studies"})
        if reads in seen:
            continue
        seen.add(reads)
        if spec.track.runs.synthetic and not read_staff(spec, ReadLog()).tariff.needs_words:
            read_topics(spec, ReadLog())  # there is no other file, so nothing need be generated
        else:
            load_track(spec, workers)
    return cache


def _on_topics(labels: Qrels, topics: tuple[str, ...], log: ReadLog) -> Qrels:
    if strays := unmatched_topics(labels.topics, topics):
        cause = f"the judgments have topics that the plan lacks: {listing(strays)}"
        log.notices.append(notice("unknown-topics", cause, "They are ignored."))
    rows, offsets = regroup(labels.pairs.offsets, match_topics(topics, labels.topics))
    return Qrels(Pairs(topics, offsets, labels.pairs.docs.take(rows)), labels.grade[rows])
