from campaign.cli.options import Exports, Jobs, Out, Seed
from campaign.cli.run import run
lazy from campaign.api.configs import demo_config


def demo(out: Out = None, seed: Seed = None, jobs: Jobs = None, export: Exports = None) -> None:
    """Run a synthetic campaign that needs no files."""
    run(demo_config(), out, seed, jobs, export)
