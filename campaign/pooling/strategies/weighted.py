"""Strategies that weigh the runs, and judge the document with the highest weighted sum."""

from abc import abstractmethod
from typing import Annotated

import numpy as np
from pydantic import Field

from campaign.core.arrays import Floats, Ints, Mask, grouped, position_in_segment
from campaign.pooling.candidates import Candidates
from campaign.pooling.stepwise import Stepwise
from campaign.pooling.strategies.fixed import Persistence, rbp_weights
from campaign.pooling.strategy import strategy


class Weighted(Stepwise):
    """A strategy that ranks candidates by a sum over the runs, whose weights it revises."""

    def __init__(self, candidates: Candidates, worth: Floats) -> None:
        """`worth` is what each entry adds to its candidate, for a run of weight 1."""
        from scipy.sparse import csr_array

        super().__init__(candidates)
        self.worth = worth
        # A grid of topics by candidates. Each row is shuffled, so argmax breaks ties at random.
        pairs, width = candidates.pairs, int(candidates.per_topic.max())
        shape = len(candidates.per_topic), width
        self._cell = np.empty(len(candidates), np.int64)
        by_lot = grouped(candidates.by_lot, pairs.topic)
        self._cell[by_lot] = pairs.topic * width + position_in_segment(pairs.offsets)
        self._in_cell = np.full(shape, -1)
        self._in_cell.ravel()[self._cell] = np.arange(len(candidates))
        self._barred = np.where(self._in_cell < 0, -np.inf, 0)
        places = self._cell[candidates.candidate], candidates.ranking
        self._sums = csr_array((worth, places), (self._barred.size, candidates.length.size))

    @abstractmethod
    def weights(self) -> Floats:
        """(topics, runs)."""

    @abstractmethod
    def update(self, rankings: Ints, worth: Floats, relevant: Mask) -> None:
        """For each entry of the documents just judged."""

    def choose(self, topics: Ints) -> Ints:
        value = (self._sums @ self.weights().ravel()).reshape(self._barred.shape) + self._barred
        chosen: Ints = self._in_cell[topics, value.argmax(axis=1)[topics]]
        return chosen

    def learn(self, topics: Ints, chosen: Ints, relevant: Mask) -> None:
        self._barred.ravel()[self._cell[chosen]] = -np.inf
        entries, which = self.entries(chosen)
        self.update(self.candidates.ranking[entries], self.worth[entries], relevant[which])


@strategy("rbp-b")
class RbpB(Weighted):
    """Method B: the highest Σ w·e, where e is the run's RBP residual so far. It uses no label."""

    def __init__(self, candidates: Candidates, p: Persistence = 0.8) -> None:
        super().__init__(candidates, rbp_weights(candidates, p))
        self.base = np.zeros(candidates.length.shape)
        self.residual = np.ones(candidates.length.shape)
        self._tail = p**candidates.length

    def weights(self) -> Floats:
        residual: Floats = np.maximum(self.residual, self._tail)  # rounding may go below it
        return residual

    def update(self, rankings: Ints, worth: Floats, relevant: Mask) -> None:
        self.residual.ravel()[rankings] -= worth
        self.base.ravel()[rankings] += worth * relevant


@strategy("rbp-c")
class RbpC(RbpB):
    """Method C: the highest Σ w·e·(b + e/2)³, where b is the run's RBP so far."""

    def weights(self) -> Floats:
        residual = super().weights()
        return residual * (self.base + residual / 2) ** 3


@strategy("hedge")
class Hedge(Weighted):
    """Aslam, Pavlu and Savell 2003: the highest Σ β^L·g, where g = ln(D/k) / ln D for D candidates,
    or its mean over a run's unused ranks. A run's loss L rises by g/2 for a non-relevant document,
    and falls by that for a relevant one.
    """

    def __init__(
        self, candidates: Candidates, beta: Annotated[float, Field(gt=0, lt=1)] = 0.1
    ) -> None:
        size, length = np.maximum(candidates.per_topic, 2)[:, None], candidates.length
        log_factorial = np.append(0, np.cumsum(np.log(np.arange(1, size.max() + 1))))
        mean_log_unused = (log_factorial[size] - log_factorial[length]) / np.maximum(
            size - length, 1
        )
        self._absent = np.where(size > length, 1 - mean_log_unused / np.log(size), 0)
        log_size = np.broadcast_to(np.log(size), length.shape).ravel()[candidates.ranking]
        # What a run gives every document cannot change the choice, so only the excess is summed.
        excess = 1 - np.log(candidates.rank) / log_size - self._absent.ravel()[candidates.ranking]
        super().__init__(candidates, excess)
        self._beta, self._loss = beta, np.where(length > 0, 0, np.inf)
        self._loss[~length.any(axis=1)] = 0

    def weights(self) -> Floats:
        weights: Floats = self._beta ** (self._loss - self._loss.min(axis=1, keepdims=True))
        return weights

    def learn(self, topics: Ints, chosen: Ints, relevant: Mask) -> None:
        self._loss[topics] += self._absent[topics] * (0.5 - relevant[:, None])
        super().learn(topics, chosen, relevant)

    def update(self, rankings: Ints, worth: Floats, relevant: Mask) -> None:
        self._loss.ravel()[rankings] += worth * (0.5 - relevant)
