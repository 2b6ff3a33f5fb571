"""The command line. Each command imports its work when it runs, so that start-up stays quick."""

from campaign.cli.process import prepare_process


def main() -> None:
    prepare_process()
    from campaign.cli.app import run_command

    run_command()
