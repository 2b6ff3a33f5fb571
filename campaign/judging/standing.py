"""Which answer stands. The pages, the terminal and imports all go by these rules.

An *account* is one assessor's records of one pair. A model's are kept apart from any person's.
"""

from collections.abc import Sequence
from typing import NamedTuple

from campaign.core.records import ANSWERS, WITHDRAWALS, Record


class Account(NamedTuple):
    """What one assessor's records of one pair come to. Records are numbered from 1."""

    numbers: tuple[int, ...] = ()
    answers: tuple[int, ...] = ()
    """Those that are neither stale, undone nor withdrawn. The last one stands."""
    seconds: float = 0
    """All that was worked, whatever became of the answers."""
    paid: bool = False
    """It counts as one judgment made: an answer stands, or would but for a withdrawal."""
    untimed: bool = False
    """It is paid, and came without its seconds."""
    untimed_adjudication: bool = False

    @property
    def standing(self) -> int:
        """0 if no answer stands."""
        return self.answers[-1] if self.answers else 0


def is_stale(record: Record, account: Account, records: Sequence[Record], *, dated: bool) -> bool:
    """Whether a new record would replace something that its sender cannot have known.

    It is decided once, on arrival. A stale record is kept, and only its seconds count.
    `dated` is for an imported line that gives its own time; all other times are the server's.
    """
    standing = records[account.standing - 1] if account.standing else None
    if dated:
        undos = (records[n - 1] for n in reversed(account.numbers) if _undoes(records[n - 1]))
        latest = standing or next(undos, None)
        return latest is not None and record.time < latest.time
    if standing is None:
        return record.kind == "undo"
    if record.seen is None:  # a plain list of grades, which is taken as a correction
        return False
    if record.origin != "import":
        return record.seen != account.standing
    # A sheet has seen every record up to `seen`, and may correct itself or an older sheet.
    from_sheet = standing.origin == "import" and standing.seen is not None
    return account.standing > record.seen and not (
        from_sheet and (standing.seen or 0) <= record.seen
    )


def is_repeat(record: Record, account: Account, records: Sequence[Record]) -> bool:
    """Whether an imported line says only what the ledger has heard already.

    So a sheet that comes again, longer or not, does not reverse a correction made in between.
    """
    cancelled = cancelled_records(account.numbers, records)
    earlier = [(n, records[n - 1]) for n in account.numbers if n not in cancelled]
    if record.time:
        return any(_what_and_when(each) == _what_and_when(record) for _, each in earlier)
    if account.standing and records[account.standing - 1].grade == record.grade:
        return not record.note or any(other.note == record.note for _, other in earlier)
    return any(
        each.kind in ANSWERS
        and each.grade == record.grade
        and number > (record.seen or 0)  # a sheet that was made afterwards is new work
        and (bool(account.standing) or each.batch is not None)
        for number, each in earlier
    )


def settled(numbers: tuple[int, ...], records: Sequence[Record]) -> Account:
    """The account that has these records."""
    withdrawn, cancelled = (
        withdrawals_in_force(numbers, records),
        cancelled_records(numbers, records),
    )
    answers: list[int] = []
    seconds = 0.0
    for number in numbers:
        if number in cancelled:
            continue
        record = records[number - 1]
        seconds += record.seconds or 0
        if record.kind in ANSWERS and not record.stale:
            answers.append(number)
        elif _undoes(record):  # one that names no answer takes them all back
            answers = [each for each in answers if record.seen not in (None, each)]
    gone = {each.seen for each in withdrawn.values()}
    kept = tuple(number for number in answers if number not in gone)
    untimed = bool(answers) and records[answers[0] - 1].seconds is None
    untimed_adjudication = untimed and records[answers[0] - 1].kind == "ruling"
    return Account(numbers, kept, seconds, bool(answers), untimed, untimed_adjudication)


def withdrawals_in_force(numbers: Sequence[int], records: Sequence[Record]) -> dict[int, Record]:
    """Among the records with these numbers."""
    found: dict[int, Record] = {}
    for number in numbers:
        if (record := records[number - 1]).kind in WITHDRAWALS:
            found[number] = record
        elif record.kind == "reinstatement":
            found.pop(record.seen or 0, None)
    return found


def cancelled_records(numbers: Sequence[int], records: Sequence[Record]) -> set[int | None]:
    """Those of withdrawn imports, which count as never made."""
    withdrawals = withdrawals_in_force(numbers, records).values()
    return {each.seen for each in withdrawals if each.kind == "cancellation"}


def _what_and_when(record: Record) -> tuple[str, float | None, str]:
    """Adjudications count as answers, as the config decides which an imported line is."""
    return "answer" if record.kind in ANSWERS else record.kind, record.grade, record.time


def _undoes(record: Record) -> bool:
    return record.kind == "undo" and not record.stale
