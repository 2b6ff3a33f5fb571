from campaign.cli.console import show_reference
from campaign.cli.options import Format, FormatOption
lazy from campaign.api.reference import measure_rows


def measures(style: FormatOption = Format.TABLE) -> None:
    """List the measures and their names."""
    show_reference(style, measure_rows())
