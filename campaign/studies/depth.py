"""The depth study: what a shallower pool would have given."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from campaign.core.settings import Count, OneOrMore
from campaign.judging.assessed import Assessed
from campaign.pooling.coverage import COVERED, labelled_share
from campaign.render.blocks import Card, with_interval
from campaign.render.figures import Axis, Chart, Figure, Point, Series
from campaign.scoring.correlation import runs_above
from campaign.studies.context import StudyContext
from campaign.studies.findings import SAFE_TAU
from campaign.studies.levels.charts import relevant_chart, tau_chart
from campaign.studies.levels.level import Level, LevelScale, usual_levels
from campaign.studies.levels.study import LevelFindings, LevelStudy
from campaign.studies.levels.verdicts import SafeLevel

_LEADERS = 8
_NO_SAFE_DEPTH = {
    "not established": f"Only the deepest level tried keeps τ at {SAFE_TAU}.",
    "not reached": f"τ is below {SAFE_TAU} at the deepest level tried.",
    "no evidence": "The labels cover no depth that ranks the runs.",
}


class DepthFindings(LevelFindings):
    """The cheapest safe depth for each measure, and its price."""

    def cards(self) -> Iterator[Card]:
        safe = self.safe_levels[0]
        if safe.level and safe.verdict == "established":
            answer = f"Depth {safe.level.level}"
            detail = f"τ {with_interval(safe.level.tau_fullest)}"
            if safe.surely_from != safe.level.level:
                detail += ": likely, not certain"
        else:
            answer, detail = "Not established", _NO_SAFE_DEPTH[safe.verdict]
        yield Card(f"Cheapest safe depth for {safe.measure}", answer, self.track.hedged(detail))

    def safe_sentences(self) -> Iterator[str]:
        return map(self._safe_depth, self.safe_levels)

    def charts(self) -> Iterator[Figure]:
        yield from super().charts()
        unit = f"Cost ({self.track.currency or 'at the rates given'})"
        if self.levels[0].cost is None:
            unit = "Judging time (hours)"
        yield tau_chart(
            self.track,
            "cost",
            Axis(unit, from_zero=True),
            self.by_measure,
            x=lambda level: level.hours if level.cost is None else level.cost,
        )
        yield relevant_chart("depth", self.scale.axis, {"": self.levels})
        yield self._rank_chart()

    def _safe_depth(self, safe: SafeLevel) -> str:
        level, name = safe.level, safe.measure
        if level is None:
            return f"{name}: a safe depth is not established; no covered depth ranks the runs."
        tau = f"τ {with_interval(level.tau_fullest)}"
        if safe.verdict == "not reached":
            return f"{name}: τ does not reach {SAFE_TAU}. At depth {level.level} it has {tau}."
        if safe.verdict == "not established":
            return (
                f"{name}: a safe depth is not established. Only the deepest level, depth "
                f"{level.level}, passes {SAFE_TAU}, with {tau}."
            )
        doubt = ""
        if safe.surely_from is None:
            doubt = f" That is not certain, as the intervals reach below {SAFE_TAU}."
        elif safe.surely_from != level.level:
            doubt = f" The whole interval clears {SAFE_TAU} from depth {safe.surely_from}."
        return (
            f"{name}: τ stays at {SAFE_TAU} or more from depth {level.level}, with {tau}, for "
            f"{self.track.price(level.judgments, level.hours, level.cost)}.{doubt}"
        )

    def _rank_chart(self) -> Chart:
        scores, by_level = self.track.scores, self.measured.results.scores
        ranks = {level: (runs_above(by_level[level]) + 1).tolist() for level in self.levels}

        def line(at: int) -> Series:
            run, points = scores.runs[at], []
            for level, rank in ranks.items():
                tip = f"{run}: rank {rank[at]} at depth {level.level}"
                points.append(Point(level.number, rank[at], tip, doubtful=not level.covered))
            return Series(run, points)

        leaders = np.argsort(-scores.overall[0], kind="stable")[:_LEADERS]
        y = Axis(f"Rank on {scores.measures[0]}", reverse=True, whole=True)
        title = "Ranks of the leading runs by depth"
        return Chart("rank-by-depth", title, self.scale.axis, y, list(map(line, leaders)))


class DepthStudy(LevelStudy):
    """Pools of other depths, from the same runs."""

    depths: Annotated[OneOrMore[Count], Field(min_length=1, max_length=1000)] | None = None

    title = "Pool depth"
    method = "Pool depth keeps only the judgments within each shallower pool."
    by_default = True
    shown_by = DepthFindings
    scale = LevelScale(
        quantity="depth",
        axis=Axis("Pool depth (documents a run and topic)", log=True, whole=True),
        column="Depth",
        condition="With shallower pools",
        listed="depths {}",
        headline="shallow pools",
        varies_pool=True,
    )

    def deepest_pool(self) -> int:
        return max(self.depths or [0])

    def usual(self, context: StudyContext) -> Mapping[str, object]:
        return {"depths": usual_levels(context.depth)}

    def make_levels(self, context: StudyContext) -> Iterator[Level]:
        pool, deepest = context.pool, context.judge_to_depth(self.deepest_pool())

        def view(depth: int) -> Assessed:
            return deepest.within(pool.to_depth(depth))

        for depth in sorted(set(self.depths or ())):
            covered = labelled_share(pool, depth, context.labelled) >= COVERED
            yield Level(str(depth), partial(view, depth), strategy="depth", covered=covered)
