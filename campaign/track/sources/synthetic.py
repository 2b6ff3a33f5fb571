"""Simulated assessors on synthetic runs, which bring their own truth."""

from dataclasses import dataclass
from typing import Self, override

from campaign.core.topics import Topic, sorted_topics
from campaign.core.workers import Workers
from campaign.participants.field import MAX_ENTRIES
from campaign.participants.synthetic import generate
from campaign.track.corpus import Corpus
from campaign.track.read_log import ReadLog
from campaign.track.sources.truth import Truth
from campaign.track.spec import TrackSpec
from campaign.track.topics import included_topics


@dataclass(frozen=True, eq=False)
class SyntheticTruth(Truth):
    """A truth and its runs, generated together from the campaign's seed."""

    @classmethod
    @override
    def read(cls, spec: TrackSpec, topics: list[Topic], workers: Workers, log: ReadLog) -> Self:
        field = spec.track.runs.synthetic
        assert field is not None
        ids = [topic.id for topic in topics] or [str(n) for n in range(1, field.topics + 1)]
        if topics and "topics" in field.model_fields_set and field.topics != len(topics):
            cause = f"{field.topics} topics are asked for, but the track has {len(topics)}"
            raise spec.refusal(cause, "Remove this key.", "runs", "synthetic", "topics")
        if len(ids) * (field.runs * field.length + field.relevant) > MAX_ENTRIES:
            cause = f"topics × runs × length is over the limit of {MAX_ENTRIES:,}"
            raise spec.refusal(cause, "Lower one of them.", "runs", "synthetic")
        runs, truth = generate(field, sorted_topics(ids), spec.config.campaign.seed, workers)
        kept = included_topics(spec, runs.topics, log)
        truth = truth.for_topics(kept).mapped(spec.track.relevance.map)
        return cls(truth, runs=runs.for_topics(kept))

    @override
    def matched_to(self, corpus: Corpus, spec: TrackSpec, log: ReadLog) -> Self:
        """Its documents are made up, so no corpus has them."""
        return self
