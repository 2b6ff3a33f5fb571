"""A whole campaign."""

from dataclasses import replace
from pathlib import Path

from campaign.config.loading import Config
from campaign.core.paths import relative_path
from campaign.core.problems import Problem
from campaign.core.workers import Workers
from campaign.track.pooled import judge_track
from campaign.track.result import CampaignResult, TrackResult
from campaign.track.running import run_track
from campaign.track.spec import ReadCache, TrackSpec


def run_campaign(
    config: Config, workers: Workers, cache: ReadCache | None = None
) -> CampaignResult:
    tracks = []
    hashes: dict[Path, str] = {}
    for spec in TrackSpec.each(config, cache):
        track, read = _run(spec, workers)
        hashes |= read
        tracks.append(replace(track, notices=[_from_config(n, config) for n in track.notices]))
    return CampaignResult(config, tracks, hashes)


def _run(spec: TrackSpec, workers: Workers) -> tuple[TrackResult, dict[Path, str]]:
    """On its own, so that one track's runs are freed before the next track is loaded."""
    inputs, judging = judge_track(spec, workers)
    return run_track(inputs, judging, workers), inputs.hashes


def _from_config(problem: Problem, config: Config) -> Problem:
    """A report names files as its config does, wherever the command was typed."""
    return replace(problem, file=problem.file and relative_path(problem.file, config.folder))
