from campaign.cli.console import show_blocks, show_rows
from campaign.cli.options import Format, FormatOption
from campaign.report.blocks import Bullets


def measures(style: FormatOption = Format.TABLE) -> None:
    """List the measures and their names."""
    from campaign.report.reference import measure_rows

    if style is Format.TABLE:
        show_blocks([Bullets([f"{names}: {summary}" for names, _, summary in measure_rows()])])
    else:
        show_rows(style, ("names", "parameters", "definition"), measure_rows(), 3)
