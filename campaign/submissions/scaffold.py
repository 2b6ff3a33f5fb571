"""A commented config, and a run table, for the files found in a folder."""

import json
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from campaign.core.problems import Problem, listing, refusal
from campaign.core.topics import unmatched_topics
from campaign.formats.qrels import parse_qrels
from campaign.formats.run_table import parse_run_table
from campaign.formats.source import read_source
from campaign.formats.tables import format_csv
from campaign.formats.topics import parse_topics
from campaign.submissions.intake import identity
from campaign.submissions.inventory import Found, Role

TABLE = "runs.tsv"

_SAYS_NOTHING = re.compile(r"(?i)(input|runs?|res|results?|submissions?|my|txt|gz)?\d*")


@dataclass(frozen=True)
class Scaffold:
    """The text of the files that `init` writes."""

    config: str
    table: str | None
    """None if the folder has a run table."""
    errors: list[Problem]


def scaffold(folder: Path, found: list[Found]) -> Scaffold:
    one: dict[Role, Found] = {each.role: each for each in found}
    runs = [each.path for each in found if each.role == "run"]
    if not runs:
        unused = [each.path for each in found if each.role == "unused"]
        cause = "the folder has no run file" + (f", only {listing(unused)}" if unused else "")
        remedy = "`campaign check FILE` says why a file is no run. `campaign demo` needs none."
        raise refusal("no-runs", cause, remedy, str(folder))
    errors = [error for each in found if each.role != "unused" for error in each.errors]
    table = one.get("table")
    run_lines = [f"table: {_written(table.path, folder) if table else TABLE}"]
    files = _tops(found, folder)
    if not table or _lists_all(table, runs):
        # Only so that `check` notices a run that is put in one of these folders later.
        files = [path for path in files if path.is_dir()]
    if files:
        run_lines += ["files:", *(f"  - {_written(path, folder)}" for path in files)]
    track = [
        _topics_line(one.get("topics"), one.get("qrels"), folder),
        "runs:",
        *(f"  {line}" for line in run_lines),
        "  # fail stops at a faulty run, skip drops it, and repair drops its faulty lines.",
        "  # `campaign check` lists the faults.",
        "  invalid: fail",
        "# Left out, the depth is the deepest that the judgments cover.",
        "# pool: {depth: 10, runs_per_group: 2}",
        "judging:",
        *(f"  {line}" for line in _judging_lines(one.get("qrels"), folder)),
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
    config = "\n".join([*head, *(f"    {line}" for line in track)]) + "\n"
    return Scaffold(config, None if table else _run_table(runs, folder), errors)


def _run_table(runs: list[Path], folder: Path) -> str:
    names = [path.relative_to(folder) for path in runs]
    levels = zip(*(name.parent.parts for name in names), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    rows = (
        (name.as_posix(), _group(Path(*name.parts[shared:])), None, None, None) for name in names
    )
    return format_csv(("file", "group", "pooled", "priority", "type"), rows, "\t")


def _group(run: Path) -> str | None:
    """The first word that may be a team's: `TEAM` in `input.TEAM_EN_Run.3`, or in `TEAM/1.txt`."""
    stem = run.name if len(run.suffix) > 5 else run.stem
    named = [*run.parent.parts, *re.split(r"[\W_]+", stem)]
    return next((word for word in named if not _SAYS_NOTHING.fullmatch(word)), None)


def _lists_all(table: Found, runs: list[Path]) -> bool:
    if table.errors:
        return False
    rows = parse_run_table(read_source(table.path), table.path.parent).rows
    return {identity(row.file) for row in rows if row.file} >= set(map(identity, runs))


def _tops(found: list[Found], folder: Path) -> list[Path]:
    """The runs, each as the highest folder above it that holds nothing else."""
    mixed = {folder, *(up for each in found if each.role != "run" for up in each.path.parents)}
    tops = (
        next((p for p in reversed(run.parents) if p.is_relative_to(folder) and p not in mixed), run)
        for run in (each.path for each in found if each.role == "run")
    )
    return list(dict.fromkeys(tops))


def _topics_line(topics: Found | None, qrels: Found | None, folder: Path) -> str:
    if topics is None:
        return "# topics: topics.txt"
    line = f"topics: {_written(topics.path, folder)}"
    if qrels and not (topics.errors or qrels.errors):
        ids = [topic.id for topic in parse_topics(read_source(topics.path))]
        if unmatched_topics(parse_qrels(read_source(qrels.path))[0].topics, ids):
            return f"# {line}   # it lacks some judged topics"
    return line


def _judging_lines(qrels: Found | None, folder: Path) -> list[str]:
    if qrels is None:
        return [
            "# No qrels were found. `campaign plan` works without, but `campaign run` needs them:",
            "# recorded: qrels.txt",
        ]
    return [
        "# recorded uses the judgments as they are; truth has simulated assessors judge the pool.",
        f"recorded: {_written(qrels.path, folder)}",
    ]


def _written(path: Path, folder: Path) -> str:
    full, start = Path(identity(path)), Path(identity(folder))
    return _yaml((full.relative_to(start) if full.is_relative_to(start) else full).as_posix())


def _yaml(text: str) -> str:
    plain = re.fullmatch(r"[\w.][\w./*-]*", text) and text.lower() != "null"
    return text if plain else json.dumps(text, ensure_ascii=False)
