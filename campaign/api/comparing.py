"""Which runs differ, and how many topics it takes to tell."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Unpack

from campaign.api import arguments
from campaign.api.data import AnyPath, Data, Runs
from campaign.api.notices import warn
from campaign.api.scoring import Measures, Scoring, ScoringOptions, offered_measures
from campaign.core.choices import Correction, SignificanceTest
from campaign.core.problems import refusal
from campaign.core.qrels import Qrels
from campaign.core.runs import RunSet
from campaign.core.tabular import Row, Tabular
from campaign.evaluation import comparison
from campaign.evaluation import reliability as analysis
from campaign.evaluation.comparison_report import PAIR_COLUMNS, comparison_blocks, pair_rows
from campaign.evaluation.reliability_report import (
    RELIABILITY_COLUMNS,
    reliability_blocks,
    reliability_rows,
)
from campaign.evaluation.scores import Evaluation
from campaign.render.blocks import Block
from campaign.scoring.significance import Criterion


@dataclass(frozen=True, eq=False)
class Comparison(comparison.Comparison, Tabular):
    """Significance tests, with a row for each measure and pair of runs."""

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return PAIR_COLUMNS, pair_rows(self)

    def report(self) -> Iterator[Block]:
        return comparison_blocks(self)


@dataclass(frozen=True, eq=False)
class Reliability(analysis.Reliability, Tabular):
    """Swap rates and topic set sizes, with a row for each estimate."""

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return RELIABILITY_COLUMNS, reliability_rows(self)

    def report(self) -> Iterator[Block]:
        return reliability_blocks(self)


def compare(
    qrels: Data | Qrels,
    runs: Runs,
    measures: Measures = "map",
    *,
    test: str = SignificanceTest.T,
    alpha: float = 0.05,
    correction: str = Correction.HOLM,
    trials: int | None = None,
    seed: int = 0,
    baseline: AnyPath | None = None,
    **options: Unpack[ScoringOptions],
) -> Comparison:
    """Test every pair of runs, or each against the `baseline`, which is a name or a file."""
    criterion = Criterion(
        arguments.choice(SignificanceTest, test),
        arguments.probability("alpha", alpha),
        arguments.choice(Correction, correction),
        arguments.optional_count("trials", trials),
    )
    seed = arguments.seed(seed)
    scoring, evaluation = _paired(qrels, runs, measures, options)
    base = None
    if baseline is not None:
        name = fspath(baseline) if isinstance(baseline, PathLike) else str(baseline)
        files = () if isinstance(scoring.runs, RunSet) else scoring.runs
        base = comparison.find_run(name, evaluation.scores.runs, files)
    found = comparison.compare(evaluation, criterion, seed, base, scoring.workers)
    warn(found.notices)
    return Comparison(**vars(found))


def reliability(
    qrels: Data | Qrels,
    runs: Runs,
    measures: Measures = "map",
    *,
    differences: float | Iterable[float] = (),
    alpha: float = 0.05,
    power: float = 0.8,
    trials: int = 50,
    bin_width: float | None = None,
    seed: int = 0,
    **options: Unpack[ScoringOptions],
) -> Reliability:
    """Estimate swap rates, and the topics needed to detect each of the `differences`."""
    design = analysis.ReliabilityOptions(
        [_difference("differences", each) for each in arguments.one_or_more(differences)],
        arguments.probability("alpha", alpha),
        arguments.probability("power", power),
        arguments.whole_number("trials", trials),
        None if bin_width is None else _difference("bin_width", bin_width),
        arguments.seed(seed),
    )
    scoring, evaluation = _paired(qrels, runs, measures, options)
    found = analysis.assess(evaluation, design, scoring.workers)
    warn(found.notices)
    return Reliability(**vars(found))


def _paired(
    qrels: Data | Qrels, runs: Runs, measures: Measures, options: ScoringOptions
) -> tuple[Scoring, Evaluation]:
    """At least two runs on the same topics: a missing topic scores 0, even under `compat`."""
    chosen = offered_measures(measures)
    scoring = Scoring.of(qrels, runs, **options).with_topics(all_topics=True)
    evaluation = scoring.evaluate(chosen)
    if len(evaluation.scores.runs) < 2:
        raise refusal("one-run", "there is only one run to compare", "Give two or more valid runs.")
    return scoring, evaluation


def _difference(name: str, value: object) -> float:
    if not 1e-9 <= (difference := arguments.number(name, value)) <= 1e9:
        raise arguments.bad_argument(name, value, "a number from 1e-9 to 1e9")
    return difference
