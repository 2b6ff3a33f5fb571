"""All the run files of a track: read side by side, checked against each other, and named."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from campaign.core.arrays import position_in_segment
from campaign.core.choices import Invalid
from campaign.core.problems import (
    InputError,
    Problem,
    counted,
    listing,
    notice,
    quoted,
    raise_errors,
    suggestion,
)
from campaign.core.randomness import mix
from campaign.core.runs import Entrant, Run, RunSet
from campaign.core.topics import match_topics, merged_topics, unmatched_topics
from campaign.core.workers import Workers
from campaign.formats.run_table import RunTable
from campaign.formats.runs import RunRules, notes, parse_run
from campaign.formats.source import STDIN, read_source

Kept = TypeVar("Kept")

_REPAIRS = {
    "duplicate": "Repaired: each document keeps its best entry.",
    "too-many": "Repaired: the surplus is dropped.",
}


@dataclass(frozen=True)
class Intake:
    """Which files to read, and what to hold them against."""

    files: Sequence[Path]
    rules: RunRules = field(default_factory=RunRules)
    table: RunTable | None = None
    topics: tuple[str, ...] | None = None
    """None compares the runs with each other."""
    excluded: tuple[str, ...] = ()
    hashed: bool = False
    with_notes: bool = False


@dataclass(eq=False)
class Submission(Generic[Kept]):
    path: Path
    problems: list[Problem] = field(default_factory=list)
    entrant: Entrant = field(default_factory=lambda: Entrant(""))
    kept: Kept | None = None
    """None for a run that is not used."""
    tag: str | None = None
    topics: tuple[str, ...] = ()
    """Kept only to compare the runs with each other."""
    sha256: str = ""
    fingerprint: tuple[object, ...] = ()


@dataclass(frozen=True)
class Submissions(Generic[Kept]):
    all: list[Submission[Kept]]
    problems: list[Problem]

    def accepted(self) -> list[tuple[Submission[Kept], Kept]]:
        raise_errors(self.problems)
        used = [(each, each.kept) for each in self.all if each.kept is not None]
        if not used:
            raise InputError(*self.problems, Problem("no-runs", "no run is left", "Mend one."))
        return used


def run_set(submissions: Submissions[Run]) -> RunSet:
    return RunSet.of([(each.entrant, run) for each, run in submissions.accepted()])


def read_submissions(
    intake: Intake, keep: Callable[[Run], Kept], workers: Workers
) -> Submissions[Kept]:
    """`keep` reduces each run to what the caller needs, so that the run itself can be let go."""
    rows = intake.table.rows if intake.table else []
    listed = [row.file for row in rows if row.file] + list(intake.files)
    paths: dict[str, Path] = {}
    for path in listed:
        paths.setdefault(_identity(path), path)
    read = workers.map("Reading runs", lambda path: _read(path, intake, keep), [*paths.values()])
    problems = list(intake.table.notices) if intake.table else []
    problems += _name(read, intake.table)
    if intake.topics is None:
        _compare_topics(read)
    problems += [problem for each in read for problem in each.problems]
    return Submissions(read, [*problems, *_identical(read)])


def _identity(path: Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100 (links to one file stay separate runs)


def _read(path: Path, intake: Intake, keep: Callable[[Run], Kept]) -> Submission[Kept]:
    submission: Submission[Kept] = Submission(path)
    run = None
    try:
        source = read_source(path, hashed=intake.hashed)
        submission.sha256 = source.sha256
        parsed = parse_run(source, intake.rules)
        submission.tag, submission.problems = parsed.tag, parsed.problems
        if intake.with_notes:
            submission.problems += notes(source, parsed.run, intake.rules)
        if len(parsed.run.docs):
            if intake.topics is None:
                submission.topics = parsed.run.topics
            else:
                submission.problems += _topic_problems(source.name, parsed.run.topics, intake)
            run = parsed.run
    except InputError as error:
        submission.problems += error.problems
    problems, usable = excused(submission.problems, intake.rules.invalid, has_lines=run is not None)
    submission.problems = [problem.abridged() for problem in problems]
    if run is not None and usable:
        submission.fingerprint = _fingerprint(run)
        submission.kept = keep(run if intake.topics is None else run.for_topics(intake.topics))
    return submission


def excused(
    problems: list[Problem], invalid: Invalid, *, has_lines: bool
) -> tuple[list[Problem], bool]:
    """A run's problems once `invalid` is applied, and whether the run is kept."""
    errors = [problem for problem in problems if problem.severity == "error"]
    if invalid is Invalid.SKIP and errors and errors[0].kind != "no-file":
        return [_excused(error, "The run is skipped.") for error in errors], False
    if invalid is Invalid.REPAIR and has_lines:
        dropped = "Repaired: such lines are dropped."
        return [_excused(each, _REPAIRS.get(each.kind, dropped)) for each in problems], True
    return problems, True


def on_topics(
    runs: RunSet, topics: tuple[str, ...], excluded: tuple[str, ...] = ()
) -> tuple[RunSet, list[Problem]]:
    """Runs that are already in hand, held against a track's topics as files are."""
    intake, problems = Intake((), topics=topics, excluded=excluded), []
    for name, run in zip(runs.names, runs.runs, strict=True):
        answered = tuple(compress(run.topics, run.lengths.tolist()))
        problems += _topic_problems(name, answered, intake)
    return runs.for_topics(topics), problems


