import sys
from pathlib import Path
from typing import Annotated

import typer

from campaign.cli import options as shared
from campaign.cli.console import progress_bars, show_notices
from campaign.core.choices import Invalid, Order
from campaign.core.problems import counted, listing, refusal


def pool(
    depth: Annotated[
        int,
        typer.Option("--depth", "-k", min=1, max=shared.LARGEST, metavar="K", help="Pool depth."),
    ],
    runs: Annotated[
        list[str] | None, typer.Argument(metavar="RUN...", help="Run files or folders.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write here, not to stdout."),
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A run table, for groups and priorities.")
    ] = None,
    runs_per_group: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Pool at most N runs of a group.")
    ] = None,
    exclude: Annotated[
        Path | None, typer.Option(metavar="QRELS", help="Leave out the pairs that these judge.")
    ] = None,
    invalid: shared.InvalidOption = Invalid.FAIL,
    order: shared.OrderOption = Order.SCORE,
    force: shared.Force = False,
) -> None:
    """List the pairs in the top K of any run."""
    from campaign.core.topics import unmatched_topics
    from campaign.core.workers import Workers
    from campaign.formats.qrels import format_pool, parse_qrels
    from campaign.formats.run_table import parse_run_table
    from campaign.formats.runs import RunRules
    from campaign.formats.source import read_source
    from campaign.submissions.intake import Intake
    from campaign.submissions.pool_files import lacking, pool_files

    listed = parse_run_table(read_source(table), table.parent) if table else None
    if not runs and not (listed and listed.rows[0].file):
        raise typer.BadParameter("give run files, or a --table with a `file` column.")
    files, target = shared.run_files(runs or []), None
    if output:
        from campaign.output.inputs import Inputs
        from campaign.output.pool_file import PoolFile

        named = [*files, table, exclude, *(row.file for row in (listed.rows if listed else ()))]
        target = PoolFile(output, Inputs(filter(None, named)), force)
    judged = parse_qrels(read_source(exclude))[0] if exclude else None
    rules = RunRules(invalid, order, numeric_ids=bool(judged and judged.numeric_ids))
    intake = Intake(files, rules, listed)
    with progress_bars() as progress:
        workers, on_run = Workers(None, progress), target.see if target else None
        found, notices = pool_files(intake, depth, runs_per_group, workers, on_run)
    if judged and len(unmatched_topics(judged.topics, found.pairs.topics)) == len(judged.topics):
        cause = f"no topic in common: the runs have {listing(found.pairs.topics)}; the qrels, "
        remedy = "Are they from the same track? If they are, leave out `--exclude`."
        raise refusal("no-topics", cause + listing(judged.topics), remedy, str(exclude))
    pairs = lacking(found.pairs, judged) if judged else found.pairs
    if target:
        target.check_pairs()
        target.write(format_pool(pairs))
    show_notices(notices)
    if not target:
        sys.stdout.write(format_pool(pairs).decode())
    sizes = counted(len(pairs), "pair"), counted(len(found.contributors), "run")
    typer.echo(
        f"{sizes[0]} from {sizes[1]} on {counted(len(found.pairs.topics), 'topic')}", err=True
    )
