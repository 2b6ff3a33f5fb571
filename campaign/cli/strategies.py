from campaign.cli.console import show_reference
from campaign.cli.options import Format, FormatOption


def strategies(style: FormatOption = Format.TABLE) -> None:
    """List the pooling strategies and their settings."""
    import campaign.pooling.strategies  # noqa: F401 (fills the registry)
    from campaign.api.reference import registry_rows
    from campaign.pooling.strategy import strategy

    show_reference(style, registry_rows(strategy))
