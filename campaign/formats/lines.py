"""Topics and documents as rows: an id and its text, or the columns that a header names."""

import re
from collections.abc import Collection, Iterator

from campaign.formats.delimited import SPACE, Table, sniff
from campaign.formats.names import plain_name
from campaign.formats.source import Source


def text_table(source: Source, ids: Collection[str], texts: Collection[str]) -> Table:
    """A header row has one of the names in `ids`, and starts with it or has one in `texts`."""

    def is_header(cells: list[str]) -> bool:
        names = list(map(plain_name, cells))
        named = any(name in texts for name in names) and any(name in ids for name in names)
        return named and (names[0] in (*ids, *texts) or not re.search(r"\d", cells[0]))

    def rating(cells: list[str], delimiter: str) -> int:
        if len(cells) < 2:
            return 0
        return 2 if delimiter == "\t" else int(not re.search(r"[\s:,;]", cells[0]))

    # Any sentence has spaces, so they separate a header's names only if all of them are known.
    table = sniff(source, is_header, rating, without_header="\t:,; ", with_header="\t,;|")
    if table.header or not table.sample:
        return table
    line, cells, _ = table.sample[0]
    known = table.delimiter not in ": " or all(plain_name(cell) in texts for cell in cells[1:])
    if len(cells) > 1 and plain_name(cells[0]) in ids and known:
        return Table(table.source, table.delimiter, cells, line)
    return table


def text_records(table: Table, text_name: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its fields: the header's, or else `id` and `text_name`."""
    names = [name.lower() for name in table.header] or ["id", text_name]
    while not names[-1]:
        names.pop()
    for line, cells, written in table.records():
        surplus = any(cells[len(names) :])
        if len(names) == 2 and len(cells) > 1 and (surplus or not table.header):
            cells = [cells[0], _rest(cells, written, table.delimiter)]
        elif surplus and table.delimiter == "\t":
            cells[len(names) - 1] = "\t".join(cells[len(names) - 1 :]).strip()
        elif table.header and (fault := table.misfit((line, cells, written), {})):
            raise table.source.refusal("cells", *fault, line)
        yield line, {name: cell for name, cell in zip(names, cells, strict=False) if name}


def _rest(cells: list[str], written: str, delimiter: str) -> str:
    """All after the id. Quotes around a phrase stay, and those that a spreadsheet added go."""
    quoting = written.startswith('"') or '""' in written or "\n" in written.strip()
    if quoting or (delimiter in ",;" and re.search(rf'{delimiter}\s*"', written)):
        return delimiter.join(cells[1:]).strip(delimiter)
    rest = written.strip().split(None if delimiter == SPACE else delimiter, 1)[1:]
    return "".join(rest).strip().rstrip(delimiter) if any(cells[1:]) else ""
