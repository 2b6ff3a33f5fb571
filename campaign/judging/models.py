"""Models of how an assessor errs. Each turns true grades into given ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from campaign.core.arrays import Floats, Ints, Mask
from campaign.core.plugins import checked_numbers
from campaign.core.problems import quoted, refusal
from campaign.core.registry import Registry
from campaign.core.settings import Amount, Positive, Share

assessor_model: Registry[Ints] = Registry("assessor model")

Shift = Annotated[float, Field(ge=-20, le=20)]
Chance = Annotated[float, Field(gt=0, lt=1)]


def relabelled(grade: Ints, relevant: Mask, threshold: int) -> Ints:
    """Where `relevant` disagrees with the grade, 0 or the lowest relevant grade."""
    return np.where(relevant == (grade >= threshold), grade, relevant * np.int32(threshold))


@dataclass(frozen=True, eq=False)
class Work:
    """Pairs put to one assessor, topic by topic and in the order seen. One element a pair."""

    truth: Ints
    draw: Floats
    """Uniform, and fixed by the seed, the trial, the assessor and the two ids."""
    threshold: int
    best_rank: Ints
    """In any run of the track."""
    topic: Ints
    topic_relevant: Ints
    topic_labels: Ints
    """With `topic_relevant`, the topic's totals in the truth, which no pool depth changes."""
    topic_pool: Ints
    position: Ints
    """How many of the topic's pairs this assessor has already judged."""
    said_relevant: Ints
    """How often they said relevant in the topic before this batch."""
    last_said: Mask
    """Their last answer in the topic before this batch."""

    @property
    def relevant(self) -> Mask:
        return self.truth >= self.threshold

    def saying(self, relevant: Mask) -> Ints:
        return relabelled(self.truth, relevant, self.threshold)

    def prior(self, alpha: float, beta: float) -> Floats:
        return (alpha + self.topic_relevant) / (alpha + beta + self.topic_labels)

    def patient(self, alpha: float, beta: float) -> Mask:
        patience = (alpha + self.topic_relevant) / (beta + self.topic_labels)
        return self.position < patience * self.topic_pool


def given_grades(model: str, parameters: Mapping[str, object], work: Work) -> Ints:
    who, given = f"the assessor model {quoted(model)}", assessor_model.resolve(model).meaning
    grade = checked_numbers(given(work, **parameters), work.truth.shape, who, "a grade a pair")
    if not np.isfinite(grade).all():
        raise refusal("plugin", f"{who} returned NaN or infinity", "Return whole grades.")
    return grade


@assessor_model("perfect")
def perfect(work: Work) -> Ints:
    """Gives the true grade."""
    return work.truth


@assessor_model("flip")
def flip(work: Work, miss: Share = 0, false_alarm: Share = 0) -> Ints:
    """Misses a relevant document, or passes a non-relevant one, at fixed rates."""
    return work.saying(work.relevant ^ (work.draw < np.where(work.relevant, miss, false_alarm)))


@assessor_model("signal-detection")
def signal_detection(work: Work, discrimination: Amount = 2, strictness: Shift = 0) -> Ints:
    """For discrimination d′ and strictness c: finds Φ(d′/2 − c) of the relevant documents, and
    passes Φ(−d′/2 − c) of the others.
    """
    miss, false_alarm = (
        NormalDist().cdf(c - discrimination / 2) for c in (strictness, -strictness)
    )
    return flip(work, miss, false_alarm)


def _stochastic(matrix: list[list[float]]) -> list[list[float]]:
    if len({len(row) for row in matrix}) != 1 or any(abs(sum(row) - 1) > 0.02 for row in matrix):
        raise ValueError("Give rows of one length, each adding up to 1")
    return matrix


