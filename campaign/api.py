"""What programs call."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from campaign.config.loading import load_config
from campaign.core.problems import InputError
from campaign.core.workers import Progress, Workers
from campaign.formats.tables import format_csv
from campaign.judging.models import assessor_model
from campaign.pipeline.evaluation import EvalOptions, Evaluation, evaluate_files
from campaign.pipeline.result import CampaignResult
from campaign.pipeline.whole import run_campaign
from campaign.pooling.strategy import strategy
from campaign.report.markdown import to_markdown
from campaign.scoring.names import DEFAULT_MEASURES, parse_measures
from campaign.scoring.registry import measure
from campaign.storage.files import described, output_files, provenance
from campaign.storage.folder import write_folder

if TYPE_CHECKING:
    from campaign.pipeline.sweep import SweepResult

__all__ = [
    "InputError",
    "assessor_model",
    "evaluate",
    "measure",
    "run",
    "save",
    "strategy",
    "sweep",
]

AnyPath = str | PathLike[str]


def run(
    config: AnyPath,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> CampaignResult:
    """Run the campaign of a YAML config. Bad input raises InputError."""
    return run_campaign(load_config(Path(config)).with_seed(seed), Workers(jobs, progress))


def save(result: CampaignResult, folder: AnyPath) -> None:
    """Write the report, the tables and the manifest."""
    out, inputs = Path(folder), [result.config.file, *result.input_hashes]
    write_folder(out, output_files(result), provenance(result, out), inputs)


def sweep(
    config: AnyPath,
    folder: AnyPath,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> "SweepResult":
    """Run every cell of a config's `sweep` and write sweep.csv. Called again, it resumes."""
    from campaign.pipeline.sweep import run_sweep
    from campaign.report.sweep import sweep_report
    from campaign.storage.shelf import FolderShelf

    loaded, out = load_config(Path(config)).with_seed(seed), Path(folder)
    if loaded.campaign.sweep is None:
        raise loaded.document.refusal((), "the config has no `sweep`", "Add one, or call `run`.")
    shelf = FolderShelf(out)
    result = run_sweep(loaded, shelf, Workers(jobs, progress))
    files = {
        "sweep.csv": format_csv(result.header, result.rows),
        "report.md": to_markdown(sweep_report(result)),
    }
    write_folder(
        out,
        files,
        described(loaded, loaded.campaign, result.input_hashes, out),
        result.input_hashes,
    )
    shelf.clear()
    return result


def evaluate(
    qrels: AnyPath,
    runs: AnyPath | Iterable[AnyPath],
    measures: Iterable[str] = DEFAULT_MEASURES,
    *,
    jobs: int | None = None,
) -> Evaluation:
    """Score run files. `evaluate(...).scores["map"]` maps each run's name to its score."""
    files = [Path(runs)] if isinstance(runs, str | PathLike) else [Path(run) for run in runs]
    names = [measures] if isinstance(measures, str) else measures
    return evaluate_files(Path(qrels), files, parse_measures(names), EvalOptions(), Workers(jobs))
