"""A commented config for the files found in a folder."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from campaign.core.problems import InputError, refusal
from campaign.core.qrels import Qrels
from campaign.core.topics import unmatched_topics
from campaign.core.workers import Workers
from campaign.formats.finding import find_files
from campaign.formats.qrels import parse_qrels
from campaign.formats.run_table import parse_run_table
from campaign.formats.runs import RunRules, parse_run
from campaign.formats.source import Source, read_source
from campaign.formats.topics import parse_topics

NO_QRELS = "# No qrels were found. `campaign plan` works without, but `campaign run` needs them:"

_QRELS_NAME = re.compile(r"(?i)qrel|judg|truth|\.rel\b|rlv")
_TOPICS_NAME = re.compile(r"(?i)topic|quer|\.qry\b|\.que\b")
_NEVER_INPUT = re.compile(r"(?i)^(readme|licen[cs]e)|\.(md|ya?ml|py|pdf|png|html)$")


def scaffold(folder: Path, workers: Workers) -> str:
    files = find_files(".", folder)
    outputs = {path.parent for path in files if path.name == "manifest.json"}
    candidates = [
        path
        for path in files
        if not _NEVER_INPUT.search(path.name) and not outputs & set(path.parents)
    ]
    found = defaultdict(list)
    for path, kind in zip(candidates, workers.map("Reading files", _kind, candidates), strict=True):
        found[kind].append(path)
    runs = sorted(found["run"] + found["faulty run"])
    if not runs:
        remedy = "Put run files in it, or see `campaign demo` for synthetic runs."
        raise refusal("no-runs", "the folder has no run file", remedy, str(folder))
    qrels_files = sorted(found["qrels"], key=lambda path: (not _QRELS_NAME.search(path.name), path))
    qrels = parse_qrels(read_source(qrels_files[0]))[0] if qrels_files else None

    def written(path: Path) -> str:
        return _yaml(Path(os.path.relpath(path, folder)).as_posix())

    track = [
        *_topic_lines(found["topics"], qrels, written),
        "runs:",
        *(f"  {line}" for line in _run_lines(runs, files, found["table"], folder, written)),
        "  # fail stops at a faulty run, skip drops it, and repair drops its faulty lines.",
        "  # `campaign check` lists the faults.",
        f"  invalid: {'repair' if found['faulty run'] else 'fail'}",
        "# Left out, the depth is the deepest that the judgments cover.",
        "# pool: {depth: 10, runs_per_group: 2}",
        "judging:",
        *(f"  {line}" for line in _judging_lines(qrels_files, qrels, written)),
        "  cost: {seconds_per_judgment: 30, hours_per_day: 7}   # add hourly_rate for money",
        "measures: [map, bpref, P@10, nDCG@10]   # `campaign measures` lists them all",
        "# Left out, all three studies run with the usual levels.",
        "# studies:",
        "#   depth: {depths: [1, 5, 10]}",
        "#   reduction: {levels: [50, 25, 10, 5], trials: 10}",
        "#   leave_out: {by: group}",
    ]
    head = [
        "# Paths are relative to this file.",
        f"name: {_yaml(folder.resolve().name or 'campaign')}",
        "seed: 1",
        "tracks:",
        "  - name: main",
    ]
    return "\n".join([*head, *(f"    {line}" for line in track)]) + "\n"


def _kind(path: Path) -> str:
    """Contents decide. Where a file reads as two kinds, its name says which to try first."""
    try:
        source = read_source(path)
    except InputError:
        return "other"
    readers = [_as_table, _as_run, _as_qrels]
    if _QRELS_NAME.search(f"{path.parent.name}/{path.name}"):
        readers = [_as_table, _as_qrels, _as_run]
    if _TOPICS_NAME.search(path.name) or re.match(rb"\s*<", source.data):
        readers.append(_as_topics)
    for reader in readers:
        try:
            if kind := reader(source):
                return kind
        except InputError:
            continue
    return "other"


def _as_table(source: Source) -> str | None:
    """A table of scores has a `run` column too, so a run table must say something more."""
    rows = parse_run_table(source, Path()).rows
    return (
        "table"
        if any(row.file or row.entrant.group or row.entrant.pooled for row in rows)
        else None
    )


def _as_run(source: Source) -> str | None:
    parsed = parse_run(source, RunRules())
    faults = [problem for problem in parsed.problems if problem.severity == "error"]
    if len(parsed.run.docs) <= sum(len(problem.lines) for problem in faults):
        return None
    return "faulty run" if faults else "run"


def _as_qrels(source: Source) -> str:
    parse_qrels(source)
    return "qrels"


def _as_topics(source: Source) -> str:
    parse_topics(source)
    return "topics"


def _yaml(text: str) -> str:
    plain = re.fullmatch(r"[\w.][\w./*-]*", text) and text.lower() != "null"
    return text if plain else json.dumps(text, ensure_ascii=False)


def _topic_lines(
    files: list[Path], qrels: Qrels | None, written: Callable[[Path], str]
) -> list[str]:
    for path in files:
        ids = [topic.id for topic in parse_topics(read_source(path))]
        if qrels is None or not unmatched_topics(qrels.topics, ids):
            return [f"topics: {written(path)}"]
    if files:
        return [f"# topics: {written(files[0])}   # it lacks some judged topics"]
    return ["# topics: topics.txt"]


def _run_lines(
    runs: list[Path],
    files: list[Path],
    tables: list[Path],
    folder: Path,
    written: Callable[[Path], str],
) -> list[str]:
    lines = ["# table: runs.tsv   # columns file and group; without groups, bias is hidden"]
    if tables:
        lines = [f"table: {written(tables[0])}"]
        if parse_run_table(read_source(tables[0]), folder).rows[0].file:
            return lines
    others = set(files) - set(runs)
    mixed = {folder, *(parent for path in others for parent in path.parents)}
    tops = (
        next((p for p in reversed(run.parents) if p.is_relative_to(folder) and p not in mixed), run)
        for run in runs
    )
    return [*lines, "files:", *(f"  - {written(path)}" for path in dict.fromkeys(tops))]


def _judging_lines(
    files: list[Path], qrels: Qrels | None, written: Callable[[Path], str]
) -> list[str]:
    if qrels is None:
        return [NO_QRELS, "# recorded: qrels.txt"]
    return [
        "# recorded uses the judgments as they are; truth has simulated assessors judge the pool.",
        f"recorded: {written(files[0])}",
        *(f"# recorded: {written(path)}" for path in files[1:]),
    ]
