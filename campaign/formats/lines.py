"""One record a line: an id, then text, after a tab, a colon, a comma or a space."""

import csv
import io
import re
from collections.abc import Collection, Iterator

from campaign.formats.names import plain_name
from campaign.formats.source import Source


def id_and_text_lines(
    source: Source, id_names: Collection[str], text_name: str
) -> Iterator[tuple[int, dict[str, str]]]:
    """A header row, which starts with one of `id_names`, names the fields and may add more."""
    lines = [
        (number, line.rstrip("\t\n ").lstrip(" "))
        for number, line in enumerate(io.StringIO(source.text, newline=None), 1)
        if line.strip().strip(",;\t ") and not line.lstrip().startswith("#")
    ]
    separator = _separator(lines[len(lines) // 2][1]) if lines else None
    names = ["id", text_name]
    for number, line in lines:
        try:
            cells = _cells(line, separator, len(names))
        except csv.Error as error:
            raise source.refusal("csv", str(error), "Check the quotes.", number) from None
        if number == lines[0][0] and plain_name(cells[0]) in id_names and len(cells) > 1:
            names = [cell.lower() for cell in _cells(line, separator, len(line))]
        else:
            yield number, dict(zip(names, cells, strict=False))


def _separator(line: str) -> str | None:
    """None stands for any white space."""
    if "\t" in line:
        return "\t"
    mark = re.match(r"[^:,;\s]*+([:,;])", line)
    return mark[1] if mark else None


def _cells(line: str, separator: str | None, most: int) -> list[str]:
    """Quotes around a phrase in a query stay. Those that a spreadsheet added go."""
    if separator and (line[0] == '"' or '""' in line or (separator in ",;" and '"' in line)):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        cells[most - 1 :] = [separator.join(cells[most - 1 :])] * (len(cells) >= most)
    else:
        cells = line.split(separator, most - 1)
    return [cell.strip() for cell in cells]
