"""Runs that a program holds, checked by the same rules as run files."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from campaign.core.choices import Compat, Invalid
from campaign.core.problems import (
    InputError,
    Problem,
    listing,
    notice,
    quoted,
    raise_errors,
    refusal,
    suggestion,
)
from campaign.core.runs import RunMetadata, RunSet
from campaign.formats.run_table import RunTable
from campaign.formats.runs import ParsedRun, RunRules, reread
from campaign.submissions.intake import Submission, Submissions
from campaign.submissions.reading import excused, fingerprint, identical_runs
from campaign.submissions.run_topics import compare_topics, topic_problems


def usable_runs(
    described: Iterable[tuple[RunMetadata, ParsedRun]],
    invalid: Invalid,
    topics: tuple[str, ...] | None = None,
    excluded: tuple[str, ...] = (),
) -> tuple[RunSet, list[Problem]]:
    """The runs that `invalid` keeps: on `topics`, or else on every topic that one of them has."""
    kept, notices = [], []
    for metadata, parsed in described:
        run, problems, has_lines = parsed.run, list(parsed.problems), len(parsed.run.docs) > 0
        if has_lines and topics is not None:
            try:
                problems += topic_problems(metadata.name, run.topics, topics, excluded)
            except InputError as error:
                problems, has_lines = [*problems, *error.problems], False
        problems, usable = excused(problems, invalid, has_lines=has_lines)
        notices += problems
        if usable:
            kept.append((metadata, run.lean() if topics is None else run.lean().for_topics(topics)))
    raise_errors(notices)
    if not kept:
        raise InputError(
            *notices, Problem("no-runs", "there is no run to use", "Give a valid one.")
        )
    if topics is None:
        return RunSet.of(kept), notices
    run_metadata, runs = zip(*kept, strict=True)
    return RunSet(topics, run_metadata, runs), notices


def under_rules(
    runs: RunSet,
    rules: RunRules,
    topics: tuple[str, ...] | None = None,
    excluded: tuple[str, ...] = (),
) -> tuple[RunSet, list[Problem]]:
    """Loaded runs, as their files would be read under `rules`. They keep their `order`."""
    rounds = rules.single_precision and runs.reading.compat is not Compat.V9
    changes = rounds or rules.numeric_ids or rules.max_documents or rules.id_pattern
    parsed = (
        reread(run, name, rules) if changes else ParsedRun(run.answered(), None, [])
        for name, run in zip(runs.names, runs.runs, strict=True)
    )
    described = zip(runs.run_metadata, parsed, strict=True)
    usable, notices = usable_runs(described, rules.invalid, topics, excluded)
    return replace(usable, reading=runs.reading), notices


def with_table(runs: RunSet, table: RunTable) -> tuple[RunSet, list[Problem]]:
    """The runs with what a run table says of each. Its `run` column names them."""
    for row in table.rows:
        if (name := row.metadata.name) not in runs.names:
            cause = f"no run is named {quoted(name)}" if name else "the row names no run"
            remedy = suggestion(name, runs.names) if name else "Add a `run` column."
            raise refusal("table", cause, remedy, table.name, row.line)
    rows, notices = {row.metadata.name: row.metadata for row in table.rows}, list(table.notices)
    if unlisted := [name for name in runs.names if name not in rows]:
        cause = f"the table does not list {listing(unlisted)}"
        notices.append(notice("unlisted", cause, "Each counts as a group of its own.", table.name))
    run_metadata = tuple(rows.get(each.name, each) for each in runs.run_metadata)
    return replace(runs, run_metadata=run_metadata), notices


def held_submissions(
    described: Iterable[tuple[RunMetadata, ParsedRun]], topics: tuple[str, ...] | None
) -> Submissions[bool]:
    """Every problem of each run, held against `topics` or else against the other runs."""
    read: list[Submission[bool]] = []
    for metadata, parsed in described:
        each = Submission[bool](Path(metadata.name), list(parsed.problems), metadata)
        each.topics = parsed.run.topics
        if each.topics:
            each.fingerprint = fingerprint(parsed.run)
        if topics is not None and each.topics:
            try:
                each.problems += topic_problems(metadata.name, each.topics, topics, ())
            except InputError as error:
                each.problems += error.problems
        read.append(each)
    if topics is None:
        compare_topics(read)
    problems = [problem for each in read for problem in each.problems]
    return Submissions(read, [*problems, *identical_runs(read)])
