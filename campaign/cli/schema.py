import sys


def schema() -> None:
    """Print the config's JSON Schema, for completion in an editor."""
    from campaign.config.schema import config_schema
    from campaign.formats.tables import format_json

    sys.stdout.write(format_json(config_schema()))
