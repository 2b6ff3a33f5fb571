from pathlib import Path
from typing import Annotated

import typer

from campaign.cli.console import progress_bars, show_notices
from campaign.cli.options import ConfigArgument, Jobs, Seed
from campaign.report.blocks import printable


def generate(
    config: ConfigArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Write a campaign's runs, qrels and topics as plain TREC files."""
    from campaign.config.loading import load_config
    from campaign.core.workers import Workers
    from campaign.storage.export import generate_files
    from campaign.storage.files import described
    from campaign.storage.folder import replaceable_files, write_folder

    loaded = load_config(config).with_seed(seed)
    replaceable_files(out)
    with progress_bars() as progress:
        workers = Workers(jobs, progress)
        made = generate_files(loaded, workers)
        provenance = described(loaded, loaded.campaign, made.input_hashes, out)
        write_folder(out, made.files, provenance, [config, *made.input_hashes], workers)
    show_notices(made.notices)
    typer.echo(printable(f"Wrote {out}. To replay it: campaign run {out / 'campaign.yaml'}"))
