"""The command line. Each command calls the API, which loads on first use, and prints."""

from campaign.cli.process import prepare_process
lazy from campaign.cli.app import run_command


def main() -> None:
    prepare_process()
    run_command()
