"""Scores and curves, which need no config."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Self, TypedDict, Unpack

from campaign.api import arguments
from campaign.api.data import Data, Runs, listed, load_qrels, load_runs, paths_in, reading_for
from campaign.api.notices import warn, warn_that
from campaign.core.choices import Compat
from campaign.core.qrels import MAX_GRADE, Qrels
from campaign.core.runs import RunSet
from campaign.core.scores import Scores
from campaign.core.tabular import DataTable, Row, Tabular
from campaign.core.workers import Progress, Workers
from campaign.evaluation.scores import EvalOptions, Evaluation, evaluate_runs, run_curves
from campaign.evaluation.trec_layout import TrecLayout
from campaign.scoring.curves import Curves
from campaign.scoring.labels import Gains
from campaign.scoring.names import DEFAULT_MEASURES, NOT_OFFERED, SETS, MeasureError, parse_measures
from campaign.scoring.parameters import gains_of
from campaign.scoring.registry import Measure
from campaign.scoring.scorer import Conventions

type AnyMeasure = str | Callable[..., object]
"""A name, a function of the hits, or an ir_measures object."""
type Measures = AnyMeasure | Iterable[AnyMeasure]

_NOT_IN_VERSION_9 = ("rbp", "rbp_resid", "unj")


class ScoringOptions(TypedDict, total=False):
    """The keywords of every call that scores runs as `campaign eval` does."""

    threshold: int
    gains: Mapping[int, float]
    grade_map: Mapping[int, int]
    judged_only: bool
    top: int | None
    compat: str | None
    invalid: str | None
    order: str | None
    jobs: int | None
    progress: Progress | None


@dataclass(frozen=True, eq=False)
class EvalScores(Scores):
    """Scores that can also be laid out as `campaign eval` prints them."""

    _layout: TrecLayout = field(repr=False)

    def long(self) -> Tabular:
        """A row for each run, topic and measure. The overall score has the topic `all`."""
        return _LongScores(self)

    def wide(self) -> DataTable:
        """A column for each measure, and a row for each run and any topic. Counts are whole."""
        counts = {self.measures[each.at] for each in self._layout.columns if each.is_count}
        keys = ("run", "topic") if self.topics else ("run",)
        rows: list[Row] = []
        for names, own in groupby(self.long().records()[1], key=lambda row: row[: len(keys)]):
            cells = {name: round(value) if name in counts else value for _, _, name, value in own}
            rows.append([*names, *map(cells.get, self.measures)])
        return DataTable((*keys, *self.measures), rows)

    def to_trec(self) -> str:
        """The text that trec_eval would print."""
        return "".join(f"{line}\n" for line in self._layout.lines(self))


@dataclass(frozen=True, eq=False)
class _LongScores(Tabular):
    """Its rows are made as they are read, as there may be millions."""

    scores: Scores

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return ("run", "topic", "measure", "value"), (
            (run, *row)
            for at, run in enumerate(self.scores.runs)
            for row in self.scores.rows(at, topics=True, overall=True)
        )


@dataclass(frozen=True, eq=False)
class Scoring:
    """A call's qrels, runs and options, checked. Files stay unread until they are scored."""

    qrels: Path | Qrels
    runs: Sequence[Path] | RunSet
    options: EvalOptions
    workers: Workers

    @classmethod
    def of(
        cls,
        qrels: Data | Qrels,
        runs: Runs,
        *,
        threshold: int = 1,
        gains: Mapping[int, float] = {},
        grade_map: Mapping[int, int] = {},
        judged_only: bool = False,
        top: int | None = None,
        compat: str | None = None,
        invalid: str | None = None,
        order: str | None = None,
        jobs: int | None = None,
        progress: Progress | None = None,
    ) -> Self:
        reading, workers = reading_for(runs, invalid, order, compat), Workers(jobs, progress)
        conventions = Conventions(
            arguments.whole_number("threshold", threshold),
            _gains(gains),
            reading.compat,
            arguments.flag("judged_only", judged_only),
        )
        options = EvalOptions(
            conventions,
            _grade_map(grade_map),
            arguments.optional_count("top", top),
            invalid=reading.invalid,
            order=reading.order,
        )
        labels = Path(qrels) if isinstance(qrels, str | PathLike) else load_qrels(qrels)
        runs = listed(runs)
        scored = paths_in(runs) or load_runs(runs, invalid=invalid, order=order, compat=compat)
        return cls(labels, scored, options, workers)

    def with_topics(self, *, all_topics: bool, by_topic: bool = True) -> Self:
        options = replace(self.options, all_topics=all_topics, by_topic=by_topic)
        return replace(self, options=options)

    def evaluate(self, measures: Sequence[Measure]) -> Evaluation:
        return evaluate_runs(self.qrels, self.runs, measures, self.options, self.workers)


