"""The unpooled study's settings and work."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from campaign.core.arrays import Floats
from campaign.core.qrels import Qrels
from campaign.core.randomness import generator
from campaign.core.workers import Workers
from campaign.scoring.names import parse_measures
from campaign.scoring.scorer import Scorer, overall
from campaign.studies.context import StudyContext
from campaign.studies.contributions import By
from campaign.studies.findings import Findings
from campaign.studies.study import Measured, Study
from campaign.studies.unpooled.bootstrap import NdcgBootstrap
from campaign.studies.unpooled.findings import UnpooledFindings, UnpooledRun


class UnpooledStudy(Study):
    """Scores and estimates for each run outside the pool."""

    cutoff: Annotated[int, Field(ge=1, le=100)] = 10
    samples: Annotated[int, Field(ge=10, le=10_000)] = 1000

    title = "Unpooled runs"

    def run(self, context: StudyContext, measured: Measured, workers: Workers) -> Findings:
        return UnpooledFindings(context.track, self.cutoff, self._outsiders(context, workers))

    def _outsiders(self, context: StudyContext, workers: Workers) -> list[UnpooledRun]:
        scorer, contributions, final = context.scorer, context.contributions, context.final
        qrels, run_metadata = final.qrels, scorer.runs.run_metadata
        outsiders = [at for at in range(len(run_metadata)) if at not in contributions.contributors]
        if not outsiders:
            return []
        names = [f"judged@{self.cutoff}", "map", "bpref", "AP'", f"nDCG@{self.cutoff}"]
        judged, ap, bpref, condensed, ndcg = _scores(scorer, qrels, names).tolist()
        truth = _scores(scorer, context.truth, ["map"])[0].tolist() if context.truth else None
        pooled_groups = contributions.members("group")
        # A run whose siblings were pooled loses only what a single left-out run does.
        like: dict[int, By] = {
            at: "run" if run_metadata[at].group_name in pooled_groups else "group"
            for at in outsiders
        }
        loss = {by: _mean_loss(context, by, ap, workers) for by in sorted(set(like.values()))}
        bootstrap = NdcgBootstrap(qrels, scorer.conventions.gains, self.cutoff)
        scored = np.isin(qrels.topics, scorer.topics)

        def describe(at: int) -> UnpooledRun:
            metadata, matches = run_metadata[at], scorer.matches[at]
            random = generator("bootstrap", context.seed, metadata.name)
            drawn = bootstrap.draw(matches, self.samples, random)[scored]
            low, high = np.quantile(drawn.mean(axis=0), [0.025, 0.975]).tolist()
            known = (matches.rank <= context.depth) & qrels.judged[matches.pair]
            holes = int(np.minimum(matches.length, context.depth).sum() - known.sum())
            cost = context.meter.price(final.total * holes / final.paid.sum(), overhead=0)
            return UnpooledRun(
                run=metadata.name,
                group=metadata.group_name,
                judged=judged[at],
                map=ap[at],
                bpref=bpref[at],
                condensed_map=condensed[at],
                corrected_map=ap[at] + loss[like[at]],
                ndcg=ndcg[at],
                bootstrapped_ndcg=float(drawn.mean()),
                bootstrapped_low=low,
                bootstrapped_high=high,
                truth_map=truth[at] if truth else None,
                holes=holes,
                hours=cost.hours,
                cost=cost.money,
            )

        return workers.map("Bootstrapping unpooled runs", describe, outsiders)


def _mean_loss(context: StudyContext, by: By, full: Sequence[float], workers: Workers) -> float:
    """Of MAP, over the pooled runs, when each group or run is left out."""

    def losses(runs: list[int]) -> list[float]:
        view = context.contributions.without(runs).qrels
        without = _scores(context.scorer.only(runs), view, ["map"])[0]
        return [full[at] - score for at, score in zip(runs, without, strict=True)]

    members = list(context.contributions.members(by).values())
    if len(members) < 2:  # leaving out the only one would empty the qrels
        return np.nan
    return float(np.concatenate(workers.map("Leaving out", losses, members)).mean())


def _scores(scorer: Scorer, view: Qrels, names: Sequence[str]) -> Floats:
    measures = parse_measures(names)
    return overall(measures, scorer.topics, scorer.by_topic([view], measures)[0])
