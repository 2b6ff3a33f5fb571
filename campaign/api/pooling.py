"""The pool of some runs, with no config."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from campaign.api import arguments
from campaign.api.data import (
    AnyPath,
    Data,
    Runs,
    listed,
    load_qrels,
    load_runs,
    paths_in,
    read_run_table,
    reading_for,
)
from campaign.api.notices import warn
from campaign.core.pool import Pool
from campaign.core.problems import listing, refusal
from campaign.core.qrels import Qrels
from campaign.core.topics import unmatched_topics
from campaign.core.workers import Progress, Workers
from campaign.formats.qrels import format_pool, parse_qrels
from campaign.formats.runs import RunRules
from campaign.formats.source import read_source
from campaign.pooling.depth import contributors, depth_pool
from campaign.submissions.held_runs import under_rules
from campaign.submissions.intake import Intake
from campaign.submissions.pool_files import pool_files, still_to_judge
lazy from campaign.output.inputs import Inputs
lazy from campaign.output.pool_file import PoolFile


@dataclass(frozen=True, eq=False)
class PoolResult(Pool):
    """A pool that can also be laid out as `campaign pool` prints it."""

    def to_text(self) -> str:
        """A line of `topic docid` for each pair."""
        return format_pool(self.pairs).decode()


def pool(
    runs: Runs,
    depth: int,
    *,
    table: Data | None = None,
    runs_per_group: int | None = None,
    exclude: Data | Qrels | None = None,
    invalid: str | None = None,
    order: str | None = None,
    output: AnyPath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> PoolResult:
    """The pairs in the top `depth` of any pooled run, less those that `exclude` judges.

    `output` is a file to write them to. `force` lets it replace one that is no pool of these runs.
    """
    depth, runs = arguments.whole_number("depth", depth), listed(runs)
    if runs_per_group is not None:
        runs_per_group = arguments.whole_number("runs_per_group", runs_per_group, 1, 2**63)
    reading, files = reading_for(runs, invalid, order, None), paths_in(runs)
    run_table = None if table is None or files is None else read_run_table(table)
    in_table = run_table.files if run_table else []
    if files == [] and not in_table:
        raise refusal("no-run-files", "no run is named", "Give runs, or a table that lists files.")
    target = None
    if output is not None:
        named = [Path(each) for each in (table, exclude) if isinstance(each, str | PathLike)]
        inputs = Inputs([*(files or ()), *named, *in_table])
        target = PoolFile(arguments.path("output", output), inputs, force)
    judged = _excluded(exclude)
    numeric_ids = judged is not None and judged.numeric_ids
    rules = RunRules(reading.invalid, reading.order, numeric_ids=numeric_ids)
    if files is not None:
        workers, on_run = Workers(None, progress), target.see if target else None
        intake = Intake(files, rules, run_table)
        found, notices = pool_files(intake, depth, runs_per_group, workers, on_run)
    else:
        held, notices = load_runs(runs, table=table, invalid=invalid, order=order), []
        if numeric_ids:
            held, notices = under_rules(held, rules)
        if target:
            target.check_runs(held)
        found = depth_pool(held, contributors(held.run_metadata, runs_per_group), depth)
    if judged is not None:
        _check_shared_topics(found, judged, exclude)
        found = still_to_judge(found, judged)
    if target:
        target.check_pairs()
        target.write(format_pool(found.pairs))
    warn(notices)
    return PoolResult(found.pairs, found.best_rank, found.contributors)


def _excluded(qrels: Data | Qrels | None) -> Qrels | None:
    """A file's notices are about scoring, so they are not given."""
    if isinstance(qrels, str | PathLike):
        return parse_qrels(read_source(Path(qrels)))[0]
    return None if qrels is None else load_qrels(qrels)


def _check_shared_topics(found: Pool, judged: Qrels, given: object) -> None:
    if len(unmatched_topics(judged.topics, found.pairs.topics)) == len(judged.topics):
        cause = f"no topic in common: the runs have {listing(found.pairs.topics)}; the qrels, "
        remedy = "Are they from the same track? If they are, leave out `--exclude`."
        file = str(given) if isinstance(given, str | PathLike) else None
        raise refusal("no-topics", cause + listing(judged.topics), remedy, file)