def evaluate(
    qrels: Data | Qrels,
    runs: Runs,
    measures: Measures | None = None,
    *,
    all_topics: bool = False,
    by_topic: bool = True,
    **options: Unpack[ScoringOptions],
) -> EvalScores:
    """The scores of `campaign eval`. `evaluate(...)["map"]` maps each run's name to its score.

    A missing topic scores 0, except that under `compat` it does so only with `all_topics`, which
    is the command's `-c`. Without `by_topic`, only the overall scores are kept.
    """
    names = arguments.measure_list(DEFAULT_MEASURES if measures is None else measures)
    chosen = offered_measures(names)
    scoring = Scoring.of(qrels, runs, **options).with_topics(
        all_topics=arguments.flag("all_topics", all_topics),
        by_topic=arguments.flag("by_topic", by_topic),
    )
    if scoring.options.conventions.compat is Compat.V9 and names == ["all_trec"]:
        chosen = [each for each in chosen if each.definition.name not in _NOT_IN_VERSION_9]
    evaluation = scoring.evaluate(chosen)
    warn(evaluation.notices)
    run_ids = len(evaluation.scores.runs) > 1 or any(name in ("runid", *SETS) for name in names)
    layout = TrecLayout.of(evaluation, scoring.options, run_ids=run_ids)
    return EvalScores(**vars(evaluation.scores), _layout=layout)


def curves(
    qrels: Data | Qrels,
    runs: Runs,
    *,
    raw: bool = False,
    by_topic: bool = False,
    **options: Unpack[ScoringOptions],
) -> DataTable:
    """Precision at 11 levels of recall, or with `raw` at each relevant document."""
    scoring = Scoring.of(qrels, runs, **options)
    kind = Curves.raw if arguments.flag("raw", raw) else Curves.interpolated
    points = partial(kind, by_topic=arguments.flag("by_topic", by_topic))
    found, notices = run_curves(
        scoring.qrels, scoring.runs, points, scoring.options, scoring.workers
    )
    warn(notices)
    rows = [(run, *point) for run, curve in found.items() for point in curve]
    return DataTable(("run", "topic", "rank", "recall", "precision"), rows)


def offered_measures(measures: Measures) -> list[Measure]:
    """A list from a trec_eval command line works even if it names a measure that is not offered."""
    given = arguments.measure_list(measures)
    names = {name for name in given if isinstance(name, str)}
    left_out = {name for name in names if name.partition(".")[0] in ("runid", *NOT_OFFERED)}
    wanted = [each for each in given if not (isinstance(each, str) and each in left_out)]
    try:
        parsed = parse_measures(wanted or given)
    except MeasureError as error:
        raise arguments.explained("measure-name", error) from None
    for name in sorted(left_out - {"runid"}):
        warn_that(f"`{name}` is not offered, and is left out.")
    return parsed


def _gains(gains: object) -> Gains:
    given = arguments.mapping("gains", gains, "{1: 1, 2: 3}")
    try:
        return gains_of(given)
    except TypeError, ValueError, OverflowError:
        wanted = "grades with gains of 0 or more, such as {1: 1, 2: 3}"
        raise arguments.bad_argument("gains", gains, wanted) from None


def _grade_map(grade_map: object) -> dict[int, int]:
    def grade(value: object) -> int:
        return arguments.whole_number("grade_map", value, -MAX_GRADE, MAX_GRADE)

    given = arguments.mapping("grade_map", grade_map, "{-2: 0}")
    return {grade(old): grade(new) for old, new in given.items()}
