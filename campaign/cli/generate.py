from pathlib import Path
from typing import Annotated

import typer

from campaign.cli.console import progress_bars, show_notices
from campaign.cli.options import ConfigArgument, Jobs, Seed
from campaign.render.blocks import printable


def generate(
    config: ConfigArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Write a campaign's runs, qrels and topics as plain TREC files."""
    from campaign.config.loading import load_config
    from campaign.core.workers import Workers
    from campaign.output.files import described
    from campaign.output.folder import OutputFolder
    from campaign.output.generated import generate_files
    from campaign.output.inputs import Inputs
    from campaign.runtime.plugins import plugins_in_use

    loaded = load_config(config).with_seed(seed)
    folder = OutputFolder(out, "generate", config, Inputs.of(loaded))
    folder.check()
    with progress_bars() as progress:
        workers = Workers(jobs, progress)
        made = generate_files(loaded, workers)
        provenance = described(loaded, loaded.campaign, made.input_hashes, plugins_in_use(), folder)
        folder.write(made.files, provenance, workers)
    show_notices(made.notices)
    typer.echo(printable(f"Wrote {out}. To replay it: campaign run {out / 'campaign.yaml'}"))
