"""A campaign as the plain files that a real one would leave, with a config to replay it."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from campaign.config.document import dumped
from campaign.config.loading import Config
from campaign.core.paths import portable
from campaign.core.problems import Problem
from campaign.core.workers import Workers
from campaign.formats.qrels import format_qrels
from campaign.formats.runs import format_run
from campaign.formats.tables import format_csv
from campaign.output.documents import file_stems
from campaign.output.manifest import Content
from campaign.track.inputs import TrackInputs
from campaign.track.judging import TrackJudging
from campaign.track.pooled import judge_track
from campaign.track.spec import TrackSpec


@dataclass(frozen=True, eq=False)
class Generated:
    """The files of a generated campaign, by name, and what was read to make them."""

    files: dict[str, Content]
    input_hashes: dict[Path, str]
    notices: list[Problem]


def generate_files(
    config: Config, workers: Workers, on_disk: Callable[[str], str] = portable
) -> Generated:
    """`on_disk` gives the name under which a file will be stored, for the files that cite it."""
    files: dict[str, Content] = {}
    hashes: dict[Path, str] = {}
    notices, settings = [], []
    for spec in TrackSpec.each(config):
        inputs, judging = judge_track(spec, workers)
        hashes |= inputs.hashes
        notices += inputs.notices
        name, track = judging.track.name, judging.track
        for file, content in _track(inputs, judging, on_disk).items():
            files[f"{name}/{file}"] = content
        kept = track.model_dump(
            mode="json", include={"compat", "measures", "relevance"}, exclude_defaults=True
        )
        settings.append(
            {
                "name": name,
                "topics": on_disk(f"{name}/topics.txt"),
                "runs": {"table": on_disk(f"{name}/runs.csv")},
                "pool": {"depth": judging.choice.depth},
                "judging": {
                    "truth": on_disk(f"{name}/truth.txt"),
                    "complete": inputs.labels.complete,
                },
                **kept,
            }
        )
        kept.get("relevance", {}).pop("map", None)  # the written grades are already mapped
    campaign = config.campaign
    files["campaign.yaml"] = dumped(name=campaign.name, seed=campaign.seed, tracks=settings)
    return Generated(files, hashes, notices)


def _track(
    inputs: TrackInputs, judging: TrackJudging, on_disk: Callable[[str], str]
) -> dict[str, Content]:
    runs, pooled = inputs.runs, judging.choice.contributors
    tags = list(file_stems(runs.names).values())
    texts = (partial(format_run, run, tag) for run, tag in zip(runs.runs, tags, strict=True))
    table = (
        (
            on_disk(f"runs/{tag}"),
            run.name,
            run.group,
            run.type,
            "yes" if at in pooled else "no",
            run.priority,
        )
        for at, (tag, run) in enumerate(zip(tags, runs.run_metadata, strict=True))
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
