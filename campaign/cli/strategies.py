from campaign.cli.console import show_reference
from campaign.cli.options import Format, FormatOption
lazy from campaign.api.reference import strategy_rows


def strategies(style: FormatOption = Format.TABLE) -> None:
    """List the pooling strategies and their settings."""
    show_reference(style, strategy_rows())
