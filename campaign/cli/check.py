from pathlib import Path
from typing import Annotated

import typer

from campaign.cli import options as shared
from campaign.cli.console import progress_bars, show_problems, show_rows
from campaign.core.choices import Order
from campaign.core.problems import counted, listing


def check(
    files: Annotated[
        list[str], typer.Argument(metavar="CONFIG | RUN...", help="A YAML config, or run files.")
    ],
    topics: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The topics that runs must answer.")
    ] = None,
    max_documents: Annotated[
        int | None, typer.Option(min=1, max=shared.LARGEST, metavar="N", help="The most a topic.")
    ] = None,
    id_pattern: Annotated[
        str | None, typer.Option(metavar="REGEX", help="What each document id must match.")
    ] = None,
    order: shared.OrderOption = Order.SCORE,
    style: shared.FormatOption = shared.Format.TABLE,
) -> None:
    """List everything wrong with a config or with runs."""
    from campaign.api.checking import check_config, check_runs
    from campaign.config.loading import load_config
    from campaign.core.topics import sorted_topics
    from campaign.core.workers import Workers
    from campaign.formats.runs import RunRules, check_id_pattern
    from campaign.formats.source import read_source
    from campaign.formats.topics import parse_topics
    from campaign.submissions.intake import Intake

    try:
        pattern = id_pattern and check_id_pattern(id_pattern)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--id-pattern") from None
    if len(files) == 1 and (config := Path(files[0], "campaign.yaml")).is_file():
        files = [str(config)]
    rules = RunRules(order=order, max_documents=max_documents, id_pattern=pattern)
    with progress_bars() as progress:
        workers = Workers(None, progress)
        if any(name.lower().endswith((".yaml", ".yml")) for name in files):
            if len(files) > 1 or topics or rules != RunRules():
                raise typer.BadParameter("a config is checked alone, by its own settings.")
            checked = check_config(load_config(Path(files[0])), workers)
        else:
            ids = sorted_topics(t.id for t in parse_topics(read_source(topics))) if topics else None
            checked = check_runs(Intake(shared.run_files(files), rules, topics=ids), workers)
    severities = [problem.severity for problem in checked.problems]
    if style is shared.Format.TABLE:
        show_problems(checked.problems, err=False)
        tally = [counted(severities.count(kind), kind) for kind in ("error", "notice", "note")]
        typer.echo(f"{counted(checked.files, 'run file')} checked: {listing(tally)}.")
    else:
        rows = (
            (p.severity, p.kind, p.file, next(iter(p.lines), None), p.line_count, p.cause, p.remedy)
            for p in checked.problems
        )
        show_rows(style, ("severity", "kind", "file", "line", "lines", "cause", "remedy"), rows, 3)
    if "error" in severities:
        raise typer.Exit(1)
