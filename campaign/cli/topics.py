import sys
from pathlib import Path
from typing import Annotated

import typer


def topics(file: Annotated[Path, typer.Argument(metavar="FILE", help="A topic file.")]) -> None:
    """Print a topic file as JSON."""
    from campaign.formats.source import read_source
    from campaign.formats.tables import format_json
    from campaign.formats.topics import parse_topics

    sys.stdout.write(format_json([topic.as_dict() for topic in parse_topics(read_source(file))]))
