from pathlib import Path

from campaign.cli.options import Exports, Jobs, Out, Seed
from campaign.cli.run import run


def demo(out: Out = None, seed: Seed = None, jobs: Jobs = None, export: Exports = None) -> None:
    """Run a synthetic campaign that needs no files."""
    package = Path(__file__).parent.parent
    in_wheel, in_checkout = package / "demo.yaml", package.parent / "configs" / "demo.yaml"
    run(in_wheel if in_wheel.exists() else in_checkout, out, seed, jobs, export)
