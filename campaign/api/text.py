"""Results as the CSV and JSON that the commands print."""

from collections.abc import Iterable, Sequence

from campaign.formats.tables import Cell, format_csv, format_json


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    return format_csv(header, rows)


def json_text(document: object) -> str:
    return format_json(document)
