"""Everything wrong with a set of submissions, found in one pass."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from campaign.config.loading import Config
from campaign.core.problems import InputError, Problem
from campaign.core.topics import sorted_topics, unmatched_topics
from campaign.core.workers import Workers
from campaign.formats.submissions import Intake, read_submissions
from campaign.pipeline.inputs import TrackReader

Value = TypeVar("Value")


@dataclass(frozen=True)
class Checked:
    files: int
    problems: list[Problem]


def check_runs(intake: Intake, workers: Workers) -> Checked:
    submissions = read_submissions(replace(intake, with_notes=True), lambda run: True, workers)
    return Checked(len(submissions.all), submissions.problems)


def check_config(config: Config, workers: Workers) -> Checked:
    tracks = [
        _check_track(TrackReader(config, at), workers) for at in range(len(config.campaign.tracks))
    ]
    return Checked(sum(t.files for t in tracks), [p for t in tracks for p in t.problems])


def _check_track(reader: TrackReader, workers: Workers) -> Checked:
    """The runs are checked even if the topics or the qrels are faulty or absent."""

    def attempt(step: Callable[[], Value]) -> Value | None:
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
    if (track.judging.truth or track.judging.recorded) and (
        labels := attempt(lambda: reader.labels(topics))
    ):
        ids = labels.topics
    intake = attempt(lambda: reader.intake(ids or None))
    runs = check_runs(intake, workers) if intake else Checked(0, [])
    return Checked(runs.files, reader.notices + runs.problems)
