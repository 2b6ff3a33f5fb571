"""The assessor-noise study: the final qrels with errors added."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from campaign.core.arrays import ratio
from campaign.core.randomness import uniform
from campaign.core.settings import OneOrMore
from campaign.judging.assessed import Assessed
from campaign.judging.models import relabelled
from campaign.render.figures import Axis
from campaign.studies.context import StudyContext
from campaign.studies.levels.level import Level, LevelScale
from campaign.studies.levels.study import LevelFindings, LevelStudy
from campaign.studies.levels.tables import Columns
from campaign.studies.study import Trials

Rate = Annotated[Decimal, Field(ge=0, le=1, decimal_places=8)]


class NoiseFindings(LevelFindings):
    """Adds how often errors change the best run."""

    def remarks(self) -> Iterator[str]:
        chances = ", ".join(f"{each.winner_changes:.0%} at {each.level}" for each in self.levels)
        yield f"The chance that errors change the winner on {self.levels[0].measure} is {chances}."

    def score_columns(self) -> Columns:
        return {**super().score_columns(), "New winner": lambda each: f"{each.winner_changes:.0%}"}


class NoiseStudy(LevelStudy):
    """Random errors. A trial draws once a pair, so an error recurs at every higher rate."""

    rates: Annotated[OneOrMore[Rate], Field(min_length=1, max_length=100)] = [
        Decimal(rate) for rate in ("0.01", "0.02", "0.05", "0.1", "0.2")
    ]
    errors: Literal["both", "miss", "false_alarm", "balanced"] = "both"
    """`balanced` misses at the rate, and adds as many false alarms as there are misses."""
    trials: Trials = 20

    title = "Assessor noise"
    shown_by = NoiseFindings
    scale = LevelScale(
        quantity="error rate",
        axis=Axis("Error rate (share of judgments)", from_zero=True),
        column="Rate",
        condition="With assessors' errors added",
        reach="up to an error rate of {}",
        listed="rates {}",
        higher_is_poorer=True,
    )

    def make_levels(self, context: StudyContext) -> Iterator[Level]:
        final, threshold, seed = context.final, context.threshold, context.seed
        qrels = final.qrels
        relevant = qrels.grade >= threshold
        nonrelevant = qrels.judged & ~relevant
        # What the rate is multiplied by, for each pair.
        weight = np.zeros(len(relevant))
        if self.errors != "false_alarm":
            weight[relevant] = 1
        if self.errors == "balanced":
            odds = ratio(*map(qrels.pairs.per_topic, (relevant, nonrelevant)))
            weight[nonrelevant] = odds[qrels.pairs.topic[nonrelevant]]
        elif self.errors != "miss":
            weight[nonrelevant] = 1

        def view(rate: Decimal, trial: int) -> Assessed:
            errs = uniform(qrels.pairs.text_keys, "noise", seed, trial) < float(rate) * weight
            grade = relabelled(qrels.grade, np.logical_xor(relevant, errs), threshold)
            return replace(final, qrels=replace(qrels, grade=grade))

        for rate in sorted(set(self.rates)):
            for trial in range(1, self.trials + 1):
                yield Level(f"{rate:f}", partial(view, rate, trial), trial=trial)
