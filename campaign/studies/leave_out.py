"""The leave-out study: how a run would fare had it not helped to build the pool."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from statistics import fmean
from typing import NamedTuple

from campaign.core.interval import Interval
from campaign.core.workers import Workers
from campaign.render.blocks import Block, Card, Paragraph, Table, decimal, with_interval
from campaign.render.figures import Axis, Chart, Figure, Point, Series
from campaign.studies.context import StudyContext, TrackFacts
from campaign.studies.contributions import By
from campaign.studies.findings import BRIEF_ROWS, TOLERATED_MEAN_LOSS, Findings, Stored
from campaign.studies.levels.level import Level
from campaign.studies.levels.results import LeftOut
from campaign.studies.study import Measured, Study

_COLUMNS = "run", "group", "measure", "full", "left_out"
# Below this, most labels came from runs or depths that the config does not pool.
_ACCOUNTED = 0.5
# These describe the judgments rather than a run, so a change neither penalises nor flatters.
_DIAGNOSTIC = ("unj", "judged", "rbp_resid")
_NO_VERDICT = "No verdict"


class LeaveOutStudy(Study):
    """The pool without each group, run or type of run in turn."""

    by: By = "group"

    title = "Leave-out"
    method = (
        "Leave-out deletes every judgment, relevant or not, that only the left-out runs brought."
    )
    by_default = True
    always_stored = Stored(
        tables={"leave-out": (_COLUMNS, ())},
        keys={"leave_out": []},
        findings={"leave_out": [], "for_reusability": None},
    )

    def make_levels(self, context: StudyContext) -> Iterator[Level]:
        for name, runs in context.contributions.members(self.by).items():
            yield Level(name, partial(context.contributions.without, runs), left_out=tuple(runs))

    def run(self, context: StudyContext, measured: Measured, workers: Workers) -> Findings:
        any_relevant = bool((context.final.qrels.grade >= context.threshold).any())
        return LeaveOutFindings(self.by, context.track, measured, any_relevant)


@dataclass(frozen=True)
class LeaveOutEffect:
    """What being left out does to the runs' scores on one measure."""

    measure: str
    runs: int
    change: Interval
    share_of_score: float
    """The mean change, over the mean full score."""
    rose: int
    fell: int
    worst: LeftOut
    """The run whose score falls most."""


class Reusability(NamedTuple):
    """Whether the judgments suit new systems."""

    answer: str
    sentence: str


