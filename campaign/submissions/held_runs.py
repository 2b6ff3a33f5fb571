"""Runs that a program holds, checked by the same rules as run files."""

from collections.abc import Iterable
from dataclasses import replace

from campaign.core.choices import Compat, Invalid
from campaign.core.problems import InputError, Problem, raise_errors
from campaign.core.runs import RunMetadata, RunSet
from campaign.formats.runs import ParsedRun, RunRules, reread
from campaign.submissions.reading import excused
from campaign.submissions.run_topics import topic_problems


def usable_runs(
    entered: Iterable[tuple[RunMetadata, ParsedRun]],
    invalid: Invalid,
    topics: tuple[str, ...] | None = None,
    excluded: tuple[str, ...] = (),
) -> tuple[RunSet, list[Problem]]:
    """The runs that `invalid` keeps: on `topics`, or else on every topic that one of them has."""
    kept, notices = [], []
    for metadata, parsed in entered:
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
    entered = zip(runs.run_metadata, parsed, strict=True)
    usable, notices = usable_runs(entered, rules.invalid, topics, excluded)
    return replace(usable, reading=runs.reading), notices
