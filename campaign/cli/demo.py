from campaign.cli.options import Exports, Jobs, Out, Seed
from campaign.cli.run import run


def demo(out: Out = None, seed: Seed = None, jobs: Jobs = None, export: Exports = None) -> None:
    """Run a synthetic campaign that needs no files."""
    from campaign.output.demo import demo_config

    run(demo_config(), out, seed, jobs, export)
