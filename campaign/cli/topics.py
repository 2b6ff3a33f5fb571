from pathlib import Path
from typing import Annotated

import typer

import campaign
from campaign.cli.console import show_json


def topics(file: Annotated[Path, typer.Argument(metavar="FILE", help="A topic file.")]) -> None:
    """Print a topic file as JSON."""
    show_json([topic.as_dict() for topic in campaign.load_topics(file)])
