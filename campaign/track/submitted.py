"""A track's submitted runs, from their files or as a program gave them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from campaign.config.models import Track
from campaign.core.choices import Compat
from campaign.core.runs import Run, RunSet
from campaign.core.topics import merged_topics
from campaign.core.workers import SERIAL, Workers
from campaign.formats.run_table import parse_run_table
from campaign.formats.runs import RunRules
from campaign.submissions.held_runs import under_rules
from campaign.submissions.intake import Intake
from campaign.submissions.reading import read_submissions
from campaign.track.read_log import ReadLog
from campaign.track.spec import TrackSpec


def run_intake(
    spec: TrackSpec, topics: tuple[str, ...] | None, log: ReadLog, besides: Iterable[Path] = ()
) -> Intake:
    """The run files and their rules. `besides` are no runs, even if a pattern matches them."""
    settings, table = spec.track.runs, None
    if settings.table:
        file = spec.read_file(settings.table, log, "runs", "table")
        table = parse_run_table(file, Path(file.name).parent)
    files = spec.matching(settings.files, "runs", "files", besides=besides)
    if not files and not (table and table.rows[0].file):
        remedy = "Give `files`, or a `file` column in the table."
        raise spec.refusal("no run file is named", remedy, "runs")
    return Intake(files, _rules(spec.track), table, topics, tuple(spec.track.exclude_topics))


def read_submitted(
    spec: TrackSpec,
    topics: tuple[str, ...] | None,
    workers: Workers,
    log: ReadLog,
    *,
    numeric_ids: bool,
    besides: Iterable[Path],
) -> RunSet:
    """On `topics`; without them, on every topic that a run has."""
    track = spec.track
    if not track.runs.submitted:
        return RunSet(topics or (), (), ())
    rules = replace(_rules(track), numeric_ids=numeric_ids)

    def read(log: ReadLog) -> RunSet:
        if given := spec.config.given.runs:
            runs, notices = under_rules(given, rules, topics, tuple(track.exclude_topics))
            log.notices += notices
            return runs
        intake = replace(run_intake(spec, topics, log, besides), rules=rules, hashed=True)
        submissions = read_submissions(intake, Run.lean, workers)
        runs = submissions.run_set()
        log.notices += submissions.problems
        log.hashes |= {each.path: each.sha256 for each in submissions.all}
        return runs.for_topics(topics or runs.topics)

    settings = track.model_dump_json(include={"runs", "compat", "exclude_topics"})
    return spec.cached(("runs", settings, topics, numeric_ids), read, log)


def answered_topics(spec: TrackSpec, log: ReadLog) -> tuple[str, ...]:
    """Every topic that a submitted run has."""

    def read(log: ReadLog) -> tuple[str, ...]:
        if given := spec.config.given.runs:
            return under_rules(given, _rules(spec.track))[0].topics
        runs = read_submissions(run_intake(spec, None, log), lambda run: run.topics, SERIAL)
        return merged_topics(answered for _, answered in runs.accepted())

    return spec.cached(("topics", spec.track.runs.model_dump_json()), read, log)


def _rules(track: Track) -> RunRules:
    runs, single_precision = track.runs, track.compat is Compat.V9
    return RunRules(runs.invalid, runs.order, single_precision, runs.max_documents, runs.id_pattern)
