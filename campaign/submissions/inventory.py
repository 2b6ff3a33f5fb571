"""What each file in a campaign's folder is, for `init`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from campaign.core.problems import InputError, Problem, listing, refusal
from campaign.core.workers import Workers
from campaign.formats.finding import find_files
from campaign.formats.qrels import parse_qrels
from campaign.formats.run_table import parse_run_table
from campaign.formats.runs import RunRules, parse_run
from campaign.formats.source import Source, read_source
from campaign.formats.topics import parse_topics
from campaign.submissions.intake import identity

Role = Literal["run", "qrels", "topics", "table", "unused"]

_NAMED: Mapping[Role, re.Pattern[str]] = {
    "table": re.compile(r"(?i)/runs\.[ct]sv$"),
    "qrels": re.compile(r"(?i)qrel|prel|judg|truth|\.rel\b|rlv"),
    "topics": re.compile(r"(?i)topic|quer|\.qry\b|\.que\b"),
    "run": re.compile(r"(?i)(?<![a-z])(runs?|submissions?|input)(?![a-z])|\.(res|trec)\b"),
}
_NEVER_INPUT = re.compile(r"(?i)^(readme|licen[cs]e)|\.(readme|md|ya?ml|py|sh|ipynb|pdf|png|html)$")


@dataclass(frozen=True)
class Found:
    """One file, and its part in the campaign."""

    path: Path
    role: Role
    errors: list[Problem] = field(default_factory=list)
    reason: str = "it does not read as a run, qrels, topics or a run table"
    """Why it is unused."""


def inventory(folder: Path, chosen: Mapping[Role, Path], workers: Workers) -> list[Found]:
    """Every file that is not hidden. `chosen` settles which holds the qrels, topics or table."""
    files = find_files(".", folder)
    outputs = {path.parent for path in files if path.name == "manifest.json"} - {folder}
    given = {identity(path): role for role, path in chosen.items()}
    inside = set(map(identity, files))
    files += [path for path in chosen.values() if identity(path) not in inside]

    def look(path: Path) -> Found:
        if role := given.get(identity(path)):
            return _read_as(role, read_source(path), path)
        if outputs & set(path.parents):
            return Found(path, "unused", reason="it is the output of a campaign")
        if _NEVER_INPUT.search(path.name):
            return Found(path, "unused", reason="by its name, it is no input")
        return _recognised(path, f"/{path.relative_to(folder).as_posix()}")

    found = _with_faulty_runs(workers.map("Reading files", look, files), folder)
    for role in ("qrels", "topics", "table"):
        rivals = [each.path for each in found if each.role == role]
        if role in chosen:
            others = {path for path in rivals if identity(path) != identity(chosen[role])}
            unused = f"`--{role}` names another file"
            found = [Found(f.path, "unused", [], unused) if f.path in others else f for f in found]
        elif len(rivals) > 1:
            cause = f"{len(rivals)} files could be the {role}: {listing(rivals, 20)}"
            raise refusal("ambiguous", cause, f"Choose one with `--{role} FILE`.", str(folder))
    return found


def _recognised(path: Path, name: str) -> Found:
    """Contents decide. The name settles a file that reads as two kinds, or as none."""
    # A file's own name says more than its folder's: `runs/qrels.txt`.
    places = (f"/{path.name}", name)
    named = [role for place in places for role in _NAMED if _NAMED[role].search(place)]
    try:
        source = read_source(path)
    except InputError as error:
        role = named[0] if named else "unused"
        return Found(path, role, [*error.problems], error.problems[0].cause)
    likely: list[Role] = ["table", *named[:1], "run", "qrels"]
    if "topics" in named or re.match(rb"\s*<", source.data):
        likely = [*(role for role in likely if role != "topics"), "topics"]
    readings = {}
    for role in dict.fromkeys(likely):
        readings[role] = reading = _read_as(role, source, path)
        if not reading.errors:
            return reading
    if named and named[0] in ("qrels", "table"):
        return readings[named[0]]
    for role in ("run", "qrels"):
        if _is_mostly_sound(readings[role], source):
            return readings[role]
    return readings[named[0]] if named else replace(readings["run"], role="unused")


def _read_as(role: Role, source: Source, path: Path) -> Found:
    try:
        problems = _READERS[role](source)
    except InputError as error:
        problems = [*error.problems]
    return Found(path, role, [each.abridged() for each in problems if each.severity == "error"])


def _as_table(source: Source) -> list[Problem]:
    rows = parse_run_table(source, Path()).rows
    # A table of scores has a `run` column too, and so has a run, in many rows.
    if not any(row.file or row.metadata.group or row.metadata.pooled for row in rows):
        raise source.refusal("table", "the table has no files or groups", "Fill them in.")
    return []


def _sound(parse: Callable[[Source], object]) -> Callable[[Source], list[Problem]]:
    def read(source: Source) -> list[Problem]:
        parse(source)
        return []

    return read


_READERS: Mapping[Role, Callable[[Source], list[Problem]]] = {
    "table": _as_table,
    "run": lambda source: parse_run(source, RunRules()).problems,
    "qrels": _sound(parse_qrels),
    "topics": _sound(parse_topics),
}


def _is_mostly_sound(reading: Found, source: Source) -> bool:
    """Whether the faults are those of a few lines, and not of the file's whole form."""
    of_form = {"swapped", "ambiguous", "header", "empty", "json", "csv", "too-long", "too-deep"}
    faulty = sum(problem.line_count for problem in reading.errors)
    lines = len(source.data.strip().splitlines())
    return not of_form & {problem.kind for problem in reading.errors} and 2 * faulty < lines


def _with_faulty_runs(found: list[Found], folder: Path) -> list[Found]:
    """A file among the runs that does not read is a faulty run, so that `check` reports it."""
    runs = [each.path for each in found if each.role == "run"]
    homes = {path.parent for path in runs} - {folder}
    endings = {path.suffix for path in runs if path.parent == folder} - {".txt", ".csv", ".tsv"}

    def is_run(each: Found) -> bool:
        beside = each.path.parent in homes or each.path.suffix in endings - {""}
        return each.role == "unused" and bool(each.errors) and beside

    return [replace(each, role="run") if is_run(each) else each for each in found]
