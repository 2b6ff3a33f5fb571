"""A ledger's export, and the way back from it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from campaign.core.records import ANSWERS, Origin, Record
from campaign.core.tabular import DataTable
from campaign.formats.sheets import EXPORT_COLUMNS, FURTHER_COLUMNS, Entry, export_cells
from campaign.judging.standing import cancelled_records, settled
from campaign.judging.worklog import Worklog, worklog_of
from campaign.ledger.import_lines import Line


def export_table(
    records: list[Record], name: str | None, *, current: bool, full: bool
) -> DataTable:
    """Without `full` it has six columns, unless an import of those would mean something else."""
    log = worklog_of(records)
    chosen = list(_standing(log) if current else enumerate(records, 1))
    if name:
        chosen = [each for each in chosen if each[1].assessor.casefold() == name.casefold()]
    full = full or not all(_is_plain(*each, log) for each in chosen)
    if not full:
        chosen = [each for each in chosen if each[1].kind != "skip"]
    columns = EXPORT_COLUMNS + FURTHER_COLUMNS if full else EXPORT_COLUMNS
    return DataTable(columns, [export_cells(*each)[: len(columns)] for each in chosen])


def renumbered(lines: list[Line], entries: Sequence[Entry]) -> list[Line]:
    """A backup may leave records out, so `seen` is made to count its own lines."""
    numbers = [int(entry.record) for entry in entries if entry.record.isdecimal()]
    if len(numbers) != len(lines):
        return lines
    # Someone may have sorted it in a spreadsheet.
    lines = [line for _, line in sorted(zip(numbers, lines, strict=True), key=lambda x: x[0])]
    numbers.sort()
    return [
        Line(at, record._replace(seen=record.seen and bisect_right(numbers, record.seen)))
        for at, record in lines
    ]


def continues(backup: list[Line], records: list[Record]) -> bool:
    """Whether one of the two is the start of the other."""
    pairs = zip(backup, records, strict=False)
    return all(
        line.record[:4] == each[:4] and line.record.time == each.time for line, each in pairs
    )


def as_dated_answers(backup: list[Line]) -> Iterator[Line]:
    """For a ledger that has gone another way. What does not stand in the backup is stale."""
    log = worklog_of([line.record for line in backup])
    for account in log.accounts.values():
        cancelled = cancelled_records(account.numbers, log.records)
        for number in account.numbers:
            at, record = backup[number - 1]
            if number in cancelled or record.kind not in (*ANSWERS, "undo", "skip"):
                continue
            ends_it = record.kind == "undo" and number == account.numbers[-1]
            stands = number == account.standing or (ends_it and not account.answers)
            origin: Origin = "model" if record.origin == "model" else "import"
            yield Line(at, record._replace(origin=origin, seen=None, stale=not stands))


def _standing(log: Worklog) -> Iterator[tuple[int, Record]]:
    """Each with all the time that its assessor spent on the pair."""
    accounts = (each for each in log.accounts.values() if each.answers)
    for account in sorted(accounts, key=lambda account: account.answers[0]):
        record = log.records[account.standing - 1]
        yield account.standing, record._replace(seconds=account.seconds or record.seconds)


def _is_plain(number: int, record: Record, log: Worklog) -> bool:
    if record.stale or record.origin == "model":
        return False
    if record.kind == "undo" and record.seen:
        # Read back from six columns, an undo would take back the earlier answers too.
        so_far = tuple(each for each in log.account(record).numbers if each <= number)
        return not settled(so_far, log.records).answers
    return record.kind in (*ANSWERS, "undo", "skip")
