"""The loop that joins a strategy to a judge, and the one way from judgments into qrels."""

from dataclasses import dataclass, replace

import numpy as np

from campaign.core.arrays import Floats, Ints, Mask
from campaign.core.judge import Judge, Judgments
from campaign.core.pairs import Pairs
from campaign.core.problems import refusal
from campaign.core.qrels import UNJUDGED, UNPOOLED, Qrels
from campaign.judging.assessed import Assessed
from campaign.judging.cost import JUDGMENTS, USAGE_ROWS, Meter
from campaign.judging.limits import Budget, StoppingRules
from campaign.judging.merging import Merge, merged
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
        done[order[np.cumsum(whole.usage[JUDGMENTS, order]) <= judgments]] = True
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
        """Dawid and Skene's method needs all the judgments, so until then the majority speaks."""
        return "majority" if self.merge == "dawid-skene" else self.merge

    def merged(self, judgments: Judgments, topic: Ints, rule: Merge) -> Ints:
        """`topic` is that of each judgment."""
        by_owner = None if self.owner is None else judgments.assessor == self.owner[topic]
        return merged(judgments, rule, self.threshold, by_owner)

    def assess(self, judgments: Judgments) -> Assessed:
        pairs = judgments.pair[judgments.offsets[:-1]]
        grade = np.full(len(self.table), UNPOOLED, np.int32)
        grade[pairs] = self.merged(judgments, self.table.topic[judgments.pair], self.merge)
        usage = np.zeros((USAGE_ROWS, len(self.table)))
        usage[:, pairs] = self._usage_by_pair(judgments)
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
        judged, relevant, nonrelevant_streak = np.zeros((3, topics), np.int64)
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
            if stop:
                judged[topic] += 1
                relevant[topic] += grade >= self.threshold
                nonrelevant_streak[topic] = np.where(
                    grade >= self.threshold, 0, nonrelevant_streak[topic] + 1
                )
                going &= ~stop.met(judged, relevant, nonrelevant_streak)
            if not going.any():
                break
        everything = Judgments.concat(made)
        return Trace(everything, as_sample(self.assess(everything), strategy, candidates))

    def _usage_by_pair(self, judgments: Judgments) -> Floats:
        usage, starts = self.meter.usage(judgments), judgments.offsets[:-1]
        return usage if len(starts) == len(judgments) else np.add.reduceat(usage, starts, axis=1)


class Spending:
    def __init__(self, budget: Budget | None, meter: Meter, topics: int) -> None:
        self.by_topic = budget is not None and budget.per == "topic"
        scale = topics if budget and budget.per == "average_topic" else 1
        self._limits = {
            unit: most * scale for unit, most in (budget.limits if budget else {}).items()
        }
        self._meter, self._overhead = meter, 1 / topics if self.by_topic else 1
        self._spent = np.zeros((USAGE_ROWS, topics if self.by_topic else 1))
        if not self.within(self._spent).all():
            cause = "topic development and training alone cost more than the budget"
            raise refusal("budget", cause, "Raise `pool.budget`.")

    def pay(self, topic: Ints, usage: Floats) -> Mask:
        """Which pairs can be paid for, in order."""
        if self.by_topic:
            self._spent[:, topic] += usage
            return self.within(self._spent[:, topic])
        running = self._spent + np.cumsum(usage, axis=1)
        self._spent = running[:, -1:]
        return self.within(running)

    def within(self, usage: Floats) -> Mask:
        within = np.ones(usage.shape[1], np.bool_)
        for unit, most in self._limits.items():
            within &= self._meter.amount(unit, usage, self._overhead) <= most
        return within


def as_sample(assessed: Assessed, strategy: Strategy, candidates: Candidates) -> Assessed:
    """If the strategy samples, the unsampled candidates join the qrels for estimators to count."""
    if (stratum := getattr(strategy, "stratum", None)) is None:
        return assessed
    pool = candidates.in_table
    grade, strata = assessed.qrels.grade.copy(), np.zeros(len(assessed.paid), np.int32)
    grade[pool], strata[pool] = np.maximum(grade[pool], UNJUDGED), stratum
    return replace(assessed, qrels=replace(assessed.qrels, grade=grade, stratum=strata))
