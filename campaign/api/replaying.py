"""A finished campaign, run again or played back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from campaign import __version__
from campaign.api import arguments
from campaign.api.data import AnyPath
from campaign.api.notices import warn_that
from campaign.core.problems import InputError, listing, refusal
from campaign.core.tabular import Row, Tabular
from campaign.core.workers import Progress, Workers
from campaign.output.replay import Finished, Replay
from campaign.output.report.timeline import COLUMNS, timeline_report, timeline_rows
from campaign.render.blocks import Block
from campaign.track.spec import TrackSpec
from campaign.track.timeline import Timeline
from campaign.track.timeline import timeline as track_timeline


@dataclass(frozen=True)
class Timelines(Tabular):
    """Each track's judgments in order, with a row for each moment, measure and run."""

    tracks: list[Timeline]

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return COLUMNS, (row for each in self.tracks for row in timeline_rows(each))

    def report(self) -> Iterator[Block]:
        return (block for each in self.tracks for block in timeline_report(each))


def replay(
    folder: AnyPath,
    *,
    config: AnyPath | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Replay:
    """Run the campaign of an output folder again, and compare. It writes nothing.

    `config` says where the config now lies, if the folder has moved without it.
    """
    outcome = _finished(folder, config).replay(Workers(jobs, progress))
    if outcome.version != __version__:
        warn_that(f"version {outcome.version} wrote the folder; this is {__version__}.")
    if outcome.config_edited:
        warn_that("the config file is no longer as it was. The manifest's copy was used.")
    if outcome.edited_outputs:
        edited = listing(outcome.edited_outputs)
        warn_that(f"edited or deleted since the run: {edited}. The manifest was used.")
    return outcome


def timeline(
    folder: AnyPath,
    *,
    steps: int = 10,
    at: int | None = None,
    config: AnyPath | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Timelines:
    """The leaderboard at `steps` moments of an output folder's judging, up to `at` judgments."""
    steps = arguments.whole_number("steps", steps, highest=1000)
    at = None if at is None else arguments.whole_number("at", at, 0)
    finished, workers = _finished(folder, config), Workers(jobs, progress)
    if finished.is_sweep:
        remedy = "Run one of its cells as a campaign, and play that back."
        raise refusal("sweep", "a sweep has no one timeline", remedy, str(finished.folder))
    try:
        played = [
            track_timeline(spec, workers, steps, at) for spec in TrackSpec.each(finished.config)
        ]
    except InputError as error:
        raise finished.explained(error) from None
    hashes = {path: sha for each in played for path, sha in each.input_hashes.items()}
    for name, how in finished.changed_inputs(hashes).items():
        warn_that(f"the input {name} {how}. The timeline is of the inputs as they are now.")
    for name, how in finished.changed_plugins().items():
        warn_that(f"the plugin {name} {how}.")
    return Timelines(played)


def _finished(folder: AnyPath, config: AnyPath | None) -> Finished:
    file = None if config is None else arguments.path("config", config)
    return Finished.read(arguments.path("folder", folder), file)
