"""Taking many answers out of the qrels at once, and putting them back."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from campaign.core.problems import listing, quoted, refusal, suggestion
from campaign.core.records import WITHDRAWALS, Kind, Origin, Record, timestamp
from campaign.judging.standing import cancelled_records, withdrawals_in_force
from campaign.judging.worklog import Worklog


@dataclass
class Batch:
    """An import or a withdrawal. Each kind is numbered from 1."""

    number: int
    time: str
    source: str
    """The file that was imported, or in words what was withdrawn."""
    assessors: list[str]
    records: int = 0
    model_labelled: bool = False
    in_force: bool = True
    """False for an import that is withdrawn, and for a withdrawal that is taken back."""


def batches(log: Worklog, kind: Literal["import", "withdrawal"]) -> list[Batch]:
    numbers = range(1, len(log.records) + 1)
    in_force = withdrawals_in_force(numbers, log.records)
    cancelled = cancelled_records(numbers, log.records)
    found: dict[int, Batch] = {}
    for number, record in enumerate(log.records, 1):
        if record.batch is None or _batch_kind(record) != kind:
            continue
        if record.batch not in found:
            found[record.batch] = Batch(record.batch, record.time, record.source, [])
        batch = found[record.batch]
        batch.records += 1
        batch.time = max(batch.time, record.time)
        batch.model_labelled |= record.origin == "model"
        batch.in_force = number not in cancelled if kind == "import" else number in in_force
        batch.assessors.append(record.assessor)
    for batch in found.values():
        batch.assessors = list(dict.fromkeys(batch.assessors))
    return list(found.values())


def next_batch(log: Worklog, kind: Literal["import", "withdrawal"]) -> int:
    numbers = (each.batch or 0 for each in log.records if _batch_kind(each) == kind)
    return max(numbers, default=0) + 1


def of_assessor(
    log: Worklog, name: str, topics: Collection[str], since: str | None, origin: Origin
) -> list[Record]:
    """Records that withdraw their answers: on `topics`, or all, and from the time `since`."""
    known = {who.casefold(): who for _, _, who, _ in log.accounts}
    if name.casefold() not in known:
        advice = suggestion(name, known.values()) if known else "The ledger is empty."
        raise refusal("withdrawal", f"the ledger has no answer by {quoted(name)}", advice)
    name, wanted = known[name.casefold()], {log.position(topic): topic for topic in topics}
    for at in wanted.keys() - {topic for topic, _, _, _ in log.accounts}:
        if at < 0:
            cause = f"the track has no topic {quoted(wanted[at])}"
            raise refusal("withdrawal", cause, "Check the id.")
    numbers = [
        number
        for (topic, _, who, _), account in log.accounts.items()
        if who == name and (not wanted or topic in wanted)
        for number in account.answers
        if not since or log.records[number - 1].time >= since
    ]
    scope = f"answers by {name}"
    if topics:
        scope += f" on topic {listing(list(topics), 20)}"
    if since:
        scope += f" since {since[:19].replace('T', ' ')} UTC"
    if not numbers:
        raise refusal("withdrawal", f"there are no standing {scope}", "Nothing was withdrawn.")
    batch = next_batch(log, "withdrawal")
    return list(_marks(log, sorted(numbers), "withdrawal", origin, batch, scope))


def of_import(log: Worklog, number: int, origin: Origin) -> list[Record]:
    """Records that withdraw an import, as if it had never been made."""
    _find(log, "import", number, "is already withdrawn")
    numbers = [n for n, record in enumerate(log.records, 1) if _is_in(record, "import", number)]
    batch = next_batch(log, "withdrawal")
    return list(_marks(log, numbers, "cancellation", origin, batch, f"import {number}"))


def taking_back(log: Worklog, number: int, origin: Origin) -> list[Record]:
    """Records that end a withdrawal. An answer given since still stands over the old one."""
    _find(log, "withdrawal", number, "is already taken back")
    numbers = [n for n, record in enumerate(log.records, 1) if _is_in(record, "withdrawal", number)]
    return list(_marks(log, numbers, "reinstatement", origin, None, f"withdrawal {number}"))


def _marks(
    log: Worklog, numbers: list[int], kind: Kind, origin: Origin, batch: int | None, source: str
) -> Iterator[Record]:
    now = timestamp()
    for number in numbers:
        target = log.records[number - 1]
        # The origin is what puts a record in a model's account.
        place = "model" if target.origin == "model" else origin
        yield Record(
            *target[:3], None, None, now, kind, place, seen=number, batch=batch, source=source
        )


def _find(log: Worklog, kind: Literal["import", "withdrawal"], number: int, ended: str) -> None:
    found = {batch.number: batch for batch in batches(log, kind)}
    remedy = f"`campaign judgments status` lists the {kind}s."
    if number not in found:
        raise refusal("withdrawal", f"there is no {kind} {number}", remedy)
    if not found[number].in_force:
        raise refusal("withdrawal", f"{kind} {number} {ended}", remedy)


def _batch_kind(record: Record) -> str:
    return "withdrawal" if record.kind in WITHDRAWALS else "import"


def _is_in(record: Record, kind: str, number: int) -> bool:
    return record.batch == number and _batch_kind(record) == kind