@assessor_model("confusion")
def confusion(
    work: Work, matrix: Annotated[list[list[Share]], AfterValidator(_stochastic)]
) -> Ints:
    """Row g of `matrix` is the chance of each grade from 0 when the truth is g. Higher true grades
    use the last row. `fit` takes the matrix from two qrels files instead.
    """
    bounds = np.cumsum(matrix, axis=1)
    bounds /= bounds[:, -1:]
    grade: Ints = (work.draw[:, None] > bounds.take(work.truth, axis=0, mode="clip")).sum(axis=1)
    return grade


@assessor_model("rank-dependent")
def rank_dependent(
    work: Work, miss: Chance = 0.2, false_alarm: Chance = 0.05, slope: Shift = 0.5
) -> Ints:
    """Errs at these rates on a document whose best rank in any run is 10. The log odds of saying
    relevant fall by `slope` for each unit of ln(rank).
    """
    chance = np.where(work.relevant, 1 - miss, false_alarm)
    odds = chance / (1 - chance) * (work.best_rank / 10) ** -slope
    return work.saying(work.draw < odds / (1 + odds))


@assessor_model("random")
def at_random(work: Work, alpha: Positive = 1, beta: Positive = 1) -> Ints:
    """Says relevant with the prior chance q = (α + R) / (α + β + J), for a topic with J labels."""
    return work.saying(work.draw < work.prior(alpha, beta))


@assessor_model("optimistic")
def optimistic(work: Work, alpha: Positive = 1, beta: Positive = 1) -> Ints:
    """Passes a non-relevant document with chance q."""
    return work.saying(work.relevant | (work.draw < work.prior(alpha, beta)))


@assessor_model("pessimistic")
def pessimistic(work: Work, alpha: Positive = 1, beta: Positive = 1) -> Ints:
    """Misses a relevant document with chance 1 − q."""
    return work.saying(work.relevant & (work.draw < work.prior(alpha, beta)))


@assessor_model("unenthusiastic")
def unenthusiastic(work: Work, alternating: bool = False) -> Ints:
    """Says non-relevant every time, or every other time."""
    return work.saying((work.position % 2 == 1) & alternating)


@assessor_model("disgruntled")
def disgruntled(work: Work, alpha: Positive = 1, beta: Positive = 1) -> Ints:
    """Is right for the first λ = (α + R) / (β + J) of a topic's pool, then says non-relevant."""
    return work.saying(work.relevant & work.patient(alpha, beta))


@assessor_model("lazy")
def lazy_copier(work: Work, alpha: Positive = 1, beta: Positive = 1) -> Ints:
    """Is right for the first λ of a topic's pool. If those answers all agree, repeats it after."""
    patient = work.patient(alpha, beta)
    earlier = work.position[np.searchsorted(work.topic, work.topic)]
    seen = earlier + np.bincount(work.topic, patient)[work.topic]
    said = work.said_relevant + np.bincount(work.topic, patient & work.relevant)[work.topic]
    copies = ~patient & ((said == 0) | (said == seen))
    return work.saying(np.where(copies, said > 0, work.relevant))


@assessor_model("fatigued")
def fatigued(work: Work, stamina: Positive = 500, alpha: Positive = 1, beta: Positive = 1) -> Ints:
    """After n of a topic's pairs, answers by q alone with chance 1 − exp(−n / stamina)."""
    tired = 1 - np.exp(-work.position / stamina)
    guess = work.draw < tired * work.prior(alpha, beta)
    return work.saying(np.where(work.draw < tired, guess, work.relevant))


@assessor_model("markovian")
def markovian(work: Work, inertia: Share = 0.2) -> Ints:
    """Repeats the last answer with chance `inertia`, and is otherwise right."""
    repeats = (work.draw < inertia) & (work.position > 0)
    starts_topic = np.diff(work.topic, prepend=-1) != 0
    own = np.where(repeats, work.last_said, work.relevant)
    source = np.maximum.accumulate(np.arange(len(own)) * (starts_topic | ~repeats))
    return work.saying(own[source])


assessor_model.seal()
