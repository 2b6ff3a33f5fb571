"""The bias study: who found what, and how much may still be unfound."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from itertools import combinations
from typing import Annotated

import numpy as np
from pydantic import Field

from campaign.core.arrays import Floats, Ints, offsets_of, ratio, slices
from campaign.core.qrels import UNJUDGED, UNPOOLED
from campaign.core.runs import RunSet
from campaign.core.settings import OneOrMore
from campaign.core.tabular import Row
from campaign.core.workers import Workers
from campaign.pooling.coverage import COVERED
from campaign.pooling.depth import intern_tops
from campaign.render.blocks import Block, Paragraph, Table
from campaign.studies.context import StudyContext, TrackFacts
from campaign.studies.findings import BRIEF_ROWS, Findings, Stored, records_of
from campaign.studies.study import Measured, Study

_FEWEST_DEPTHS_TO_FIT = 3


class BiasStudy(Study):
    """Each group's share of the pool, the runs' overlap, and estimates of what is unfound."""

    extrapolate_to: OneOrMore[Annotated[int, Field(ge=1, le=100_000)]] | None = None

    title = "Contributions to the pool"
    always_stored = Stored(keys={"completeness": None})

    def usual(self, context: StudyContext) -> Mapping[str, object]:
        deepest = min(context.depth, context.scorer.runs.longest)
        return {"extrapolate_to": [2 * deepest, 5 * deepest]}

    def run(self, context: StudyContext, measured: Measured, workers: Workers) -> Findings:
        return _bias(context, self.extrapolate_to) if self.extrapolate_to else Findings()


@dataclass(frozen=True)
class GroupShare:
    """The pairs that a group brought to the pool, and those that no other group did."""

    group: str
    runs: int
    judged: int
    relevant: int
    unique_judged: int
    unique_relevant: int


@dataclass(frozen=True)
class Extrapolation:
    """Zobel's (1998) fit: depth p adds C·p^s − 1 relevant documents."""

    scale: float
    exponent: float
    relevant_at: dict[int, float]


@dataclass(frozen=True, eq=False)
class BiasFindings(Findings):
    """Who found the relevant documents, and how many more there may be."""

    track: TrackFacts
    groups: list[GroupShare]
    overlap: Floats
    """(runs, runs): the pairs in both tops, over those in either, at the pool's depth."""
    found: int
    """The relevant documents that the pooled runs brought."""
    relevant_floor: float
    """Chao's capture-recapture estimate of all the relevant documents. It runs low."""
    extrapolation: Extrapolation | None

    def sentences(self) -> Iterator[str]:
        unique, most = sum(group.unique_relevant for group in self.groups), self.groups[0]
        yield (
            f"Of the pool's {self.found:,} relevant documents, {unique:,} came from one group "
            f"alone. {most.group} has the most, {most.unique_relevant:,}."
        )
        if not self.track.covered:
            return
        sentence = (
            f"Capture-recapture puts all relevant documents at {self.relevant_floor:,.0f} or more; "
            "it is a floor, and usually a low one."
        )
        if self.extrapolation:
            forecast = self.extrapolation.relevant_at.items()
            depths = " and ".join(f"{count:,.0f} by depth {depth}" for depth, count in forecast)
            sentence += f" Zobel's extrapolation, a rough guide, expects {depths}."
        yield sentence

    def tables(self, *, brief: bool) -> Iterator[Block]:
        shown = map(astuple, self.groups[: BRIEF_ROWS if brief else None])
        rows = [[group, *(f"{count:,}" for count in counts)] for group, *counts in shown]
        header = ["Group", "Runs", "Judged", "Relevant", "Unique", "Unique relevant"]
        yield Table(header, rows, sortable=True)
        yield Paragraph(
            "groups.csv has every group, and overlap.csv the overlap of every two runs."
        )

    def stored(self) -> Stored:
        completeness = {
            "found": self.found,
            "floor": self.relevant_floor,
            "extrapolation": self.extrapolation and asdict(self.extrapolation),
        }
        return Stored(
            tables={
                "overlap": (("run", "other", "overlap"), self._overlap_rows()),
                "groups": records_of(GroupShare, self.groups),
            },
            keys={"completeness": completeness},
        )

    def _overlap_rows(self) -> Iterator[Row]:
        overlap, runs = self.overlap.tolist(), enumerate(self.track.run_metadata)
        for (i, run), (j, other) in combinations(runs, 2):
            yield run.name, other.name, overlap[i][j]


