"""People's judgments, as far as a ledger has them."""

from dataclasses import dataclass, replace
from typing import Self, override

import numpy as np

from campaign.config.models import Track
from campaign.core.arrays import Ints, Mask
from campaign.core.problems import counted, refusal
from campaign.core.qrels import UNJUDGED
from campaign.core.records import Record
from campaign.core.topics import Topic, sorted_topics
from campaign.core.workers import Workers
from campaign.formats.ledger import read_ledger
from campaign.judging.assessed import Assessed
from campaign.judging.dispatch import Dispatcher, Rules
from campaign.judging.loop import Trace, as_sample
from campaign.track.judging import TrackJudging
from campaign.track.ledger_labels import LedgerLabels, team_size
from campaign.track.model_labels import Samples, ledger_samples
from campaign.track.progress import LedgerProgress
from campaign.track.read_log import ReadLog
from campaign.track.sources.base import JudgmentSource
from campaign.track.spec import TrackSpec
from campaign.track.staffing import Staff
from campaign.track.submitted import answered_topics
from campaign.track.topic_owners import topic_owners
from campaign.track.topics import included_topics


@dataclass(frozen=True, eq=False)
class LedgerSource(JudgmentSource):
    """The answers that stand, over all of the track's topics. There may be none yet."""

    ledger: LedgerLabels

    @classmethod
    @override
    def read(cls, spec: TrackSpec, topics: list[Topic], workers: Workers, log: ReadLog) -> Self:
        track, path = spec.track, spec.ledger_path

        def read_records(log: ReadLog) -> list[Record]:
            records, log.hashes[path] = read_ledger(path)
            return records

        records = spec.cached(("ledger", track.judging.ledger), read_records, log)
        ids = sorted_topics(topic.id for topic in topics)
        if not ids and not track.runs.submitted:
            raise spec.refusal("baselines take their queries from topics", "Give `topics`.", "runs")
        ids = included_topics(spec, ids or answered_topics(spec, log), log)
        ledger = LedgerLabels.from_records(track, ids, records)
        log.notices += ledger.notices(str(path))
        owner = topic_owners(track, ids, spec.refusal)
        return cls(ledger.qrels(track, None if track.judging.open_panel else owner), ledger)

    @override
    def trace(self, judging: TrackJudging) -> Trace:
        assessed = self.ledger.assessed(judging.loop)
        if judging.track.pool.is_whole:  # what is still to judge is pooled, and not yet paid for
            grade = np.where(judging.pooled & ~assessed.paid, UNJUDGED, assessed.qrels.grade)
            assessed = replace(assessed, qrels=replace(assessed.qrels, grade=grade))
        else:
            assessed = as_sample(assessed, judging.first_strategy(), judging.first_candidates)
        return Trace(self.ledger.judgments(judging.loop), assessed)

    def dispatcher(self, judging: TrackJudging) -> Dispatcher:
        """It draws as a simulation's first trial does."""
        assessors, pool = judging.track.judging.assessors, judging.track.pool
        claimed = np.array([bool(each.topics) for each in assessors])[judging.panel.owner]
        rules = Rules(judging.panel, claimed, pool.budget, pool.stop)
        candidates, begin = judging.first_candidates, judging.first_strategy
        return Dispatcher(self.ledger.worklog, judging.loop, candidates, begin, rules)

    @property
    @override
    def open_ended(self) -> bool:
        return True

    @override
    def model_samples(self) -> list[Samples]:
        return [ledger_samples(self.ledger.worklog)]

    @override
    def staffed(self, staff: Staff, track: Track) -> Staff:
        return replace(staff, team=team_size(track, self.ledger.worklog))

    @override
    def order(self, judging: TrackJudging) -> Ints:
        return self.ledger.logged.number

    @override
    def answered(self, final: Assessed) -> Mask:
        """An answer of "cannot judge" counts too."""
        return final.paid

    @override
    def known(self, judging: TrackJudging) -> Mask:
        """Pooled pairs count too, so a run whose pairs still await judging gets no notice."""
        return judging.labels.pooled | judging.pooled

    @override
    def progress(self, judging: TrackJudging) -> LedgerProgress:
        return LedgerProgress.of(self.dispatcher(judging))

    @override
    def check_started(self, judging: TrackJudging, spec: TrackSpec) -> None:
        if not self.labels.judged.any():
            pooled = counted(int(judging.pooled.sum()), "pooled pair")
            cause = f"the ledger has a grade for 0 of {pooled}"
            remedy = "Start with `campaign serve`, `campaign judge` or `campaign judgments import`."
            raise refusal("no-judgments", cause, remedy, str(spec.ledger_path))
