from campaign.cli.console import show_json
lazy from campaign.api.reference import config_schema


def schema() -> None:
    """Print the config's JSON Schema, for completion in an editor."""
    show_json(config_schema())
