"""What can be said of a run that did not help to build the pool."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from campaign.core.arrays import Floats, Ints, ratio, segment_index
from campaign.core.matches import Matches
from campaign.core.qrels import Qrels
from campaign.core.randomness import generator
from campaign.core.workers import Workers
from campaign.judging.cost import Meter
from campaign.scoring.labels import Gains, Labels
from campaign.scoring.names import parse_measures
from campaign.scoring.scorer import Scorer, overall
from campaign.studies.leave_out import Contributions


@dataclass(frozen=True)
class UnpooledRun:
    run: str
    group: str
    judged: float
    map: float
    bpref: float
    condensed_map: float
    corrected_map: float
    """Webber and Park (2009): plus the mean loss of pooled runs left out as this one is."""
    ndcg: float
    bootstrapped_ndcg: float
    bootstrapped_low: float
    bootstrapped_high: float
    truth_map: float | None
    holes: int
    """Unjudged pairs within the pool's depth."""
    hours: float
    cost: float | None


@dataclass(frozen=True, eq=False)
class UnpooledStudy:
    scorer: Scorer
    contributions: Contributions
    truth: Qrels | None
    meter: Meter
    cutoff: int
    samples: int
    seed: int

    def run(self, workers: Workers) -> list[UnpooledRun]:
        scorer, contributions = self.scorer, self.contributions
        qrels, run_metadata = contributions.final.qrels, scorer.runs.run_metadata
        outsiders = [at for at in range(len(run_metadata)) if at not in contributions.contributors]
        if not outsiders:
            return []
        names = [f"judged@{self.cutoff}", "map", "bpref", "AP'", f"nDCG@{self.cutoff}"]
        judged, ap, bpref, condensed, ndcg = _scores(scorer, qrels, names).tolist()
        truth = _scores(scorer, self.truth, ["map"])[0].tolist() if self.truth else None
        pooled_groups = contributions.members("group")
        # A run whose siblings were pooled loses only what a single left-out run does.
        kinds = {run_metadata[at].group_name in pooled_groups for at in outsiders}
        loss = {has_sibling: self._mean_loss(has_sibling, ap, workers) for has_sibling in kinds}
        bootstrap = NdcgBootstrap(qrels, scorer.conventions.gains, self.cutoff)
        scored = np.isin(qrels.topics, scorer.topics)

        def describe(at: int) -> UnpooledRun:
            metadata, matches = run_metadata[at], scorer.matches[at]
            random = generator("bootstrap", self.seed, metadata.name)
            drawn = bootstrap.draw(matches, self.samples, random)[scored]
            low, high = np.quantile(drawn.mean(axis=0), [0.025, 0.975]).tolist()
            known = (matches.rank <= contributions.depth) & qrels.judged[matches.pair]
            holes = int(np.minimum(matches.length, contributions.depth).sum() - known.sum())
            final = contributions.final
            cost = self.meter.price(final.total * holes / final.paid.sum(), overhead=0)
            return UnpooledRun(
                metadata.name,
                metadata.group_name,
                judged[at],
                ap[at],
                bpref[at],
                condensed[at],
                ap[at] + loss[metadata.group_name in pooled_groups],
                ndcg[at],
                float(drawn.mean()),
                low,
                high,
                truth[at] if truth else None,
                holes,
                cost.hours,
                cost.money,
            )

        return workers.map("Bootstrapping unpooled runs", describe, outsiders)

    def _mean_loss(self, singly: bool, full: Sequence[float], workers: Workers) -> float:
        def losses(runs: list[int]) -> list[float]:
            view = self.contributions.without(runs).qrels
            without = _scores(self.scorer.only(runs), view, ["map"])[0]
            return [full[at] - score for at, score in zip(runs, without, strict=True)]

        members = list(self.contributions.members("run" if singly else "group").values())
        if len(members) < 2:  # leaving out the only one would empty the qrels
            return np.nan
        return float(np.concatenate(workers.map("Leaving out", losses, members)).mean())


def _scores(scorer: Scorer, view: Qrels, names: Sequence[str]) -> Floats:
    measures = parse_measures(names)
    return overall(measures, scorer.topics, scorer.by_topic([view], measures)[0])


class NdcgBootstrap:
    """Fröbe et al. 2023. Each unjudged document in the top k draws a grade from the mean of the
    topic's and the ranking's judged shares. A draw uses up a judged document of that grade from
    outside the top k, or steps down a grade if none is left, so the ideal ranking stays as it is.
    """

    def __init__(self, qrels: Qrels, gains: Gains, cutoff: int) -> None:
        self._qrels, self._cutoff = qrels, cutoff
        self._grades = np.union1d(qrels.grade[qrels.judged], [0])
        self._gain = gains.of(self._grades)
        self._in_topic = self._counts(qrels.pairs.topic[qrels.judged], qrels.grade[qrels.judged])
        self._ideal = Labels(qrels).ideal_dcg(gains, cutoff)

    def draw(self, matches: Matches, samples: int, random: np.random.Generator) -> Floats:
        """(topics, samples) of nDCG."""
        top = matches.where((matches.rank <= self._cutoff) & self._qrels.judged[matches.pair])
        topic, grade = segment_index(top.offsets), self._qrels.grade[top.pair]
        in_run = self._counts(topic, grade)
        shares = sum(ratio(n, n.sum(axis=1, keepdims=True)) for n in (self._in_topic, in_run))
        bounds = np.cumsum(ratio(shares, np.sum(shares, axis=1, keepdims=True)), axis=1)[:, :-1]
        discount = 1 / np.log2(np.arange(self._cutoff) + 2)
        gain = self._gain[np.searchsorted(self._grades, grade)] * discount[top.rank - 1]
        dcg = np.tile(np.bincount(topic, gain, len(bounds))[:, None] * 1.0, samples)
        hole = np.arange(self._cutoff) < matches.length.T
        hole[topic, top.rank - 1] = False
        spare = np.repeat((self._in_topic - in_run).T[:, :, None], samples, axis=2)
        for rank in range(self._cutoff):
            rows = np.flatnonzero(hole[:, rank])
            drawn = (random.random((len(rows), samples))[..., None] > bounds[rows, None]).sum(
                axis=2
            )
            for level in range(len(self._grades) - 1, 0, -1):
                drawn -= (drawn == level) & (spare[level, rows] <= 0)
                spare[level, rows] -= drawn == level
            dcg[rows] += self._gain[drawn] * (drawn > 0) * discount[rank]
        return ratio(dcg, self._ideal[:, None])

    def _counts(self, topic: Ints, grade: Ints) -> Ints:
        """(topics, grades)."""
        counts = np.zeros((len(self._qrels.topics), len(self._grades)), np.int64)
        np.add.at(counts, (topic, np.searchsorted(self._grades, grade)), 1)
        return counts
