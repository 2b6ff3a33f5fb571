"""A whole campaign."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from campaign.config.loading import Config
from campaign.core.paths import relative_path
from campaign.core.problems import Problem
from campaign.core.workers import Workers
from campaign.track.inputs import TrackReader
from campaign.track.result import CampaignResult
from campaign.track.running import run_track


def run_campaign(
    config: Config, workers: Workers, reader_of: Callable[[Config, int], TrackReader] = TrackReader
) -> CampaignResult:
    tracks = []
    hashes: dict[Path, str] = {}
    for index in range(len(config.campaign.tracks)):
        reader = reader_of(config, index)
        track = run_track(reader, workers)
        hashes |= reader.hashes
        tracks.append(replace(track, notices=[_from_config(n, config) for n in track.notices]))
    return CampaignResult(config, tracks, hashes)


def _from_config(problem: Problem, config: Config) -> Problem:
    """A report names files as its config does, wherever the command was typed."""
    return replace(problem, file=problem.file and relative_path(problem.file, config.folder))