def _bias(context: StudyContext, depths: Sequence[int]) -> BiasFindings:
    runs, contributions, pool = context.scorer.runs, context.contributions, context.pool
    qrels, members = context.final.qrels, contributions.members("group")
    relevant = (qrels.grade >= context.threshold) & (contributions.by_all > 0)
    finders = np.zeros(len(relevant), np.int64)
    groups = []
    for name, own in members.items():
        times = contributions.times_brought(own)
        brought = times > 0
        unique = brought & (times == contributions.by_all)
        finders += brought
        groups.append(
            GroupShare(
                group=name,
                runs=len(own),
                judged=int(np.count_nonzero(brought & qrels.judged)),
                relevant=int(np.count_nonzero(brought & relevant)),
                unique_judged=int(np.count_nonzero(unique & qrels.judged)),
                unique_relevant=int(np.count_nonzero(unique & relevant)),
            )
        )
    once, twice = (qrels.pairs.per_topic(relevant & (finders == n)) for n in (1, 2))
    found = int(np.count_nonzero(relevant))
    unseen = (1 - 1 / len(members)) * once * (once - 1) / (2 * twice + 2)
    deepest = min(context.depth, runs.longest)
    new_relevant = np.bincount(pool.best_rank[relevant], minlength=deepest + 1)[1:]
    # Under a budget or a sample, the deeper ranks would seem to add nothing.
    answered = np.isin(qrels.grade[pool.to_depth(deepest)], (UNJUDGED, UNPOOLED), invert=True)
    return BiasFindings(
        track=context.track,
        groups=sorted(groups, key=lambda group: -group.unique_relevant),
        overlap=_overlap(runs, context.depth),
        found=found,
        relevant_floor=found + float(unseen.sum()),
        extrapolation=extrapolate(new_relevant, depths) if answered.mean() >= COVERED else None,
    )


def extrapolate(new_relevant: Ints, depths: Sequence[int]) -> Extrapolation | None:
    """`new_relevant` counts what depth 1, 2, 3… added."""
    pooled = len(new_relevant)
    if pooled < _FEWEST_DEPTHS_TO_FIT:
        return None
    exponent, log_scale = np.polyfit(np.log(np.arange(1, pooled + 1)), np.log(new_relevant + 1), 1)
    later = np.exp(log_scale) * np.arange(pooled + 1, max(depths) + 1) ** exponent - 1
    total = np.cumsum(np.append(new_relevant, later.clip(0)))
    at_depths = {depth: float(total[depth - 1]) for depth in sorted(depths)}
    return Extrapolation(float(np.exp(log_scale)), float(exponent), at_depths)


def _overlap(runs: RunSet, depth: int) -> Floats:
    from scipy.sparse import csr_array

    tops = [run.top(depth) for run in runs.runs]
    _, pair = intern_tops(runs.topics, tops)
    sizes = np.array([len(top.docs) for top in tops])
    has = csr_array((np.ones(len(pair), np.float32), pair, offsets_of(sizes))).T.tocsr()
    # A sparse product takes time by the square of the runs that share a pair.
    common = np.diff(has.indptr) > len(tops) / 30
    rare, rows = has[~common].astype(np.float64), np.flatnonzero(common)
    both = (rare.T @ rare).toarray()
    for some in slices(len(rows), 4096):
        dense = has[rows[some]].toarray()
        both += dense.T @ dense
    return ratio(both, sizes[:, None] + sizes - both)
