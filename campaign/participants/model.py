"""The model behind synthetic runs, on integers.

A run's score for a document is the document's appeal to every system, plus noise that the run
partly shares with its group and its family, plus the run's quality if the document is relevant.
Appeal is minus the log of the document's place in the ranking that all systems would agree on.
"""

from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from campaign.core.arrays import Floats, Ints, Singles, slices
from campaign.core.randomness import generator
from campaign.participants.field import Synthetic

TYPES = ("lexical", "neural", "manual")
_NEURAL, _MANUAL = 1, 2
_GROUP_SHARE_OF_SKILL = 0.8
_STARTS = 1 << 20
_CACHED = 1 << 20
"""Scores drawn at a time, so that a large field's stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class TopicDraw:
    """Documents are numbered from 0, the non-relevant ones first."""

    nonrelevant: int
    relevant: int
    top: Ints
    """(runs, depth), best first."""
    scores: Floats


class Model:
    """Draws a synthetic field: its groups, its runs and each topic's rankings."""

    def __init__(self, field: Synthetic, topics: int, seed: int) -> None:
        self.field, self.seed = field, seed
        random = generator("field", seed)
        group_skill = _spread(random, field.groups)
        # Groups range evenly from one run to twice the mean, less one.
        extra = (field.runs - field.groups) * np.linspace(0, 1, field.groups + 1) ** 2
        sizes = 1 + np.diff(np.rint(extra)).astype(np.int64)
        self.group = np.repeat(np.arange(field.groups), sizes[_unrelated(group_skill, np.sqrt(3))])
        self.priority = np.arange(field.runs) - np.searchsorted(self.group, self.group) + 1
        turn = np.argsort(np.lexsort((random.random(field.runs), self.priority)))
        self.pooled = turn < (field.pooled or field.runs)
        share = (_unrelated(group_skill, np.sqrt(2)) + 0.5) / field.groups
        self._group_type = np.select(
            [share > 1 - field.manual, share < field.neural], [_MANUAL, _NEURAL]
        )
        self.type = self._group_type[self.group]
        skill = np.sqrt(_GROUP_SHARE_OF_SKILL) * group_skill[self.group]
        skill += np.sqrt(1 - _GROUP_SHARE_OF_SKILL) * _spread(random, field.runs)
        self._quality = field.quality + field.quality_spread * skill
        self._quality += np.array([0, field.neural_advantage, field.manual_advantage])[self.type]
        # Weak runs stray from the consensus, and so do some good ones, which shallow pools miss.
        style = np.sort(group_skill)[_unrelated(group_skill, (1 + np.sqrt(5)) / 2)]
        straying = 0.8 * style[self.group] - 0.6 * skill
        self._noise = (field.noise * np.exp(field.noise_spread * straying)).astype(np.float32)
        sizes = np.exp(field.relevant_spread * _spread(random, topics))
        sizes = np.rint(sizes * field.relevant / sizes.mean())
        self._relevant = np.clip(sizes, 1, field.documents // 2).astype(np.int64)
        self._difficulty = field.difficulty + field.difficulty_spread * _spread(random, topics)

    def draw(self, topic: int, depth: int) -> TopicDraw:
        field, random = self.field, generator("topic", self.seed, topic)
        nonrelevant, relevant = field.nonrelevant, int(self._relevant[topic])
        # Slices of one long table of normal draws are far cheaper than fresh draws.
        table = _normals(self.seed, 1 << (nonrelevant + relevant).bit_length())
        windows = sliding_window_view(table, nonrelevant + relevant)
        starts = random.choice(_STARTS, field.runs + 2 * field.groups + 3, replace=False)
        of_run, of_group, of_reach, of_family, (of_place,) = np.split(
            starts, np.cumsum([field.runs, field.groups, field.groups, 2])
        )
        family_part = field.family_likeness * field.group_likeness
        shared = windows[of_group] * np.float32(np.sqrt(field.group_likeness - family_part))
        families = windows[of_family] * np.float32(np.sqrt(family_part))
        shared += families[(self._group_type == _NEURAL).astype(np.int64)]
        place_cost = np.log(field.crowding + np.arange(1, nonrelevant + 1, dtype=np.float32))

        spread = field.findability_spread * windows[of_place, :relevant]
        place = np.tile(relevant * np.exp(self._difficulty[topic] + spread), (field.groups, 1))
        # A manual run finds some relevant documents however low the systems would rank them.
        chance = 1 / (1 + np.exp(1.7 * windows[of_reach, :relevant]))  # close to uniform
        found = (chance < field.manual_reach) & (self._group_type == _MANUAL)[:, None]
        place[found] = 1
        swing = field.topic_swing * random.normal(size=field.groups)[self.group]
        appeal, skill = -np.log(field.crowding + place), (self._quality + swing)[:, None]

        def best(runs: slice) -> tuple[Ints, Singles]:
            scores = windows[of_run[runs]]
            scores *= np.float32(np.sqrt(1 - field.group_likeness))
            scores += shared[self.group[runs]]
            scores *= self._noise[runs, None]
            scores[:, :nonrelevant] -= place_cost
            scores[:, nonrelevant:] += appeal[self.group[runs]] + skill[runs]
            return _highest(scores, depth)

        top, kept = zip(*map(best, slices(field.runs, _CACHED // windows.shape[1])), strict=True)
        return TopicDraw(nonrelevant, relevant, np.vstack(top), np.vstack(kept, dtype=np.float64))


def _highest(scores: Singles, depth: int) -> tuple[Ints, Singles]:
    """Each row's best columns, in order, and their scores."""
    rows = np.arange(len(scores))[:, None]
    top = np.argpartition(scores, -depth, axis=1)[:, -depth:]
    kept = scores.take(top + rows * scores.shape[1])
    order = np.argsort(-kept, axis=1) + rows * depth
    return top.take(order), kept.take(order)


@lru_cache(maxsize=4)
def _normals(seed: int, longest_window: int) -> Singles:
    return generator("normals", seed).standard_normal(_STARTS + longest_window, np.float32)


def _spread(random: np.random.Generator, count: int) -> Floats:
    """The normal quantiles in random order, so that totals vary little from seed to seed."""
    return random.permutation([NormalDist().inv_cdf((at + 0.5) / count) for at in range(count)])


def _unrelated(values: Floats, irrational: float) -> Ints:
    """Places in an order that, unlike a random one, never follows the values by chance."""
    places = np.argsort(np.argsort((np.arange(len(values)) + 0.5) * irrational % 1))
    return places[np.argsort(np.argsort(values))]
