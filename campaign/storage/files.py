"""The files of an output folder."""

import os
from dataclasses import asdict, fields
from pathlib import Path

from campaign import __version__
from campaign.formats.qrels import format_pool, format_qrels
from campaign.formats.tables import format_csv, format_json
from campaign.pipeline.result import CampaignResult, TrackResult
from campaign.report import sentences
from campaign.report.layout import report
from campaign.report.markdown import to_markdown
from campaign.storage.folder import FORMAT
from campaign.studies.results import StudyRow


def output_files(result: CampaignResult) -> dict[str, str]:
    campaign = result.config.campaign
    summary = {
        "format": FORMAT,
        "name": campaign.name,
        "seed": campaign.seed,
        "tracks": [_track_summary(track) for track in result.tracks],
    }
    files = {"report.md": to_markdown(report(result)), "results.json": format_json(summary)}
    for track in result.tracks:
        files |= {f"{track.name}/{name}": text for name, text in _track_files(track).items()}
    return files


def provenance(result: CampaignResult, folder: Path) -> dict[str, object]:
    """Paths are relative, so that a published manifest shows no home folder and can be moved."""
    config = result.config
    resolved = config.campaign.model_copy(update={"tracks": [t.settings for t in result.tracks]})

    def relative(path: Path, start: Path) -> str:
        return Path(os.path.relpath(path, start)).as_posix()

    return {
        "version": __version__,
        "seed": config.campaign.seed,
        "config_file": relative(config.folder.resolve() / config.file.name, folder.resolve()),
        "config_sha256": config.sha256,
        "config": resolved.model_dump(mode="json"),
        "inputs": {relative(path, config.folder): sha for path, sha in result.input_hashes.items()},
    }


def _track_files(track: TrackResult) -> dict[str, str]:
    scores, studies, qrels = track.scores, track.studies, track.qrels
    runs = list(enumerate(track.entrants))
    overall = (
        (run.name, run.group_name, measure, value)
        for at, run in runs
        for _, measure, value in scores.rows(at, topics=False, overall=True)
    )
    by_topic = (
        (run.name, *row) for at, run in runs for row in scores.rows(at, topics=True, overall=False)
    )
    left_out = ((r.run, r.group, r.measure, r.full, r.left_out) for r in studies.left_out)
    costs = (
        (topic, cost.judgments, each.relevant, each.unjudged, cost.hours, cost.days, cost.money)
        for topic, each in track.topic_effort.items()
        for cost in [each.cost]
    )
    study_columns = [column.name for column in fields(StudyRow)]
    return {
        "pool.txt": format_pool(qrels.pairs.subset(qrels.pooled)),
        "qrels.txt": format_qrels(qrels),
        "scores.csv": format_csv(("run", "group", "measure", "value"), overall),
        "topic-scores.csv": format_csv(("run", "topic", "measure", "value"), by_topic),
        "studies.csv": format_csv(study_columns, ([*vars(row).values()] for row in studies.rows)),
        "leave-out.csv": format_csv(("run", "group", "measure", "full", "left_out"), left_out),
        "topic-costs.csv": format_csv(
            ("topic", "judgments", "relevant", "unjudged", "hours", "days", "cost"), costs
        ),
    }


def _track_summary(track: TrackResult) -> dict[str, object]:
    scores, cost = track.scores, track.effort.cost
    pooled = set(track.pool.contributors)
    return {
        "name": track.name,
        "topics": scores.topics,
        "measures": scores.measures,
        "pool": {
            "depth": track.pool.depth,
            "depth_basis": track.pool.basis,
            "runs": len(pooled),
            "pairs": track.effort.pooled,
            "labelled_share": track.pool_labelled,
        },
        "judging": {
            "source": track.source,
            "judgments": cost.judgments,
            "relevant": track.effort.relevant,
            "unjudged": track.effort.unjudged,
            "hours": cost.hours,
            "days": cost.days,
            "cost": cost.money,
        },
        "findings": {
            "sentences": list(sentences.findings(track)),
            "reference": sentences.reference(track),
            **asdict(track.findings),
        },
        "runs": [
            {
                "run": run.name,
                "group": run.group_name,
                "type": run.type,
                "pooled": at in pooled,
                "scores": dict(zip(scores.measures, scores.overall[:, at].tolist(), strict=True)),
            }
            for at, run in enumerate(track.entrants)
        ],
        "levels": [asdict(level) for level in track.studies.levels],
        "leave_out": [vars(run) for run in track.studies.left_out],
        "notices": [str(notice) for notice in track.notices],
    }
