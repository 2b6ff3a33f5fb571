"""What programs call."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from campaign.config.loading import load_config
from campaign.core.problems import InputError
from campaign.core.workers import Progress, Workers
from campaign.pipeline.evaluation import EvalOptions, Evaluation, evaluate_files
from campaign.pipeline.result import CampaignResult
from campaign.pipeline.whole import run_campaign
from campaign.scoring.names import DEFAULT_MEASURES, parse_measures
from campaign.storage.files import output_files, provenance
from campaign.storage.folder import write_folder

__all__ = ["InputError", "evaluate", "run", "save"]

AnyPath = str | PathLike[str]


def run(
    config: AnyPath,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> CampaignResult:
    """Run the campaign of a YAML config. Bad input raises InputError."""
    loaded = load_config(Path(config))
    if seed is not None:
        loaded = replace(loaded, campaign=loaded.campaign.model_copy(update={"seed": seed}))
    return run_campaign(loaded, Workers(jobs, progress))


def save(result: CampaignResult, folder: AnyPath) -> None:
    """Write the report, the tables and the manifest."""
    out = Path(folder)
    write_folder(out, output_files(result), provenance(result, out), result.input_hashes)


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
