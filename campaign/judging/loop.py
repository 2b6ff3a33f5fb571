"""The way from a pool, through a judge, into qrels."""

import numpy as np

from campaign.core.arrays import Mask
from campaign.core.judge import Judge
from campaign.core.pairs import Pairs
from campaign.core.qrels import UNPOOLED, Qrels


def judge_pool(pairs: Pairs, pooled: Mask, judge: Judge) -> Qrels:
    judgments = judge.judge(np.flatnonzero(pooled))
    grade = np.full(len(pairs), UNPOOLED, np.int32)
    grade[judgments.pair] = judgments.grade
    return Qrels(pairs, grade)
