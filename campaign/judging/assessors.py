"""Simulated assessors, who start from the true grade."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.judge import Judgments
from campaign.core.qrels import UNJUDGED, Qrels
from campaign.core.randomness import uniform


@dataclass(frozen=True)
class Assessor:
    """With both rates at 0, a perfect one."""

    name: str
    miss: float = 0
    false_alarm: float = 0

    def grade(self, truth: Ints, draw: Floats, threshold: int) -> Ints:
        """A miss gives grade 0, and a false alarm the lowest relevant grade."""
        relevant = truth >= threshold
        errs = draw < np.where(relevant, self.miss, self.false_alarm)
        return np.where(errs, np.where(relevant, 0, threshold), truth)


@dataclass(frozen=True, eq=False)
class SimulatedJudge:
    """The topics are dealt to the assessors in turn, and each pair is judged once."""

    truth: Qrels
    assessors: Sequence[Assessor]
    threshold: int
    seed: int
    trial: int = 1

    def judge(self, pairs: Ints) -> Judgments:
        table = self.truth.pairs
        truth = self.truth.grade[pairs]
        who = table.topic[pairs] % len(self.assessors)
        grade = np.full(len(pairs), UNJUDGED, np.int32)
        for index, assessor in enumerate(self.assessors):
            rows = np.flatnonzero((who == index) & (truth >= 0))
            keys = table.text_keys[pairs[rows]]
            draw = uniform(keys, "assessor", self.seed, self.trial, assessor.name)
            grade[rows] = assessor.grade(truth[rows], draw, self.threshold)
        return Judgments(pairs, who, grade)
