"""Everything wrong with a set of submissions, found in one pass."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from campaign.config.loading import Config
from campaign.config.sweep import sweep_cells
from campaign.core.problems import InputError, Problem
from campaign.core.qrels import Qrels
from campaign.core.topics import sorted_topics, unmatched_topics
from campaign.core.workers import Workers
from campaign.submissions.intake import Intake, Submissions
from campaign.submissions.reading import read_submissions
from campaign.track.inputs import TrackReader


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
    readers = TrackReader.each(config)
    tracks = [_with_documents(_check_track(each, workers), each, workers) for each in readers]
    return Checked(sum(t.files for t in tracks), [p for t in tracks for p in t.problems])


def _check_track(reader: TrackReader, workers: Workers) -> Checked:
    """The runs are checked even if the topics or the qrels are faulty or absent."""

    def attempt[Value](step: Callable[[], Value]) -> Value | None:
        try:
            return step()
        except InputError as error:
            reader.notices += error.problems
            return None

    track = reader.track
    topics = attempt(reader.topics) or []
    if track.runs.synthetic:
        return Checked(0, reader.notices)
    ids = sorted_topics(unmatched_topics([topic.id for topic in topics], track.exclude_topics))
    labels: Qrels | None = None
    if (track.judging.truth or track.judging.recorded or track.judging.ledger) and (
        labels := attempt(lambda: reader.labels(topics))
    ):
        ids = labels.topics
    attempt(lambda: reader.model_labels(ids))
    baselines = reader.baselines()
    if track.runs.baselines:
        if topics or track.topics is None:  # a faulty topic file is already reported
            attempt(lambda: baselines.queries(ids, topics))
        if corpus := attempt(lambda: reader.corpus(workers, indexed=False)):
            attempt(lambda: baselines.check_size(len(ids), corpus))
            if labels:
                attempt(lambda: reader.labels_on(corpus, labels))
    intake = attempt(lambda: reader.intake(ids or None)) if track.runs.submitted else None
    if intake is None:
        return Checked(0, reader.notices)
    runs = _read(intake, workers)
    attempt(lambda: baselines.check_names(each.metadata.name for each in runs.all))
    return Checked(len(runs.all), reader.notices + runs.problems)


def _with_documents(checked: Checked, reader: TrackReader, workers: Workers) -> Checked:
    """People need the text of every pooled document, and only sound runs have a pool."""
    track = reader.track
    sound = all(problem.severity != "error" for problem in checked.problems)
    if sound and track.judging.ledger and track.corpus:
        from campaign.ledger.live import LiveTrack

        try:
            LiveTrack.read(reader.config, track.name, workers).texts(workers)
        except InputError as error:
            return replace(checked, problems=[*checked.problems, *error.problems])
    return checked


def _read(intake: Intake, workers: Workers) -> Submissions[bool]:
    return read_submissions(replace(intake, with_notes=True), lambda run: True, workers)
