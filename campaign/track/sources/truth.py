"""Simulated assessors, who judge the pool from a truth."""

from dataclasses import dataclass, replace
from typing import Self, override

import numpy as np

from campaign.core.arrays import Ints
from campaign.core.topics import Topic
from campaign.core.workers import Workers
from campaign.judging.loop import Trace
from campaign.track.corpus import Corpus
from campaign.track.judging import TrackJudging
from campaign.track.read_log import ReadLog
from campaign.track.sources.base import JudgmentSource
from campaign.track.sources.qrels_file import matched_qrels, read_qrels
from campaign.track.spec import TrackSpec
from campaign.track.topics import included_topics


@dataclass(frozen=True, eq=False)
class Truth(JudgmentSource):
    """The track's panel judges what its strategy chooses, within its budget."""

    is_truth = True

    @classmethod
    @override
    def read(cls, spec: TrackSpec, topics: list[Topic], workers: Workers, log: ReadLog) -> Self:
        labels, complete = read_qrels(spec, "truth", log), spec.track.judging.complete
        nonrelevant = labels.judged & (labels.grade < spec.track.relevance.threshold)
        if complete is None and not nonrelevant.any():
            remedy = (
                "Set `complete: true` if all other pairs are non-relevant, or `complete: false`."
            )
            raise spec.refusal("the file has no non-relevant label", remedy, "judging", "truth")
        labels = labels.for_topics(included_topics(spec, labels.judged_topics, log))
        return cls(replace(labels, complete=bool(complete)))

    @override
    def trace(self, judging: TrackJudging) -> Trace:
        return judging.judge_as_set(judging.choice.contributors)

    @override
    def matched_to(self, corpus: Corpus, spec: TrackSpec, log: ReadLog) -> Self:
        return replace(self, labels=matched_qrels(self.labels, corpus, spec, "truth", log))

    @override
    def order(self, judging: TrackJudging) -> Ints:
        return np.arange(len(judging.trace.judgments))
