"""Fitting the generator to a real track, and writing a campaign out as plain files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from campaign.api import arguments
from campaign.api.configs import AnyConfig, load_config
from campaign.api.data import AnyPath
from campaign.api.notices import warn
from campaign.core.paths import portable
from campaign.core.tabular import Row, Tabular
from campaign.core.workers import Progress, Workers
from campaign.output.calibrated import calibrated_file, calibrated_text, twin_config
from campaign.output.folder import OutputFolder
from campaign.output.inputs import Inputs
from campaign.runtime.cluster import executor
from campaign.runtime.plugins import plugins_in_use
from campaign.track import calibration
from campaign.track.spec import TrackSpec
lazy from campaign.output.files import described
lazy from campaign.output.generated import generate_files


@dataclass(frozen=True)
class Calibrated(Tabular):
    """The synthetic twins of some tracks, with a row for each figure that was fitted."""

    config: dict[str, object]
    """The twins' config, which `run` and `plan` take."""
    tracks: list[calibration.Calibration]

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        rows: list[Row] = []
        for fit in self.tracks:
            for figure, real in fit.real.items():
                simulated = fit.simulated[figure]
                rows.append((fit.name, figure, real, simulated, simulated / real if real else None))
        return ("track", "figure", "real", "simulated", "ratio"), rows


@dataclass(frozen=True)
class GeneratedFolder(Tabular):
    """The files that `generate` wrote."""

    folder: Path
    files: list[str]

    @property
    def config(self) -> Path:
        """It replays the campaign from these files."""
        return self.folder / "campaign.yaml"

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return ("file",), ((name,) for name in self.files)


def calibrate(
    config: AnyConfig,
    output: AnyPath | None = None,
    *,
    groups: int | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> Calibrated:
    """Fit the generator to each track. `groups` scales the field; `output` gets the config."""
    if groups is not None:
        groups = arguments.whole_number("groups", groups, highest=1000)
    loaded, file = load_config(config), None
    if output is not None:
        file = calibrated_file(arguments.path("output", output), Inputs.of(loaded), force)
    with executor(jobs, progress, scheduler) as workers:
        fits = [calibration.calibrate(spec, workers) for spec in TrackSpec.each(loaded)]
    tracks = [(fit.name, fit.with_groups(groups or fit.field.groups), fit.depth) for fit in fits]
    twin = twin_config(loaded.campaign.name, tracks)
    if file:
        file.write(calibrated_text(twin))
    warn(notice for fit in fits for notice in fit.notices)
    return Calibrated(twin, fits)


def generate(
    config: AnyConfig,
    folder: AnyPath,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> GeneratedFolder:
    """Write a campaign's runs, qrels and topics as plain TREC files."""
    loaded, path = load_config(config).with_seed(seed), arguments.path("folder", folder)
    out = OutputFolder(path, "generate", loaded.file, Inputs.of(loaded))
    workers = Workers(jobs, progress)
    out.check()
    made = generate_files(loaded, workers)
    provenance = described(
        loaded, loaded.campaign, made.input_hashes, plugins_in_use(loaded.campaign), out
    )
    out.write(made.files, provenance, workers)
    warn(made.notices)
    return GeneratedFolder(path, [portable(name) for name in made.files])
