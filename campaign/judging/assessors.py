"""A simulated panel: who judges which pair, and what they say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from campaign.core.arrays import Ints, Keys, offsets_of, position_in_segment
from campaign.core.judge import Judgments
from campaign.core.qrels import UNJUDGED, Qrels
from campaign.core.randomness import uniform
from campaign.judging.cost import Meter
from campaign.judging.models import Work, given_grades


@dataclass(frozen=True)
class Assessor:
    """A named assessor, and the model of their errors."""

    name: str
    model: str = "perfect"
    parameters: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Panel:
    """A track's assessors, and how the pairs are shared among them."""

    assessors: Sequence[Assessor]
    owner: Ints
    """(topics,): who judges all of a topic's pairs."""
    overlap: float = 0
    """The share of pairs that get more than one judgment."""
    judges: int = 2
    """How many each of those gets."""
    adjudicator: int | None = None
    """Judges only the pairs on which the others differ."""

    def judgments_wanted(self, pair_keys: Keys, seed: tuple[int, ...]) -> Ints:
        return np.where(uniform(pair_keys, "overlap", *seed) < self.overlap, self.judges, 1)


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """What the assessor models start from."""

    truth: Qrels
    threshold: int
    best_rank: Ints
    topic_relevant: Ints
    topic_labels: Ints
    topic_pool: Ints


class SimulatedJudge:
    """A simulated panel. It counts each assessor's work in each topic, as some models tire."""

    def __init__(
        self, ground_truth: GroundTruth, panel: Panel, meter: Meter, seed: int, trial: int
    ) -> None:
        self._ground_truth, self._panel, self._meter = ground_truth, panel, meter
        self._seed = seed, trial
        self._table = ground_truth.truth.pairs
        self._regulars = np.array(
            [at for at in range(len(panel.assessors)) if at != panel.adjudicator]
        )
        shape = len(panel.assessors), len(self._table.topics)
        self._seen, self._said = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        self._last = np.zeros(shape, np.bool_)

    def judge(self, pairs: Ints) -> Judgments:
        panel = self._panel
        owner = panel.owner[self._table.topic[pairs]]
        if not panel.overlap:
            return self._judgments(pairs, owner)
        keys = self._table.text_keys[pairs]
        counts = panel.judgments_wanted(keys, self._seed)
        offsets, others = offsets_of(counts), len(self._regulars) - 1
        slot, turn = np.repeat(np.arange(len(pairs)), counts), position_in_segment(offsets)
        # After the owner come the other regulars, in a circle that starts anywhere.
        start = (uniform(keys, "second", *self._seed) * others).astype(np.int64)
        step = np.where(turn > 0, 1 + (start[slot] + turn) % others, 0)
        who = self._regulars[(np.searchsorted(self._regulars, owner)[slot] + step) % (others + 1)]
        made = self._judgments(pairs[slot], who)
        if panel.adjudicator is None:
            return made
        disputed = np.unique(slot[made.grade != made.grade[offsets[slot]]])
        adjudications = self._judgments(
            pairs[disputed], np.full(len(disputed), panel.adjudicator), True
        )
        order = np.argsort(np.append(slot, disputed), kind="stable")
        return Judgments.concat([made, adjudications]).take(order)

    def _judgments(self, pairs: Ints, who: Ints, adjudication: bool = False) -> Judgments:
        grade, seconds = np.full(len(pairs), UNJUDGED, np.int32), np.zeros(len(pairs))
        known = self._ground_truth.truth.grade[pairs] >= 0
        for index in np.flatnonzero(np.bincount(who)).tolist():
            rows, name = np.flatnonzero(who == index), self._panel.assessors[index].name
            keys = self._table.text_keys[pairs[rows]]
            seconds[rows] = self._meter.drawn_seconds(
                pairs[rows], adjudication, keys, *self._seed, name
            )
            rows = rows[known[rows]]
            rows = rows[np.argsort(self._table.topic[pairs[rows]], kind="stable")]
            grade[rows] = self._grades(index, pairs[rows])
        return Judgments(pairs, who, grade, seconds, np.full(len(pairs), adjudication))

    def _grades(self, index: int, pairs: Ints) -> Ints:
        ground_truth, assessor = self._ground_truth, self._panel.assessors[index]
        topic = self._table.topic[pairs]
        seen, said, last = self._seen[index], self._said[index], self._last[index]
        counts = np.bincount(topic, minlength=len(seen))
        work = Work(
            truth=ground_truth.truth.grade[pairs],
            draw=uniform(self._table.text_keys[pairs], "assessor", *self._seed, assessor.name),
            threshold=ground_truth.threshold,
            best_rank=ground_truth.best_rank[pairs],
            topic=topic,
            topic_relevant=ground_truth.topic_relevant[topic],
            topic_labels=ground_truth.topic_labels[topic],
            topic_pool=ground_truth.topic_pool[topic],
            position=seen[topic] + position_in_segment(offsets_of(counts)),
            said_relevant=said[topic],
            last_said=last[topic],
        )
        grade = given_grades(assessor.model, assessor.parameters, work)
        relevant = grade >= ground_truth.threshold
        seen += counts
        said += np.bincount(topic[relevant], minlength=len(said))
        last[counts > 0] = relevant[np.cumsum(counts)[counts > 0] - 1]
        return grade
