"""Swap rates and topic set sizes from scored runs, one measure at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign.core.problems import Problem, counted, notice, refusal
from campaign.core.workers import Workers
from campaign.evaluation.scores import Evaluation
from campaign.scoring.prels import scored_topics
from campaign.scoring.registry import Measure
from campaign.scoring.reliability import (
    FEWEST_TOPICS,
    SwapRates,
    difference_variance,
    swap_rates,
    topics_for_anova,
    topics_for_t,
    usual_bin_width,
    within_run_variance,
)

_USUAL_DIFFERENCES_IN_BINS = (2, 5, 10, 20)


@dataclass(frozen=True)
class ReliabilityOptions:
    """What is asked of a reliability analysis."""

    differences: Sequence[float] = ()
    """Those to design topic sets for. With none, a few that suit the measure's scale."""
    alpha: float = 0.05
    power: float = 0.8
    trials: int = 50
    bin_width: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class TopicSetSize:
    """The topics that each test needs to detect a difference."""

    difference: float
    paired_t: int | None
    anova: int | None


@dataclass(frozen=True, eq=False)
class MeasureReliability:
    """Swap rates, variances and topic set sizes for one measure."""

    measure: Measure
    swaps: SwapRates | None
    """None with too few topics."""
    difference_variance: float
    within_run_variance: float
    sizes: Sequence[TopicSetSize]


@dataclass(frozen=True, eq=False)
class Reliability:
    """How far comparisons on these topics can be trusted, on each measure."""

    runs: int
    topics: int
    options: ReliabilityOptions
    measures: Sequence[MeasureReliability]
    notices: list[Problem]


def assess(evaluation: Evaluation, options: ReliabilityOptions, workers: Workers) -> Reliability:
    by_topic = list(map(scored_topics, evaluation.scores.by_topic))
    runs, topics = min(values.shape for values in by_topic)
    if topics < 2:
        raise refusal("one-topic", "one topic gives no variance", "Give qrels with two or more.")
    notices = list(evaluation.notices)
    if topics < FEWEST_TOPICS:
        cause = f"swap rates need {FEWEST_TOPICS} topics, and the qrels have {topics}"
        remedy = f"They are left out, and variances from {counted(topics, 'topic')} are rough."
        notices.append(notice("few-topics", cause, remedy))

    def assessed(at: int) -> MeasureReliability:
        measure = evaluation.measures[at]
        scores = measure.additive(by_topic[at])
        width = options.bin_width or usual_bin_width(scores)
        swaps = None
        if topics >= FEWEST_TOPICS:
            swaps = swap_rates(scores, options.seed, options.trials, width)
        paired, within = difference_variance(scores), within_run_variance(scores)
        sizes = [
            TopicSetSize(
                difference,
                topics_for_t(difference, paired, options.alpha, options.power),
                topics_for_anova(difference, within, runs, options.alpha, options.power),
            )
            for difference in options.differences or [n * width for n in _USUAL_DIFFERENCES_IN_BINS]
        ]
        return MeasureReliability(measure, swaps, paired, within, sizes)

    measures = workers.map("Drawing topic sets", assessed, range(len(evaluation.measures)))
    return Reliability(
        runs, max(values.shape[1] for values in by_topic), options, measures, notices
    )
