"""The files of an output folder."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path

from campaign import __version__
from campaign.config.loading import Config
from campaign.config.models import Campaign
from campaign.core.choices import Export
from campaign.core.paths import relative_path
from campaign.core.plugins import Plugin
from campaign.formats.tables import format_json
from campaign.formats.writing import real_path
from campaign.output.documents import report_files
from campaign.output.folder import OutputFolder
from campaign.output.manifest import FORMAT
from campaign.output.report import sentences
from campaign.output.stored import merged, stored_by_studies
from campaign.output.tables import track_files
from campaign.studies.study import Part
from campaign.track.model_labels import ModelUse
from campaign.track.progress import LedgerProgress
from campaign.track.result import CampaignResult, TrackResult


def output_files(
    result: CampaignResult, exports: Collection[Export] = ()
) -> dict[str, str | bytes]:
    campaign = result.config.campaign
    summary = {
        "format": FORMAT,
        "name": campaign.name,
        "seed": campaign.seed,
        "tracks": [_track_summary(track) for track in result.tracks],
    }
    files = {**report_files(result, exports), "results.json": format_json(summary)}
    for track in result.tracks:
        files |= {f"{track.name}/{name}": text for name, text in track_files(track).items()}
    return files


def provenance(result: CampaignResult, folder: OutputFolder) -> dict[str, object]:
    config = result.config
    resolved = config.campaign.model_copy(update={"tracks": [t.settings for t in result.tracks]})
    return described(config, resolved, result.input_hashes, result.plugins, folder)


def described(
    config: Config,
    resolved: Campaign,
    hashes: Mapping[Path, str],
    plugins: Sequence[Plugin],
    folder: OutputFolder,
) -> dict[str, object]:
    """Paths are relative, so that a published manifest shows no home folder and can be moved."""
    config_file = real_path(folder.config_file.parent) / folder.config_file.name
    facts: dict[str, object] = {
        "version": __version__,
        "seed": config.campaign.seed,
        "config_file": relative_path(config_file, folder.path),
        "config_sha256": config.sha256,
        "config": resolved.model_dump(mode="json"),
        "config_as_written": config.document.data if config.is_written_out else {},
        "inputs": {relative_path(path, config.folder): sha for path, sha in hashes.items()},
    }
    if plugins:
        facts["plugins"] = [asdict(plugin) for plugin in plugins]
    return facts


def _progress(progress: LedgerProgress) -> dict[str, object]:
    """A count that few ledgers have is left out where it is 0."""
    counts = asdict(progress)
    rare = {each.name for each in fields(progress) if each.default == 0}
    return {name: value for name, value in counts.items() if value or name not in rare}


def _model_labels(model: ModelUse) -> dict[str, object]:
    return {name: value for name, value in vars(model).items() if name != "filled"}


def _track_summary(track: TrackResult) -> dict[str, object]:
    scores, cost = track.scores, track.effort.cost
    pooled = set(track.pool.contributors)
    fewer = stored_by_studies(track, Part.LEVELS, Part.COMPARISONS)
    bias, of_levels = stored_by_studies(track, Part.BIAS), track.level_findings
    first = {
        "name": track.name,
        "topics": scores.topics,
        "measures": scores.measures,
        "pool": {
            "strategy": track.settings.pool.strategy.label,
            "depth": track.pool.depth,
            "depth_basis": track.pool.basis,
            "runs": len(pooled),
            "pairs": track.effort.pooled,
            "labelled_share": track.pool_labelled,
        },
        "judging": {
            "source": "ledger" if track.progress else track.source,
            **({"progress": _progress(track.progress)} if track.progress else {}),
            **({"model_labels": _model_labels(track.model)} if track.model else {}),
            "judgments": cost.judgments,
            "relevant": track.effort.relevant,
            "unjudged": track.effort.unjudged,
            "hours": cost.hours,
            "days": cost.days,
            "calendar_days": cost.calendar_days,
            "cost": cost.money,
            "currency": track.settings.judging.cost.currency,
            "hours_interval": cost.hours_interval,
            "cost_interval": cost.money_interval,
            "relevant_share": track.relevant_share,
            "agreement": asdict(track.agreement) if track.agreement.shared else None,
        },
        "findings": merged(
            {
                "sentences": sentences.findings(track),
                "reference": track.reference,
                "safe_levels": [asdict(safe) for found in of_levels for safe in found.safe_levels],
            },
            fewer.findings,
            {"contests": [asdict(found.contest) for found in of_levels if found.contest]},
            bias.findings,
        ),
        "runs": [
            {
                "run": run.name,
                "group": run.group_name,
                "type": run.type,
                "pooled": at in pooled,
                "scores": dict(zip(scores.measures, scores.overall[:, at].tolist(), strict=True)),
                "intervals": {
                    measure: (of_runs[at].low, of_runs[at].high)
                    for measure, of_runs in zip(scores.measures, track.intervals, strict=True)
                },
            }
            for at, run in enumerate(track.run_metadata)
        ],
    }
    levels = {"levels": [asdict(level) for level in track.studies.levels]}
    notices = {"notices": [str(notice) for notice in track.notices]}
    return merged(first, fewer.keys, levels, bias.keys, notices)
