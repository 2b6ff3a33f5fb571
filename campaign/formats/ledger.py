"""The ledger: one SQLite file of records, to which more can only be added.

It uses a rollback journal and no write-ahead log, so that the one file holds every answer that was
ever acknowledged, and a reader leaves nothing beside it.
"""

import hashlib
import json
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from campaign.core.problems import InputError, refusal
from campaign.core.records import Lease, Record
from campaign.formats.ledger_schema import (
    APPLICATION,
    COLUMNS,
    INSERT,
    SCHEMA,
    bring_up_to_date,
    from_schema_1,
    schema_of,
)

_WAIT_SECONDS = 60
_PAGE = 20_000


def read_ledger(path: Path) -> tuple[list[Record], str]:
    """The records in order, and the file's SHA-256. A ledger not yet begun has no records."""
    return _reading(path, _snapshot) or ([], hashlib.sha256().hexdigest())


def read_holds(path: Path) -> list[Lease]:
    return _reading(path, lambda db, _: _holds(db) if schema_of(db) > 1 else []) or []


def _reading[Read](path: Path, read: Callable[[sqlite3.Connection, Path], Read]) -> Read | None:
    """It changes nothing, so an older schema stays as it is."""

    def opened(file: Path, mode: str) -> Read:
        with closing(_connect(file, mode)) as db:
            return read(db, file)

    with _reporting(path, "read"):
        if not _is_begun(path):
            return None
        try:
            return opened(path, "ro")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_READONLY_ROLLBACK":
                raise
        # A writer died in mid-commit. A reader must not write, so it rolls back a copy.
        with tempfile.TemporaryDirectory() as folder:
            copy, real = Path(folder, "ledger"), path.resolve()
            try:
                shutil.copyfile(f"{real}-journal", f"{copy}-journal")
            except FileNotFoundError:  # another writer has just undone it
                return opened(path, "ro")
            shutil.copyfile(real, copy)
            return opened(copy, "rw")


class Ledger:
    """Open for writing. Any number of processes may have it so; each takes a `turn`."""

    def __init__(self, path: Path, known: int = 0) -> None:
        """`known` records have been read already, and are no news."""
        self.path = path
        self._leases = Path(f"{path.resolve()}.leases")
        with _reporting(path, "written"):
            _is_begun(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            self._db = _connect(path, "rwc")
            # EXTRA also syncs the folder once the journal is deleted, which is the commit.
            self._db.execute("PRAGMA synchronous = EXTRA")
            self._db.execute("PRAGMA fullfsync = ON")
        with self.turn():
            bring_up_to_date(self._db)
            query = "SELECT max(id) FROM (SELECT id FROM records ORDER BY id LIMIT ?)"
            self._seen: int = self._db.execute(query, (known,)).fetchone()[0] or 0

    @contextmanager
    def turn(self) -> Iterator[None]:
        """No other process writes meanwhile. At the end, all that was added is on disk, or none."""
        with _reporting(self.path, "written"):
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def add(self, records: Iterable[Record]) -> int:
        """Within a turn. How many were new: one whose token is known is passed over."""
        return self._db.executemany(f"{INSERT} ON CONFLICT DO NOTHING", records).rowcount

    def news(self) -> list[Record]:
        """What anyone has added since the last call. Within a turn, call it before `add`."""
        with _reporting(self.path, "read"):
            last = _last_id(self._db)
            records, self._seen = list(_between(self._db, self._seen, last, SCHEMA)), last
        return records

    def holds(self) -> list[Lease]:
        """The pairs that are on sheets."""
        return _holds(self._db)

    def keep_holds(self, holds: Iterable[Lease]) -> None:
        """Within a turn."""
        self._db.execute("DELETE FROM holds")
        self._db.executemany("INSERT INTO holds VALUES (?, ?, ?, ?)", holds)

    def leases(self) -> list[Lease]:
        """Within a turn. They are kept beside the ledger, as losing them loses no work."""
        try:
            rows = json.loads(self._leases.read_bytes())
            return [Lease(str(who), str(t), str(doc), float(end)) for who, t, doc, end in rows]
        except FileNotFoundError, ValueError, TypeError:
            return []

    def keep_leases(self, leases: list[Lease]) -> None:
        self._leases.touch()
        with self._leases.open("r+b") as file:  # in place, which needs no room on a full disk
            old = file.read()
            if old.lstrip(b"\0")[:2] not in (b"", b"[", b"[[", b"[]"):
                cause = "this is not the ledger's list of the pairs in hand, but has its name"
                raise refusal("ledger", cause, "Move or delete it.", str(self._leases))
            file.seek(0)
            # Padded to the old length, so that one write leaves a whole list.
            file.write(json.dumps(leases).encode().ljust(len(old)))

    def close(self) -> None:
        self._db.close()


def _is_begun(path: Path) -> bool:
    """The header is read as bytes, as SQLite may change a database merely by opening it."""
    try:
        with path.open("rb") as file:
            header = file.read(100)
    except FileNotFoundError:
        return False
    if not header:
        return False
    if not header.startswith(b"SQLite format 3\0") or header[68:72] != APPLICATION:
        remedy = "It was left as it is. Name a new file, and `campaign judgments import` any qrels."
        raise refusal("ledger", "this is not a ledger of judgments", remedy, str(path))
    if (schema := int.from_bytes(header[60:64])) > SCHEMA:
        cause = f"the ledger has schema {schema}, newer than the {SCHEMA} that this version knows"
        raise refusal("ledger", cause, "It was left as it is. Upgrade campaign.", str(path))
    return True


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(
        address, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )


def _snapshot(db: sqlite3.Connection, path: Path) -> tuple[list[Record], str]:
    db.execute("BEGIN")  # so that the hash is of just these records
    last = _last_id(db) if (schema := schema_of(db)) else 0
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    db.execute("COMMIT")
    if schema == 1:  # a writer may migrate the file meanwhile, which keeps these columns and ids
        return list(from_schema_1(_between(db, 0, last, schema))), sha256
    return list(_between(db, 0, last, SCHEMA)), sha256


def _holds(db: sqlite3.Connection) -> list[Lease]:
    return list(map(Lease._make, db.execute("SELECT assessor, topic, docid, expires FROM holds")))


def _last_id(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT max(id) FROM records").fetchone()[0] or 0)


def _between(db: sqlite3.Connection, after: int, last: int, schema: int) -> Iterator[Record]:
    """A page at a time, so that a long read does not keep the assessors waiting."""
    page = f"WHERE id > ? AND id <= ? ORDER BY id LIMIT {_PAGE}"
    query = f"SELECT {COLUMNS[schema]}, id FROM records {page}"
    while after < last and (rows := db.execute(query, (after, last)).fetchall()):
        yield from (Record(*row[:-1]) for row in rows)
        after = rows[-1][-1]


@contextmanager
def _reporting(path: Path, action: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise _explained(error, path, action) from None


def _explained(error: sqlite3.Error | OSError, path: Path, action: str) -> InputError:
    code = getattr(error, "sqlite_errorname", "")
    cause = f"the ledger cannot be {action}: {getattr(error, 'strerror', None) or error}"
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        remedy = "Keep a copy, then restore a backup or run SQLite's `.recover`."
    elif code.startswith("SQLITE_BUSY"):
        remedy = "Close the program that holds it, and try again."
    elif action == "read":
        remedy = "Check the path and its permissions."
    else:
        remedy = (
            "Every judgment acknowledged so far is safe. "
            "If the disk is full, make room; otherwise check the permissions. Then try again."
        )
    return refusal("ledger-io", cause, remedy, str(path))
