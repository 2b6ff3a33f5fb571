"""Whole campaigns, from a config."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from campaign.api.data import AnyPath, choice, paths_in
from campaign.config.loading import Config, load_config
from campaign.core.choices import Export
from campaign.core.problems import quoted, refusal, suggestion
from campaign.core.signals import stopping_cleanly
from campaign.core.tabular import DataTable
from campaign.core.workers import Progress
from campaign.output.files import described, output_files, provenance
from campaign.output.folder import OutputFolder
from campaign.output.inputs import Inputs
from campaign.output.report import sentences
from campaign.output.report.layout import illustrated
from campaign.output.tables import track_tables
from campaign.render.page import to_html
from campaign.runtime.cluster import executor
from campaign.runtime.plugins import plugins_in_use
from campaign.track.campaign import run_campaign
from campaign.track.result import CampaignResult, TrackResult

if TYPE_CHECKING:
    from campaign.track.sweep import SweepResult


@dataclass(frozen=True, eq=False, repr=False)
class Result(CampaignResult):
    """A finished campaign. In a notebook it shows as its report."""

    _config_file: Path
    """In full, as a program may change its working folder before it saves."""
    _inputs: Inputs

    def track(self, name: str | None = None) -> TrackResult:
        """The named track, or the first."""
        names = [track.name for track in self.tracks]
        if name is not None and name not in names:
            raise refusal("track", f"there is no track {quoted(name)}", suggestion(name, names))
        return self.tracks[names.index(name) if name else 0]

    def findings(self, track: str | None = None) -> list[str]:
        return sentences.findings(self.track(track))

    def table(self, name: str, track: str | None = None) -> DataTable:
        """What the output folder's `NAME.csv` holds: `scores`, `studies`, `leave-out` and so on."""
        tables = track_tables(self.track(track))
        if name not in tables:
            raise refusal("table", f"there is no table {quoted(name)}", suggestion(name, tables))
        header, rows = tables[name]
        return DataTable(header, list(rows))

    def save(self, folder: AnyPath, exports: Iterable[str] = ()) -> None:
        """`exports` adds charts as `svg` or `pdf`, and tables as `latex` or `markdown`."""
        names = [exports] if isinstance(exports, str) else exports
        kinds = sorted({choice(Export, name) for name in names})
        out = OutputFolder(Path(folder), "run", self._config_file, self._inputs)
        out.write(output_files(self, kinds), {**provenance(self, out), "exports": kinds})

    def __repr__(self) -> str:
        return "\n".join(line for track in self.tracks for line in self.findings(track.name))

    def _repr_html_(self) -> str:
        return framed(to_html(self.config.campaign.name, illustrated(self)))


def with_sources(result: Result, *sources: object) -> Result:
    """`save` will not replace the files that these arguments name. Other data is passed over."""
    files = [file for source in sources for file in paths_in(source) or ()]
    return replace(result, _inputs=result._inputs.with_files(files))


def framed(page: str) -> str:
    size = "width:100%;height:720px;border:0"
    return f'<iframe sandbox="allow-scripts" style="{size}" srcdoc="{html.escape(page)}"></iframe>'


def run(
    config: AnyPath | Config,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> Result:
    """Run the campaign of a YAML config. Its studies go to the Dask `scheduler`, if given."""
    settings = loaded(config).with_seed(seed)
    if settings.campaign.sweep:
        cause = "the config has a `sweep`, and `run` would leave it out"
        remedy = "Call `campaign.sweep(config, folder)`, or remove the key."
        raise settings.document.refusal(("sweep",), cause, remedy)
    plugins = plugins_in_use(settings.campaign)
    with executor(jobs, progress, scheduler) as workers:
        result = run_campaign(settings, workers).with_plugins(plugins)
    inputs = Inputs.of(settings).with_files(result.input_hashes)
    return Result(settings, result.tracks, result.input_hashes, settings.file.absolute(), inputs)


def sweep(
    config: AnyPath | Config,
    folder: AnyPath,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> SweepResult:
    """Run every cell of a config's `sweep` and write sweep.csv. Called again, it resumes."""
    from campaign.output.cell_cache import FolderCellCache, sweep_files
    from campaign.track.sweep import run_sweep

    settings = loaded(config).with_seed(seed)
    if settings.campaign.sweep is None:
        raise settings.document.refusal((), "the config has no `sweep`", "Add one, or call `run`.")
    out = OutputFolder(Path(folder), "sweep", settings.file, Inputs.of(settings))
    out.check()
    cell_cache = FolderCellCache(out.path)
    with stopping_cleanly():
        with executor(jobs, progress, scheduler) as workers:
            result = run_sweep(settings, cell_cache, workers)
        manifest = described(settings, settings.campaign, result.input_hashes, result.plugins, out)
        out.write(sweep_files(result), manifest)
        cell_cache.clear()
    return result


def loaded(config: AnyPath | Config) -> Config:
    return config if isinstance(config, Config) else load_config(Path(config))
