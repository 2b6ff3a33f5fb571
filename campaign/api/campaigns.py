"""Whole campaigns, from a config."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from campaign.api import arguments
from campaign.api.configs import AnyConfig, load_config
from campaign.api.data import AnyPath, paths_in
from campaign.api.notebooks import framed
from campaign.config.loading import Config
from campaign.core.choices import Export
from campaign.core.problems import quoted, refusal, suggestion
from campaign.core.signals import stopping_cleanly
from campaign.core.tabular import DataTable
from campaign.core.workers import Progress
from campaign.output.documents import check_exports
from campaign.output.files import described, output_files, provenance
from campaign.output.folder import OutputFolder
from campaign.output.inputs import Inputs
from campaign.output.report import sentences
from campaign.output.report.figures import track_figures
from campaign.output.report.layout import illustrated, report
from campaign.output.tables import track_tables
from campaign.render.blocks import Block
from campaign.render.figures import Figure
from campaign.render.page import to_html
from campaign.runtime.cluster import executor
from campaign.runtime.plugins import plugins_in_use
from campaign.track.campaign import run_campaign
from campaign.track.result import CampaignResult, TrackResult
from campaign.track.sweep import SweepResult, run_sweep
lazy from campaign.output.cell_cache import FolderCellCache, NoCellCache, sweep_files
lazy from campaign.output.demo import is_demo
lazy from campaign.output.report.sweep import sweep_report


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

    def charts(self, track: str | None = None) -> dict[str, Figure]:
        """The report's charts as data, by name, to draw in a style of your own."""
        return track_figures(self.track(track), self.config.campaign.seed)

    def report(self, *, brief: bool = False) -> Iterator[Block]:
        """As headings, paragraphs and tables. `brief` is what the command prints."""
        return report(self, brief=brief)

    def save(self, folder: AnyPath, exports: Iterable[str] = ()) -> None:
        """`exports` adds charts as `svg` or `pdf`, and tables as `latex` or `markdown`."""
        kinds = sorted({arguments.choice(Export, name) for name in arguments.one_or_more(exports)})
        out = OutputFolder(arguments.path("folder", folder), "run", self._config_file, self._inputs)
        out.write(output_files(self, kinds), {**provenance(self, out), "exports": kinds})

    def __repr__(self) -> str:
        return "\n".join(line for track in self.tracks for line in self.findings(track.name))

    def _repr_html_(self) -> str:
        return framed(to_html(self.config.campaign.name, illustrated(self)))


@dataclass(frozen=True)
class SweepTable(SweepResult):
    """A finished sweep: the rows of sweep.csv."""

    def report(self) -> Iterator[Block]:
        return sweep_report(self)


def with_sources(result: Result, *sources: object) -> Result:
    """`save` will not replace the files that these arguments name. Other data is passed over."""
    files = [file for source in sources for file in paths_in(source) or ()]
    return replace(result, _inputs=result._inputs.with_files(files))


def run(
    config: AnyConfig,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> Result:
    """Run the campaign of a config. Its studies go to the Dask `scheduler`, if given."""
    settings = load_config(config).with_seed(seed)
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
    config: AnyConfig,
    folder: AnyPath | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> SweepTable:
    """Run every cell of a config's `sweep`. With a `folder`, it writes sweep.csv and can resume."""
    settings = load_config(config).with_seed(seed)
    if settings.campaign.sweep is None:
        raise settings.document.refusal((), "the config has no `sweep`", "Add one, or call `run`.")
    if folder is None:
        with stopping_cleanly(), executor(jobs, progress, scheduler) as workers:
            return SweepTable(**vars(run_sweep(settings, NoCellCache(), workers)))
    out = OutputFolder(
        arguments.path("folder", folder), "sweep", settings.file, Inputs.of(settings)
    )
    out.check()
    cell_cache = FolderCellCache(out.path)
    with stopping_cleanly():
        with executor(jobs, progress, scheduler) as workers:
            result = run_sweep(settings, cell_cache, workers)
        manifest = described(settings, settings.campaign, result.input_hashes, result.plugins, out)
        out.write(sweep_files(result), manifest)
        cell_cache.clear()
    return SweepTable(**vars(result))


def output_folder(config: Config, out: Path | None, exports: Collection[Export] = ()) -> Path:
    """`out`, or else results/NAME. It refuses now what saving would refuse after the work."""
    own, stem = config.file.resolve(), config.file.stem
    path = out or Path("results", own.parent.name if stem == "campaign" else stem)
    folder = OutputFolder(path, "sweep" if config.campaign.sweep else "run", own, Inputs.of(config))
    folder.check()
    for manifest in [] if out else folder.manifests():
        earlier, settings = folder.config_of(manifest), manifest.get("config")
        name = settings.get("name") if isinstance(settings, dict) else None
        if earlier != own and not (
            is_demo(own, config.sha256, config.campaign.name)
            and is_demo(earlier, manifest.get("config_sha256"), name)
        ):
            cause = "it holds the results of another config"
            raise refusal("output", cause, "Name the folder with `--out`.", str(path))
    check_exports(exports)
    return path
