"""Judgments that were made elsewhere, and come as qrels."""

from dataclasses import dataclass, replace
from typing import Self, override

import numpy as np

from campaign.core.pairs import Pairs
from campaign.core.qrels import Qrels
from campaign.core.strings import Strings
from campaign.core.topics import Topic
from campaign.core.workers import Workers
from campaign.judging.loop import Trace
from campaign.track.corpus import Corpus
from campaign.track.judging import TrackJudging
from campaign.track.read_log import ReadLog
from campaign.track.sources.base import JudgmentSource
from campaign.track.sources.qrels_file import matched_qrels, no_judgments, read_qrels
from campaign.track.spec import TrackSpec
from campaign.track.topics import included_topics


@dataclass(frozen=True, eq=False)
class Recorded(JudgmentSource):
    """Each grade is one judgment, used as it is and priced at the tariff's time."""

    @classmethod
    @override
    def read(cls, spec: TrackSpec, topics: list[Topic], workers: Workers, log: ReadLog) -> Self:
        if spec.track.judging.recorded is None:
            remedy = "Give `truth: FILE` to simulate judging, `recorded: FILE` or `ledger: FILE`."
            raise no_judgments(spec, "there is no source of judgments", remedy)
        labels = read_qrels(spec, "recorded", log)
        labels = labels.for_topics(included_topics(spec, labels.judged_topics, log))
        return cls(replace(labels, complete=False))

    @classmethod
    def empty(cls) -> Self:
        return cls(Qrels(Pairs((), np.zeros(1, np.int64), Strings.of([])), np.zeros(0, np.int32)))

    @override
    def trace(self, judging: TrackJudging) -> Trace:
        labels, loop = judging.labels, judging.loop
        pairs = np.flatnonzero(labels.judged)
        judgments = replace(loop.meter.as_expected(pairs), grade=labels.grade[pairs])
        return Trace(judgments, replace(loop.assess(judgments), qrels=labels))

    @override
    def matched_to(self, corpus: Corpus, spec: TrackSpec, log: ReadLog) -> Self:
        return replace(self, labels=matched_qrels(self.labels, corpus, spec, "recorded", log))
