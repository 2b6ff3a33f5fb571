"""Runs a track's studies. The levels of all of them are scored together."""

from collections.abc import Mapping
from dataclasses import replace

from campaign.core.workers import Workers
from campaign.studies.context import StudyContext
from campaign.studies.findings import Findings
from campaign.studies.levels.outcomes import LevelScorer
from campaign.studies.levels.results import StudyResults
from campaign.studies.levels.runner import score_levels
from campaign.studies.study import Measured, Study, in_report_order


def run_studies(
    studies: Mapping[str, Study], context: StudyContext, workers: Workers
) -> tuple[StudyResults, dict[str, Findings]]:
    """The levels' figures, and each study's findings in the report's order."""
    studies = in_report_order(studies)
    levels = [
        replace(level, study=name)
        for name, study in studies.items()
        for level in study.make_levels(context)
    ]
    observers = {name: each for name, study in studies.items() if (each := study.observer(context))}
    scoring = LevelScorer(
        context.scorer, context.track.measures, context.references, context.meter, observers
    )
    results = score_levels(scoring, levels, workers)
    return results, {
        name: study.run(context, Measured(name, results, observers.get(name)), workers)
        for name, study in studies.items()
    }