@dataclass(frozen=True, eq=False)
class LeaveOutFindings(Findings):
    """Who suffers from being left out, and what that says of reusing the judgments."""

    by: By
    track: TrackFacts
    measured: Measured
    any_relevant: bool

    @property
    def runs(self) -> list[LeftOut]:
        return self.measured.results.left_out

    @cached_property
    def effects(self) -> dict[str, LeaveOutEffect]:
        return {measure: self._effect(measure) for measure in self.track.scores.measures}

    @property
    def for_reusability(self) -> LeaveOutEffect | None:
        """MAP's, which published leave-out figures can be compared with."""
        return self.effects.get(self.track.name_of("map") or "")

    @cached_property
    def reusability(self) -> Reusability:
        track, by, effect = self.track, self.by, self.for_reusability
        ungrouped = not any(metadata.group for metadata in track.run_metadata)
        outside = track.source == "recorded" and track.pool_accounts_for < _ACCOUNTED
        obstacles = {
            "the labels do not cover the pool": not track.covered,
            "no document is relevant": not self.any_relevant,
            f"only one {by} is pooled": self._members < 2,
            "it rests on leaving out groups, not types": by == "type",
            "runs are left out singly, and sibling runs hide pooling bias": by == "run",
            "the runs have no groups, and sibling runs hide pooling bias": ungrouped,
            "most judgments lie outside this pool. Set `pooled` and `pool.depth`": outside,
            "it rests on MAP, which is not among the measures": effect is None,
        }
        if effect is None or any(obstacles.values()):
            cause = next(cause for cause, applies in obstacles.items() if applies)
            return Reusability(_NO_VERDICT, f"No verdict on reusability is given: {cause}.")
        bar = f"{TOLERATED_MEAN_LOSS:.0%} of their MAP on average"
        if effect.share_of_score < -TOLERATED_MEAN_LOSS:
            sentence = f"Reuse these judgments with care: left-out groups lose over {bar}."
            return Reusability("With care", sentence)
        sentence = (
            f"The judgments look reusable for like systems: left-out groups lose under {bar}."
        )
        return Reusability("Likely", sentence)

    def cards(self) -> Iterator[Card]:
        answer, effect = self.reusability.answer, self.for_reusability
        detail = "The findings say why."
        if effect and answer != _NO_VERDICT:
            change = f"A left-out group's MAP changes by {effect.share_of_score:+.1%}."
            detail = self.track.hedged(change)
        yield Card("Reusable for new systems", answer, detail)

    def sentences(self) -> Iterator[str]:
        if self.track.covered and self._members > 1:
            for measure in self.track.measures:
                if measure.definition.name not in _DIAGNOSTIC and measure.definition.total != "sum":
                    yield self._sentence(self.effects[measure.name])
        yield self.reusability.sentence

    def charts(self) -> Iterator[Figure]:
        for number, measure in enumerate(self.track.scores.measures[:2], 1):
            points = [
                Point(r.full, r.left_out, f"{r.run} ({r.group}): {r.full:.4f} to {r.left_out:.4f}")
                for r in self.runs
                if r.measure == measure
            ]
            yield Chart(
                f"left-out-{number}",
                f"{measure} in the pool and left out",
                Axis(f"{measure} under the final qrels"),
                Axis(f"{measure} when left out"),
                [Series(measure, points, "points")],
                "One point a pooled run. Below the line it is penalised, and above it flattered.",
                diagonal=True,
            )

    def tables(self, *, brief: bool) -> Iterator[Block]:
        header = ["Measure", "Mean change", "Worst", "Mean τ", "Mean τ_AP", "Drop"]
        yield Table(header, list(map(self._summary, self.effects.values())))
        measures = self.track.scores.measures
        change = {(each.run, each.measure): each.left_out - each.full for each in self.runs}
        runs = sorted({run: None for run, _ in change}, key=lambda run: change[run, measures[0]])
        worst = [
            [run, *(decimal(change[run, measure], sign="+") for measure in measures)]
            for run in runs[: BRIEF_ROWS if brief else None]
        ]
        yield Table(["Change when left out", *measures], worst, sortable=True)
        if len(worst) < len(runs):
            yield Paragraph(f"report.md and leave-out.csv have all {len(runs)} pooled runs.")

    def caveats(self) -> Iterator[str]:
        if self.track.source != "recorded" and not self.track.whole_pool:
            yield "Where the strategy judges only part of the pool, it is run again without them."

    def stored(self) -> Stored:
        rows = ([getattr(run, column) for column in _COLUMNS] for run in self.runs)
        return Stored(
            tables={"leave-out": (_COLUMNS, rows)},
            keys={"leave_out": list(map(vars, self.runs))},
            findings={
                "leave_out": list(map(asdict, self.effects.values())),
                "for_reusability": self.for_reusability and asdict(self.for_reusability),
            },
        )

    @property
    def _members(self) -> int:
        return len({row.level for row in self.measured.rows})

    def _effect(self, measure: str) -> LeaveOutEffect:
        runs = [run for run in self.runs if run.measure == measure]
        change = self.measured.results.left_out_change[measure]
        full = fmean(run.full for run in runs)
        return LeaveOutEffect(
            measure=measure,
            runs=len(runs),
            change=change,
            share_of_score=change.value / abs(full) if full else 0.0,
            rose=sum(run.left_out > run.full + 1e-12 for run in runs),
            fell=sum(run.left_out < run.full - 1e-12 for run in runs),
            worst=min(runs, key=lambda run: run.left_out - run.full),
        )

    def _sentence(self, effect: LeaveOutEffect) -> str:
        change, worst = effect.change, effect.worst
        verb = "neither clearly penalises nor flatters"
        if change.sure_sign:
            verb = "flatters" if change.sure_sign > 0 else "penalises"
        sentence = (
            f"{effect.measure} {verb} a left-out {self.by}: its runs change by "
            f"{with_interval(change, 4, '+')} on average, or {effect.share_of_score:+.1%}; "
            f"{effect.fell} of {effect.runs} fall and {effect.rose} rise."
        )
        if effect.fell:
            sentence += (
                f" {worst.run} suffers most: {worst.full:.4f} to {worst.left_out:.4f}, "
                f"rank {worst.rank_full} to {worst.rank_left_out}."
            )
        return sentence

    def _summary(self, effect: LeaveOutEffect) -> list[str]:
        rows = [row for row in self.measured.rows if row.measure == effect.measure]
        return [
            effect.measure,
            decimal(effect.change.value, sign="+"),
            decimal(effect.worst.left_out - effect.worst.full, sign="+"),
            decimal(fmean(row.tau for row in rows), 3),
            decimal(fmean(row.tau_ap for row in rows), 3),
            str(max(row.max_drop for row in rows)),
        ]
