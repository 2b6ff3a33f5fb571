"""Everything wrong with a set of submissions, found in one pass."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from campaign.config.loading import Config
from campaign.config.sweep import sweep_cells
from campaign.core.problems import InputError, Problem
from campaign.core.topics import sorted_topics, unmatched_topics
from campaign.core.workers import Workers
from campaign.submissions.intake import Intake, Submissions
from campaign.submissions.reading import read_submissions
from campaign.track.baselines import TrackBaselines
from campaign.track.corpus import load_corpus
from campaign.track.model_labels import read_model_labels
from campaign.track.read_log import ReadLog
from campaign.track.sources.choice import names_source, read_judgments
from campaign.track.spec import TrackSpec
from campaign.track.submitted import run_intake
from campaign.track.topics import read_topics


@dataclass(frozen=True)
class Checked:
    files: int
    problems: list[Problem]


def check_runs(intake: Intake, workers: Workers) -> Checked:
    submissions = _read(intake, workers)
    return Checked(len(submissions.all), submissions.problems)


def check_config(config: Config, workers: Workers) -> Checked:
    if config.campaign.sweep:
        sweep_cells(config)
    specs = TrackSpec.each(config)
    tracks = [_with_documents(_check_track(each, workers), each, workers) for each in specs]
    return Checked(sum(t.files for t in tracks), [p for t in tracks for p in t.problems])


def _check_track(spec: TrackSpec, workers: Workers) -> Checked:
    """The runs are checked even if the topics or the qrels are faulty or absent."""
    track, log = spec.track, ReadLog()

    def attempt[Value](step: Callable[[], Value]) -> Value | None:
        try:
            return step()
        except InputError as error:
            log.notices += error.problems
            return None

    topics = attempt(lambda: read_topics(spec, log)) or []
    if track.runs.synthetic:
        return Checked(0, log.notices)
    ids = sorted_topics(unmatched_topics([topic.id for topic in topics], track.exclude_topics))
    source = None
    if names_source(track) and (
        source := attempt(lambda: read_judgments(spec, topics, workers, log))
    ):
        ids = source.labels.topics
    attempt(lambda: read_model_labels(spec, ids, [], log))
    baselines, corpus = TrackBaselines(spec, log), None
    if track.runs.baselines:
        if topics or track.topics is None:  # a faulty topic file is already reported
            attempt(lambda: baselines.queries(ids, topics))
        if corpus := attempt(lambda: load_corpus(spec, workers, log, indexed=False)):
            attempt(lambda: baselines.check_size(len(ids), corpus))
            if source:
                attempt(lambda: source.matched_to(corpus, spec, log))
    if not track.runs.submitted:
        return Checked(0, log.notices)
    intake = attempt(lambda: run_intake(spec, ids or None, log, corpus.files if corpus else ()))
    if intake is None:
        return Checked(0, log.notices)
    runs = _read(intake, workers)
    attempt(lambda: baselines.check_names(each.metadata.name for each in runs.all))
    return Checked(len(runs.all), log.notices + runs.problems)


def _with_documents(checked: Checked, spec: TrackSpec, workers: Workers) -> Checked:
    """People need the text of every pooled document, and only sound runs have a pool."""
    track = spec.track
    sound = all(problem.severity != "error" for problem in checked.problems)
    if sound and track.judging.ledger and track.corpus:
        from campaign.ledger.live import LiveTrack

        try:
            LiveTrack.read(spec.config, track.name, workers).texts(workers)
        except InputError as error:
            return replace(checked, problems=[*checked.problems, *error.problems])
    return checked


def _read(intake: Intake, workers: Workers) -> Submissions[bool]:
    return read_submissions(replace(intake, with_notes=True), lambda run: True, workers)
