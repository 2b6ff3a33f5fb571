"""A campaign as the plain files that a real one would leave, and configs to match."""

import html
import zlib
from collections.abc import Sequence
from pathlib import Path

import yaml

from campaign.config.loading import Config
from campaign.core.problems import refusal
from campaign.core.workers import Workers
from campaign.formats.qrels import format_qrels
from campaign.formats.runs import format_run
from campaign.formats.source import read_source
from campaign.formats.tables import format_csv
from campaign.participants.field import Synthetic
from campaign.pipeline.inputs import TrackInputs
from campaign.pipeline.judging import TrackJudging
from campaign.storage.documents import file_stems


def exported_files(
    config: Config, tracks: Sequence[tuple[TrackInputs, TrackJudging]], workers: Workers
) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    settings = []
    for inputs, judging in tracks:
        name, track = judging.track.name, judging.track
        files |= {f"{name}/{file}": text for file, text in _track(inputs, judging, workers).items()}
        kept = track.model_dump(
            mode="json", include={"compat", "measures", "relevance"}, exclude_defaults=True
        )
        settings.append(
            {
                "name": name,
                "topics": f"{name}/topics.txt",
                "runs": {"table": f"{name}/runs.csv"},
                "pool": {"depth": judging.choice.depth},
                "judging": {"truth": f"{name}/truth.txt", "complete": inputs.labels.complete},
                **kept,
            }
        )
        kept.get("relevance", {}).pop("map", None)  # the written grades are already mapped
    campaign = config.campaign
    return files | {"campaign.yaml": _yaml(name=campaign.name, seed=campaign.seed, tracks=settings)}


def calibrated_config(name: str, tracks: Sequence[tuple[str, Synthetic, int]]) -> str:
    """From each track's name, field and depth."""
    settings = [
        {"name": track, "runs": {"synthetic": field.model_dump()}, "pool": {"depth": depth}}
        for track, field, depth in tracks
    ]
    return _stamped(_yaml(name=f"Like {name}", seed=1, tracks=settings).encode()).decode()


def refuse_to_replace_edits(path: Path) -> None:
    """Only a config that is still as `calibrate` wrote it may be written over."""
    if path.is_file() and (data := read_source(path).data) != _stamped(data.partition(b"\n")[2]):
        remedy = "Name another with `-o`."
        raise refusal(
            "output", "the file exists, and is not as calibrate left it", remedy, str(path)
        )


def _stamped(body: bytes) -> bytes:
    return b"# Written by `campaign calibrate` (checksum %08x).\n%s" % (zlib.crc32(body), body)


def _track(inputs: TrackInputs, judging: TrackJudging, workers: Workers) -> dict[str, str | bytes]:
    runs, pooled = inputs.runs, judging.choice.contributors
    tags = list(file_stems(runs.names).values())
    texts = workers.map(
        "Writing runs", lambda at: format_run(runs.runs[at], tags[at]), range(len(runs))
    )
    table = (
        (
            f"runs/{tag}",
            run.name,
            run.group,
            run.type,
            "yes" if at in pooled else "no",
            run.priority,
        )
        for at, (tag, run) in enumerate(zip(tags, runs.entrants, strict=True))
    )
    described = (
        (html.escape(topic), html.escape(inputs.titles.get(topic, ""))) for topic in runs.topics
    )
    topics = (f"<top>\n<num> {topic}\n<title> {title}\n</top>\n" for topic, title in described)
    return {
        "topics.txt": "\n".join(topics),
        "truth.txt": format_qrels(inputs.labels),
        "qrels.txt": format_qrels(judging.final.qrels),
        "runs.csv": format_csv(("file", "run", "group", "type", "pooled", "priority"), table),
        **{f"runs/{tag}": text for tag, text in zip(tags, texts, strict=True)},
    }


def _yaml(**settings: object) -> str:
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
