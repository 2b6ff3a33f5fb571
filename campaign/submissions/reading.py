"""All the run files of a track: read side by side, checked against each other, and named."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from campaign.core.arrays import position_in_segment
from campaign.core.choices import Invalid
from campaign.core.problems import (
    InputError,
    Problem,
    listing,
    notice,
)
from campaign.core.randomness import mix
from campaign.core.runs import Run
from campaign.core.workers import Workers
from campaign.formats.runs import notes, parse_run
from campaign.formats.source import read_source
from campaign.submissions.intake import Intake, Submission, Submissions, identity
from campaign.submissions.run_names import name_runs
from campaign.submissions.run_topics import compare_topics, topic_problems

_REPAIRS = {
    "duplicate": "Repaired: each document keeps its best entry.",
    "too-many": "Repaired: the surplus is dropped.",
}


def read_submissions[Kept](
    intake: Intake, keep: Callable[[Run], Kept], workers: Workers
) -> Submissions[Kept]:
    """`keep` reduces each run to what the caller needs, so that the run itself can be let go."""
    listed = [*(intake.table.files if intake.table else ()), *intake.files]
    paths: dict[str, Path] = {}
    for path in listed:
        paths.setdefault(identity(path), path)
    read = workers.map("Reading runs", lambda path: _read(path, intake, keep), [*paths.values()])
    problems = list(intake.table.notices) if intake.table else []
    problems += name_runs(read, intake)
    if intake.topics is None:
        compare_topics(read)
    problems += [problem for each in read for problem in each.problems]
    return Submissions(read, [*problems, *identical_runs(read)])


def _read[Kept](path: Path, intake: Intake, keep: Callable[[Run], Kept]) -> Submission[Kept]:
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
                submission.problems += topic_problems(
                    source.name, parsed.run.topics, intake.topics, intake.excluded
                )
            run = parsed.run
    except InputError as error:
        submission.problems += error.problems
    problems, usable = excused(submission.problems, intake.rules.invalid, has_lines=run is not None)
    submission.problems = [problem.abridged() for problem in problems]
    if run is not None and usable:
        submission.fingerprint = fingerprint(run)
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


def _excused(problem: Problem, outcome: str) -> Problem:
    if problem.severity != "error":
        return problem
    return replace(problem, kind=f"excused-{problem.kind}", remedy=outcome, severity="notice")


def fingerprint(run: Run) -> tuple[object, ...]:
    place = (position_in_segment(run.offsets) + (run.topic << 32)).view(np.uint64)
    return hash(run.topics), len(place), int(mix(run.doc_keys + place).sum())


def identical_runs[Kept](read: Sequence[Submission[Kept]]) -> Iterator[Problem]:
    alike = defaultdict(list)
    for each in read:
        if each.fingerprint:
            alike[each.fingerprint].append(each.metadata.name)
    for names in alike.values():
        if len(names) > 1:
            cause = f"{len(names)} runs have identical rankings: {listing(names, 10)}"
            yield notice("identical", cause, "They tie on every measure. Was one sent twice?")
