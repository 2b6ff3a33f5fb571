"""The strategies study: how far each strategy gets on a budget."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import Annotated

from pydantic import Field

from campaign.core.problems import listing
from campaign.core.settings import OneOrMore
from campaign.core.workers import Workers
from campaign.judging.assessed import Assessed
from campaign.judging.limits import Budget
from campaign.judging.loop import Trace
from campaign.pooling.settings import StrategySettings
from campaign.render.blocks import Block, Heading, Paragraph, Table, decimal
from campaign.render.figures import Axis, Chart, Figure
from campaign.studies.context import StudyContext, TrackFacts
from campaign.studies.findings import SAFE_TAU, Findings, Stored
from campaign.studies.levels.charts import TAU, Lines, relevant_chart, series_of
from campaign.studies.levels.level import Level, usual_levels
from campaign.studies.levels.tables import (
    Columns,
    cost_table,
    label,
    legend,
    level_table,
    score_columns,
)
from campaign.studies.levels.verdicts import holding_from, usable
from campaign.studies.study import Measured, Part, Study, Trials

PerTopic = Annotated[Decimal, Field(ge=1, le=10**9, decimal_places=6)]

_TAUS = (0.9, 0.95, 0.99)
_SMALLEST_USUAL_BUDGET = 5


class StrategiesStudy(Study):
    """Strategies, each judging the track's candidates under the same budgets."""

    names: Annotated[OneOrMore[StrategySettings], Field(min_length=1, max_length=100)] = Field(
        default_factory=lambda: [StrategySettings(name=name) for name in ("take-n", "max-mean")]
    )
    budgets: Annotated[OneOrMore[PerTopic], Field(min_length=1, max_length=1000)] | None = None
    trials: Trials = 3

    title = "Strategies"
    method = "Each strategy sees only the labels that it has paid for."
    part = Part.COMPARISONS
    always_stored = Stored(findings={"strategies": []})

    def usual(self, context: StudyContext) -> Mapping[str, object]:
        pooled = int(context.pool.to_depth(context.depth).sum())
        below_pool = usual_levels(max(pooled // len(context.final.qrels.topics), 2))[:-1]
        budgets = [budget for budget in below_pool if budget >= _SMALLEST_USUAL_BUDGET]
        return {"budgets": list(map(Decimal, budgets or [1]))}

    def make_levels(self, context: StudyContext) -> Iterator[Level]:
        candidates = context.candidates(context.contributions.contributors)
        budgets, topics = sorted(set(self.budgets or ())), len(context.final.qrels.topics)
        most = Budget(judgments=float(max(budgets)), per="average_topic")
        for name, strategy in {each.label: each for each in self.names}.items():
            trials = {
                number: _Trial(partial(context.judge, strategy, candidates, number, most))
                for number in range(1, self.trials + 1)
            }
            for budget in budgets:
                for number, trial in trials.items():
                    yield Level(
                        f"{budget:f}",
                        partial(trial.first, float(budget * topics)),
                        trial=number,
                        strategy=name,
                        covered=context.track.covered,
                        simulation=trial,
                    )

    def run(self, context: StudyContext, measured: Measured, workers: Workers) -> Findings:
        names = list(dict.fromkeys(each.label for each in self.names))
        return StrategyFindings(context.track, measured, names)


@dataclass(frozen=True, eq=False)
class _Trial:
    """One simulation, judged to the largest budget. A smaller budget is its beginning."""

    judge: Callable[[], Trace]

    @cached_property
    def _trace(self) -> Trace:
        return self.judge()

    def first(self, judgments: float) -> Assessed:
        return self._trace.first(judgments)


@dataclass(frozen=True)
class StrategyBudgets:
    """What one strategy needs to rank the runs well on one measure."""

    strategy: str
    measure: str
    budgets: dict[float, str | None]
    """For each τ against the final qrels, the budget from which it holds, if below the pool."""


@dataclass(frozen=True, eq=False)
class StrategyFindings(Findings):
    """The budgets from which each strategy holds τ."""

    track: TrackFacts
    measured: Measured
    strategies: list[str]

    @cached_property
    def budgets(self) -> list[StrategyBudgets]:
        return [
            StrategyBudgets(name, measure, {tau: self._budget(name, measure, tau) for tau in _TAUS})
            for measure in self.track.scores.measures
            for name in self.strategies
        ]

    def sentences(self) -> Iterator[str]:
        tried = [each for each in self.measured.levels(self._first) if each.covered]
        if not tried:
            yield "The labels do not cover the pool, so the strategies study supports no finding."
            return
        rows, phrases = [row for row in self.budgets if row.measure == self._first], []
        for tau in _TAUS:
            reached = {row.strategy: budget for row in rows if (budget := row.budgets[tau])}
            if least := min(reached.values(), key=float, default=None):
                best = listing([name for name, budget in reached.items() if budget == least])
                phrases.append(f"{tau} from {least} judgments a topic, with {best}")
            else:
                most = tried[-1].level
                phrases.append(f"{tau} at none of the partial budgets tried, up to {most}")
        yield (
            f"Among the strategies, τ for {self._first} against the final qrels holds "
            f"{'; '.join(phrases)}."
        )

    def charts(self) -> Iterator[Figure]:
        x = Axis("Budget (judgments a topic)", log=True)
        taus = series_of(self._lines, lambda level: level.tau, lambda level: f"τ {level.tau:.3f}")
        title, note = f"τ for {self._first} by budget", "Against the final qrels."
        yield Chart("tau-by-budget", title, x, TAU, taus, note, rule=SAFE_TAU)
        yield relevant_chart("budget", x, self._lines)

    def tables(self, *, brief: bool) -> Iterator[Block]:
        rows = [
            [row.measure, row.strategy, *(budget or "–" for budget in row.budgets.values())]
            for row in self.budgets
        ]
        yield Table(["Measure", "Strategy", *(f"τ ≥ {tau}" for tau in _TAUS)], rows, text_columns=2)
        yield Paragraph(
            "The judgments a topic from which τ against the final qrels stays that high; "
            "– if only the whole pool, or no budget tried, does."
        )
        levels = self.measured.levels(self._first)
        if brief:
            grid = [
                [name, *(decimal(level.tau, 3) for level in line)]
                for name, line in self._lines.items()
            ]
            yield Table([f"τ for {self._first}", *dict.fromkeys(map(label, levels))], grid)
            return
        names: Columns = {
            "Strategy": lambda level: level.strategy or "",
            "Budget": label,
        }
        yield cost_table(levels, names)
        numbers = score_columns(self.track)
        for measure in self.track.scores.measures:
            yield Heading(measure, 4)
            yield level_table(self.measured.levels(measure), names, numbers)
        yield legend(self.track, levels)

    def stored(self) -> Stored:
        return Stored(findings={"strategies": list(map(asdict, self.budgets))})

    @property
    def _first(self) -> str:
        return self.track.scores.measures[0]

    @property
    def _lines(self) -> Lines:
        return {name: self.measured.levels(self._first, name) for name in self.strategies}

    def _budget(self, strategy: str, measure: str, tau: float) -> str | None:
        levels = usable(self.measured.levels(measure, strategy))
        level = holding_from(levels, lambda each: each.tau >= tau)
        return level.level if level and not level.same_as_final else None