def _excused(problem: Problem, outcome: str) -> Problem:
    if problem.severity != "error":
        return problem
    return replace(problem, kind=f"excused-{problem.kind}", remedy=outcome, severity="notice")


def _topic_problems(file: str, ids: tuple[str, ...], intake: Intake) -> list[Problem]:
    topics = intake.topics or ()
    missing = unmatched_topics(topics, ids)
    if len(missing) == len(topics):
        cause = f"no topic in common: the run has {listing(ids)}; the qrels, {listing(topics)}"
        raise InputError(Problem("no-topics", cause, "Are they from the same track?", file))
    found = [_missing(file, missing)] if missing else []
    if unknown := unmatched_topics(unmatched_topics(ids, topics), intake.excluded):
        cause = f"{counted(len(unknown), 'unknown topic')}, without judgments: {listing(unknown)}"
        found.append(notice("unknown-topics", cause, "Unknown topics are ignored.", file))
    return found


def _missing(file: str, topics: Sequence[str]) -> Problem:
    cause = f"{counted(len(topics), 'missing topic')}: {listing(topics)}"
    return notice("missing-topics", cause, "The run scores 0 there.", file)


def _compare_topics(read: Sequence[Submission[Kept]]) -> None:
    """Without qrels, the track's topics are those that at least half of the runs have."""
    readable = [each for each in read if each.topics]
    topics = merged_topics(each.topics for each in readable)
    votes = Counter(at for each in readable for at in match_topics(each.topics, topics))
    usual = tuple(topic for at, topic in enumerate(topics) if 2 * votes[at] >= len(readable))
    for each in readable:
        if missing := unmatched_topics(usual, each.topics):
            each.problems.append(_missing(str(each.path), missing))
        if rare := unmatched_topics(each.topics, usual):
            cause = f"{counted(len(rare), 'unknown topic')}, which most runs lack: {listing(rare)}"
            each.problems.append(notice("unknown-topics", cause, "Check the ids.", str(each.path)))


def _fingerprint(run: Run) -> tuple[object, ...]:
    place = (position_in_segment(run.offsets) + (run.topic << 32)).view(np.uint64)
    return hash(run.topics), len(place), int(mix(run.doc_keys + place).sum())


def _identical(read: Sequence[Submission[Kept]]) -> Iterator[Problem]:
    alike = defaultdict(list)
    for each in read:
        if each.fingerprint:
            alike[each.fingerprint].append(each.entrant.name)
    for names in alike.values():
        if len(names) > 1:
            cause = f"{len(names)} runs have identical rankings: {listing(names, 10)}"
            yield notice("identical", cause, "They tie on every measure. Was one sent twice?")


def _name(read: Sequence[Submission[Kept]], table: RunTable | None) -> Iterator[Problem]:
    """The table's `run`; else the tag, if no other file has it; else the path."""
    places = [Path(_identity(each.path)) for each in read if each.path != STDIN]
    common = os.path.commonpath([place.parent for place in places]) if places else ""
    short = {
        each: "-"
        if each.path == STDIN
        else Path(_identity(each.path)).relative_to(common).as_posix()
        for each in read
    }
    tagged = defaultdict(list)
    for each in read:
        tagged[each.tag].append(each)
    for each in read:
        each.entrant = Entrant(each.tag if each.tag and len(tagged[each.tag]) == 1 else short[each])
    for tag, sharing in tagged.items():
        if tag and len(sharing) > 1:
            files = listing([short[each] for each in sharing], 10)
            cause = f"{len(sharing)} files share the tag {quoted(tag)}: {files}"
            yield notice("shared-tag", cause, "Paths name them, unless a run table does.")
    if table:
        yield from _apply_table(read, table)
    for name, count in Counter(each.entrant.name for each in read).items():
        if count > 1:
            remedy = "Give each its own name in a run table's `run` column."
            yield Problem("name", f"{count} runs are named {quoted(name)}", remedy)


def _apply_table(read: Sequence[Submission[Kept]], table: RunTable) -> Iterator[Problem]:
    by_path = {_identity(each.path): each for each in read}
    by_name: dict[str, Submission[Kept]] = {}
    for spelling in (lambda p: Path(p.stem).stem, lambda p: p.stem, lambda p: p.name):
        counts = Counter(spelling(each.path) for each in read)
        by_name |= {spelling(each.path): each for each in read if counts[spelling(each.path)] == 1}
    by_name |= {each.entrant.name: each for each in read}
    unlisted = dict.fromkeys(read)
    for row in table.rows:
        name = row.entrant.name
        if each := by_path[_identity(row.file)] if row.file else by_name.get(name):
            each.entrant = replace(row.entrant, name=name or each.entrant.name)
            unlisted.pop(each, None)
            each.problems = [
                replace(p, cause=f"{p.file}: {p.cause}", file=table.name, lines=[row.line])
                if p.kind == "no-file"
                else p
                for p in each.problems
            ]
        else:
            remedy = suggestion(name, by_name, "Add a `file` column, or the file to `runs.files`.")
            cause = f"no run file has the tag or name {quoted(name)}"
            yield Problem("table", cause, remedy, table.name, [row.line])
    if unlisted:
        cause = f"the table does not list {listing([each.entrant.name for each in unlisted])}"
        yield notice("unlisted", cause, "Each counts as a group of its own.", table.name)
