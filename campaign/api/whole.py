"""Whole campaigns, from a config."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from campaign.api.data import AnyPath, choice
from campaign.config.loading import Config, load_config
from campaign.core.choices import Export
from campaign.core.problems import quoted, refusal, suggestion
from campaign.core.tabular import DataTable
from campaign.core.workers import Progress
from campaign.pipeline.result import CampaignResult, TrackResult
from campaign.pipeline.spreading import hired
from campaign.pipeline.whole import run_campaign
from campaign.report import sentences
from campaign.report.layout import illustrated
from campaign.report.page import to_html
from campaign.storage.files import described, output_files, provenance
from campaign.storage.folder import write_folder
from campaign.storage.tables import track_tables

if TYPE_CHECKING:
    from campaign.pipeline.sweep import SweepResult


@dataclass(frozen=True, eq=False, repr=False)
class Result(CampaignResult):
    """A finished campaign. In a notebook it shows as its report."""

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
        out, kinds = Path(folder), sorted({choice(Export, name) for name in names})
        manifest = {**provenance(self, out), "exports": kinds}
        write_folder(
            out, output_files(self, kinds), manifest, [self.config.file, *self.input_hashes]
        )

    def __repr__(self) -> str:
        return "\n".join(line for track in self.tracks for line in self.findings(track.name))

    def _repr_html_(self) -> str:
        return framed(to_html(self.config.campaign.name, illustrated(self)))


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
    with hired(jobs, progress, scheduler) as workers:
        result = run_campaign(settings, workers)
    return Result(result.config, result.tracks, result.input_hashes)


def sweep(
    config: AnyPath | Config,
    folder: AnyPath,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> "SweepResult":
    """Run every cell of a config's `sweep` and write sweep.csv. Called again, it resumes."""
    from campaign.pipeline.sweep import run_sweep
    from campaign.storage.shelf import FolderShelf, sweep_files

    settings, out = loaded(config).with_seed(seed), Path(folder)
    if settings.campaign.sweep is None:
        raise settings.document.refusal((), "the config has no `sweep`", "Add one, or call `run`.")
    shelf = FolderShelf(out)
    with hired(jobs, progress, scheduler) as workers:
        result = run_sweep(settings, shelf, workers)
    manifest = described(settings, settings.campaign, result.input_hashes, out)
    write_folder(out, sweep_files(result), manifest, result.input_hashes)
    shelf.clear()
    return result


def loaded(config: AnyPath | Config) -> Config:
    return config if isinstance(config, Config) else load_config(Path(config))
