"""Strategies that pick a run and judge its best unjudged document. Judged ones are skipped."""

from abc import abstractmethod

import numpy as np

from campaign.core.arrays import Floats, Ints, Keys, Mask, offsets_of
from campaign.core.randomness import generator, key_of, uniform
from campaign.core.settings import Share
from campaign.pooling.candidates import Candidates
from campaign.pooling.stepwise import Stepwise
from campaign.pooling.strategy import strategy


class Bandit(Stepwise):
    """Arrays of state are (topics, runs)."""

    def __init__(self, candidates: Candidates) -> None:
        super().__init__(candidates)
        shape = candidates.length.shape
        offsets = offsets_of(candidates.length.ravel())
        self._head, self._end = offsets[:-1].reshape(shape).copy(), offsets[1:].reshape(shape)
        self._queue = np.append(candidates.candidate, -1)
        topic_keys = np.array([key_of(topic) for topic in candidates.pairs.topics], np.uint64)
        self._keys: Keys = np.add.outer(topic_keys, np.arange(shape[1], dtype=np.uint64))
        self.pulled = np.zeros(shape[0], np.int64)
        self.stay = np.zeros(shape[0], np.bool_)
        """Keep to the run last pulled, while it lasts."""
        self.wins, self.losses = np.zeros(shape), np.zeros(shape)

    @abstractmethod
    def appeal(self, topics: Ints) -> Floats:
        """The run with the highest is pulled."""

    @abstractmethod
    def reward(self, topics: Ints, chosen: Ints, relevant: Mask) -> None: ...

    def choose(self, topics: Ints) -> Ints:
        appeal = np.array(self.appeal(topics))
        staying = np.flatnonzero(self.stay[topics])
        appeal[staying, self.pulled[topics[staying]]] = np.inf
        appeal[self._head[topics] == self._end[topics]] = -np.inf
        keys: Keys = np.add(self._keys[topics], self.steps[topics, None].astype(np.uint64) << 32)
        best = appeal == appeal.max(axis=1, keepdims=True)
        self.pulled[topics] = (best * uniform(keys, "pull", *self.candidates.seed)).argmax(axis=1)
        return self._queue.take(self._head[topics, self.pulled[topics]])

    def learn(self, topics: Ints, chosen: Ints, relevant: Mask) -> None:
        self.reward(topics, chosen, relevant)
        head, end = self._head.ravel(), self._end.ravel()
        moving = self.candidates.ranking[self.entries(chosen)[0]]
        while len(moving):
            moving = moving[(head[moving] < end[moving]) & self.judged[self._queue[head[moving]]]]
            head[moving] += 1

    def credit_all(self, chosen: Ints, relevant: Mask, memory: float = 1) -> None:
        """Every run that has the document shares its label."""
        entries, which = self.entries(chosen)
        rankings = self.candidates.ranking[entries]
        for count, outcome in ((self.wins.ravel(), relevant), (self.losses.ravel(), ~relevant)):
            count[rankings] = memory * count[rankings] + outcome[which]

    def credit_pulled(self, topics: Ints, relevant: Mask) -> None:
        self.wins[topics, self.pulled[topics]] += relevant
        self.losses[topics, self.pulled[topics]] += ~relevant


@strategy("move-to-front")
class MoveToFront(Bandit):
    """Cormack, Palmer and Clarke 1998: stay on a run while it gives relevant documents; at a
    non-relevant one, lower its priority and take a run of the highest.
    """

    def appeal(self, topics: Ints) -> Floats:
        return -self.losses[topics]

    def reward(self, topics: Ints, chosen: Ints, relevant: Mask) -> None:
        self.credit_pulled(topics, relevant)
        self.stay[topics] = relevant


@strategy("max-mean")
class MaxMean(Bandit):
    """Losada, Parapar and Barreiro's MaxMean: the run with the highest (1 + a) / (2 + a + b), where
    a and b count its judged relevant and non-relevant documents. Before an update they are
    multiplied by `rate`; below 1 this is the non-stationary form, which stays on a run after a hit.
    """

    def __init__(self, candidates: Candidates, rate: Share = 1) -> None:
        super().__init__(candidates)
        self._rate = rate

    def appeal(self, topics: Ints) -> Floats:
        return (1 + self.wins[topics]) / (2 + self.wins[topics] + self.losses[topics])

    def reward(self, topics: Ints, chosen: Ints, relevant: Mask) -> None:
        self.credit_all(chosen, relevant, self._rate)
        self.stay[topics] = relevant & (self._rate < 1)


@strategy("max-mean-ns")
def non_stationary_max_mean(candidates: Candidates) -> MaxMean:
    """`max-mean` with `rate` 0: only a run's latest label counts."""
    return MaxMean(candidates, rate=0)


@strategy("thompson")
class Thompson(Bandit):
    """The Bayesian learning automaton: the run with the highest draw from Beta(1 + a, 1 + b)."""

    def __init__(self, candidates: Candidates) -> None:
        super().__init__(candidates)
        self._random = [generator("thompson", *candidates.seed, t) for t in candidates.pairs.topics]

    def appeal(self, topics: Ints) -> Floats:
        return np.array(
            [self._random[t].beta(1 + self.wins[t], 1 + self.losses[t]) for t in topics]
        )

    def reward(self, topics: Ints, chosen: Ints, relevant: Mask) -> None:
        self.credit_all(chosen, relevant)


@strategy("ucb")
class UpperConfidenceBound(Bandit):
    """UCB1-tuned: try each run, then take the highest μ + √(ln t / m · min(¼, μ(1 − μ) +
    √(2 ln t / m))), for a mean μ over m of the t pulls so far.
    """

    def appeal(self, topics: Ints) -> Floats:
        pulls = self.wins[topics] + self.losses[topics]
        mean = self.wins[topics] / np.maximum(pulls, 1)
        doubt = np.log(np.maximum(self.steps[topics, None], 1)) / np.maximum(pulls, 1)
        bonus = np.sqrt(doubt * np.minimum(0.25, mean * (1 - mean) + np.sqrt(2 * doubt)))
        return np.where(pulls > 0, mean + bonus, np.inf)

    def reward(self, topics: Ints, chosen: Ints, relevant: Mask) -> None:
        self.credit_pulled(topics, relevant)
