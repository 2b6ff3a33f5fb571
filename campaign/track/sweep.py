"""A sweep: many campaigns, side by side, into one table."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Protocol

from campaign import __version__
from campaign.config.loading import Config
from campaign.config.sweep import sweep_cells
from campaign.core.plugins import Plugin
from campaign.core.settings import user_functions
from campaign.core.tabular import Row, Tabular
from campaign.core.workers import SERIAL, Workers
from campaign.formats.finding import find_files
from campaign.formats.tables import Cell
from campaign.runtime.cluster import in_processes, pickled
from campaign.runtime.plugins import plugins_in_use
from campaign.scoring.correlation import kendall_tau, runs_above
from campaign.studies.levels.results import StudyRow
from campaign.studies.registry import FINAL
from campaign.track.campaign import run_campaign
from campaign.track.inputs import filled_cache
from campaign.track.result import TrackResult
from campaign.track.spec import ReadCache

_COLUMNS = ["track", *(column.name for column in fields(StudyRow))]


@dataclass(frozen=True)
class CellResult:
    """One cell's rows of sweep.csv, with its notices and the hashes of the files that it read."""

    rows: list[list[Cell]]
    notices: list[str]
    input_hashes: dict[str, str]


class CellCache(Protocol):
    """Keeps finished cells, so that an interrupted sweep resumes."""

    def get(self, key: str) -> CellResult | None: ...

    def put(self, key: str, result: CellResult) -> None: ...


@dataclass(frozen=True)
class SweepResult(Tabular):
    """The rows of every cell, as one table."""

    config: Config
    varied: list[str]
    header: list[str]
    rows: list[list[Cell]]
    notices: list[str]
    input_hashes: dict[Path, str]
    resumed: int
    plugins: Sequence[Plugin] = ()

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        return self.header, self.rows


def run_sweep(config: Config, cell_cache: CellCache, workers: Workers) -> SweepResult:
    cells = sweep_cells(config)
    campaigns = [cell.config.campaign for cell in cells]
    plugins = plugins_in_use(*campaigns)
    # A function's pickle also covers the data that it refers to, which its hash leaves out.
    code = hashlib.sha256(pickled(user_functions(*campaigns)) + ascii(plugins).encode()).digest()
    keys = [_key(cell.config, code) for cell in cells]
    done = {key: result for key in keys if (result := cell_cache.get(key))}
    resumed = len(done)
    waiting = {key: cell.config for key, cell in zip(keys, cells, strict=True) if key not in done}
    names, configs = list(waiting), list(waiting.values())
    # The configs go with the work, so that a plugin's function is sent once and not with each cell.
    work = partial(_run_cell, filled_cache(configs, workers), configs)
    with closing(in_processes(work, range(len(configs)), workers)) as finished:
        for at, result in finished:
            cell_cache.put(names[at], result)
            done[names[at]] = result
            if workers.progress:
                workers.progress("Running cells", len(done), resumed + len(waiting))
    results = [done[key] for key in keys]
    return SweepResult(
        config,
        list(cells[0].settings)[:-1],
        [*cells[0].settings, *_COLUMNS],
        [
            [*c.settings.values(), *row]
            for c, r in zip(cells, results, strict=True)
            for row in r.rows
        ],
        list(dict.fromkeys(notice for result in results for notice in result.notices)),
        {Path(path): sha for result in results for path, sha in result.input_hashes.items()},
        resumed,
        plugins,
    )


def _key(config: Config, code: bytes) -> str:
    """All that a cell's result depends on, but for the contents of its files."""
    settings = config.expand(config.campaign.model_dump_json().replace("\\", "|"))
    patterns = (p for track in config.campaign.tracks for p in (*track.runs.files, *track.corpus))
    files = [find_files(config.expand(pattern), config.folder) for pattern in patterns]
    identity = repr((__version__, config.folder.resolve(), settings, files))
    return hashlib.sha256(identity.encode() + code).hexdigest()


def _run_cell(cache: ReadCache, configs: Sequence[Config], at: int) -> CellResult:
    result = run_campaign(configs[at], SERIAL, cache)
    rows = [[track.name, *row] for track in result.tracks for row in _rows(track)]
    notices = [line for track in result.tracks for line in map(str, track.notices)]
    return CellResult(rows, notices, {str(path): sha for path, sha in result.input_hashes.items()})


def _rows(track: TrackResult) -> Iterator[Sequence[Cell]]:
    """The track's own judging comes first, as the study `final`."""
    cost, scores = track.effort.cost, track.scores
    taus = kendall_tau(runs_above(track.fullest_scores), runs_above(scores.overall)).tolist()
    for measure, values, tau in zip(scores.measures, scores.overall, taus, strict=True):
        cells: dict[str, Cell] = {
            "study": FINAL,
            "strategy": track.settings.pool.strategy.label,
            "level": str(track.pool.depth),
            "trial": 1,
            "measure": measure,
            "judgments": cost.judgments,
            "relevant": track.effort.relevant,
            "hours": cost.hours,
            "cost": cost.money,
            "mean_score": float(values.mean()),
            "tau_truth": None if track.source == "recorded" else tau,
        }
        yield [cells.get(column) for column in _COLUMNS[1:]]
    yield from ([*vars(row).values()] for row in track.studies.rows)
