"""What a ledger holds: one record for each thing that an assessor said."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

ORGANISER = "organiser"
"""The name under which the organiser's rulings are kept. No assessor may have it."""

Kind = Literal["opinion", "ruling", "undo", "skip", "withdrawal", "cancellation", "reinstatement"]
"""A `cancellation` is the withdrawal of an import, which then costs nothing."""
ANSWERS = ("opinion", "ruling")
WITHDRAWALS = ("withdrawal", "cancellation")
Origin = Literal["browser", "terminal", "import", "model"]
"""`model` is an import of model-labelled grades."""


class Record(NamedTuple):
    """One entry of a ledger."""

    topic: str
    docid: str
    assessor: str
    grade: float | None
    """None for "cannot judge", and where the record is no answer. A person's is whole."""
    seconds: float | None
    """None where nobody timed it."""
    time: str
    kind: Kind = "opinion"
    origin: Origin = "terminal"
    note: str = ""
    token: str | None = None
    """Chosen by the sender, so that an answer which is sent twice is kept once."""
    seen: int | None = None
    """A record's number, counting from 1, or 0 for none.

    For an answer, the standing one that its sender saw; for a sheet's, the ledger's last when the
    sheet was made. For the other kinds, the record that they take back.
    """
    stale: bool = False
    batch: int | None = None
    """The number of its import or its withdrawal."""
    source: str = ""
    """The file that was imported, or in words what was withdrawn."""


class Lease(NamedTuple):
    """A pair that someone has in hand, or on a sheet."""

    assessor: str
    topic: str
    docid: str
    expires: float


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="milliseconds")


def name_fault(name: str) -> str | None:
    if not 0 < len(name) <= 100 or not name.isprintable() or name != name.strip():
        return "an assessor's name is 1 to 100 printable characters, with no space at either end"
    return None
