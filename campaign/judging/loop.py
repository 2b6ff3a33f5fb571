"""The loop that joins a strategy to a judge, and the one way from judgments into qrels."""

from dataclasses import dataclass, replace

import numpy as np

from campaign.core.arrays import Ints
from campaign.core.judge import Judge, Judgments
from campaign.core.pairs import Pairs
from campaign.core.problems import refusal
from campaign.core.qrels import UNJUDGED, UNPOOLED, Qrels
from campaign.judging.assessed import Assessed
from campaign.judging.cost import Meter
from campaign.judging.limits import Budget, StoppingRules
from campaign.judging.merging import Merge, merged
from campaign.judging.spending import Spending
from campaign.judging.stopping import Stopping
from campaign.judging.usage import Usage
from campaign.pooling.candidates import Candidates
from campaign.pooling.strategy import Strategy


@dataclass(frozen=True, eq=False)
class Trace:
    """What was judged, in order."""

    judgments: Judgments
    assessed: Assessed

    def first(self, judgments: float) -> Assessed:
        """As it stood when no more than this many had been made."""
        whole, order = self.assessed, self.judgments.pair[self.judgments.offsets[:-1]]
        done = np.zeros(len(whole.paid), np.bool_)
        done[order[np.cumsum(whole.usage.judgments[order]) <= judgments]] = True
        return whole.within(done) if whole.qrels.stratum is None else whole.sampling(done)


@dataclass(frozen=True, eq=False)
class JudgingLoop:
    """How a track's judgments are merged and priced."""

    table: Pairs
    meter: Meter
    merge: Merge
    threshold: int
    owner: Ints | None = None
    """(topics,): each topic's own assessor."""

    @property
    def interim_merge(self) -> Merge:
        """Dawid and Skene's method needs all the judgments, so until then the majority decides."""
        return "majority" if self.merge == "dawid-skene" else self.merge

    def merged(self, judgments: Judgments, topic: Ints, rule: Merge) -> Ints:
        """`topic` is that of each judgment."""
        by_owner = None if self.owner is None else judgments.assessor == self.owner[topic]
        return merged(judgments, rule, self.threshold, by_owner)

    def assess(self, judgments: Judgments) -> Assessed:
        pairs = judgments.pair[judgments.offsets[:-1]]
        grade = np.full(len(self.table), UNPOOLED, np.int32)
        grade[pairs] = self.merged(judgments, self.table.topic[judgments.pair], self.merge)
        usage = Usage.zeros(len(self.table))
        usage[pairs] = self._usage_by_pair(judgments)
        return Assessed(Qrels(self.table, grade), usage, grade > UNPOOLED)

    def run(
        self,
        strategy: Strategy,
        candidates: Candidates,
        judge: Judge,
        budget: Budget | None = None,
        stop: StoppingRules | None = None,
    ) -> Trace:
        """A pair that the budget cannot pay for in full is not judged, nor its label seen."""
        topics = len(self.table.topics)
        spending = Spending(budget, self.meter, topics)
        by_topic = stop is not None or spending.by_topic
        going = np.ones(topics, np.bool_)
        stopping = Stopping(stop, self.threshold, topics) if stop else None
        made = [judge.judge(np.zeros(0, np.int64))]
        seen = np.zeros(len(candidates), np.bool_)
        while len(proposed := strategy.propose(topics if by_topic else len(candidates), going)):
            if by_topic:  # one pair a topic, as any of them may be the topic's last
                proposed = proposed[
                    np.unique(candidates.pairs.topic[proposed], return_index=True)[1]
                ]
            if seen[proposed].any():
                cause = "the strategy proposed a pair that it has already seen judged"
                raise refusal("plugin", cause, "Leave out the pairs that `observe` was given.")
            topic = candidates.pairs.topic[proposed]
            judgments = judge.judge(candidates.in_table[proposed])
            affordable = spending.pay(topic, self._usage_by_pair(judgments))
            if not affordable.all():
                going[topic[~affordable] if spending.by_topic else slice(None)] = False
                judgments = judgments.take(np.repeat(affordable, np.diff(judgments.offsets)))
                proposed, topic = proposed[affordable], topic[affordable]
            made.append(judgments)
            seen[proposed] = True
            grade = self.merged(judgments, self.table.topic[judgments.pair], self.interim_merge)
            strategy.observe(
                replace(judgments.take(judgments.offsets[:-1]), pair=proposed, grade=grade)
            )
            if stopping:
                stopping.add(topic, grade[:, None])
                going &= ~stopping.stopped()
            if not going.any():
                break
        everything = Judgments.concat(made)
        return Trace(everything, as_sample(self.assess(everything), strategy, candidates))

    def _usage_by_pair(self, judgments: Judgments) -> Usage:
        usage, starts = self.meter.usage(judgments), judgments.offsets[:-1]
        if len(starts) == len(judgments):
            return usage
        return Usage(np.add.reduceat(usage.rows, starts, axis=1))


def as_sample(assessed: Assessed, strategy: Strategy, candidates: Candidates) -> Assessed:
    """If the strategy samples, the unsampled candidates join the qrels for estimators to count."""
    if (stratum := getattr(strategy, "stratum", None)) is None:
        return assessed
    pool = candidates.in_table
    grade, strata = assessed.qrels.grade.copy(), np.zeros(len(assessed.paid), np.int32)
    grade[pool], strata[pool] = np.maximum(grade[pool], UNJUDGED), stratum
    return replace(assessed, qrels=replace(assessed.qrels, grade=grade, stratum=strata))
