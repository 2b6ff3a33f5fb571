"""The assessor-noise study: the final qrels with errors added."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Literal

import numpy as np

from campaign.core.arrays import ratio
from campaign.core.randomness import uniform
from campaign.judging.assessed import Assessed
from campaign.judging.models import relabelled
from campaign.studies.levels import Level

Errors = Literal["both", "miss", "false_alarm", "balanced"]
"""`balanced` misses at the rate, and adds as many false alarms as there are misses."""


def noise_levels(
    rates: Sequence[Decimal], trials: int, errors: Errors, full: Assessed, threshold: int, seed: int
) -> list[Level]:
    """A trial draws once for each pair, so an error at one rate is an error at every higher one."""
    qrels = full.qrels
    relevant = qrels.grade >= threshold
    nonrelevant = qrels.judged & ~relevant
    odds = ratio(*map(qrels.pairs.per_topic, (relevant, nonrelevant)))[qrels.pairs.topic]
    false_alarms = odds if errors == "balanced" else float(errors != "miss")
    proneness = relevant * (errors != "false_alarm") + nonrelevant * false_alarms

    def view(rate: Decimal, trial: int) -> Assessed:
        errs = uniform(qrels.pairs.text_keys, "noise", seed, trial) < float(rate) * proneness
        grade = relabelled(qrels.grade, np.logical_xor(relevant, errs), threshold)
        return replace(full, qrels=replace(qrels, grade=grade))

    return [
        Level("assessor_noise", f"{rate:f}", partial(view, rate, trial), trial)
        for rate in sorted(set(rates))
        for trial in range(1, trials + 1)
    ]
