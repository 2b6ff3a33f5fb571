"""The ledger's tables, and how the records of an older schema read in today's."""

import sqlite3
from collections.abc import Iterable, Iterator

from campaign.core.records import Record

SCHEMA = 2
APPLICATION = b"CMPN"
COLUMNS = {1: ", ".join(Record._fields[:10]), 2: ", ".join(Record._fields)}
"""Of `records`, by schema."""
INSERT = f"INSERT INTO records ({COLUMNS[SCHEMA]}) VALUES ({', '.join('?' * len(Record._fields))})"

# `kind` has no CHECK, so that a new kind of record needs no new table.
_CREATE = (
    """CREATE TABLE records (
        id INTEGER PRIMARY KEY,
        topic TEXT NOT NULL,
        docid TEXT NOT NULL,
        assessor TEXT NOT NULL,
        grade NUMERIC CHECK (grade >= 0),
        seconds REAL CHECK (seconds >= 0),
        time TEXT NOT NULL,
        kind TEXT NOT NULL,
        origin TEXT NOT NULL,
        note TEXT NOT NULL,
        token TEXT,
        seen INTEGER,
        stale INTEGER NOT NULL DEFAULT 0,
        batch INTEGER,
        source TEXT NOT NULL DEFAULT '',
        UNIQUE (token, assessor)
    )""",
    *(
        f"CREATE TRIGGER no_{change} BEFORE {change} ON records "
        "BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"
        for change in ("update", "delete")
    ),
    """CREATE TABLE holds (
        assessor TEXT NOT NULL,
        topic TEXT NOT NULL,
        docid TEXT NOT NULL,
        expires REAL NOT NULL
    )""",
    f"PRAGMA application_id = {int.from_bytes(APPLICATION)}",
    f"PRAGMA user_version = {SCHEMA}",
)


def schema_of(db: sqlite3.Connection) -> int:
    """0 for a file that has no tables yet."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """Within a transaction, so that a crash leaves the old schema or the new one, and whole."""
    if (schema := schema_of(db)) == SCHEMA:
        return
    if schema == 1:
        db.execute("DROP TRIGGER IF EXISTS no_update")
        db.execute("DROP TRIGGER IF EXISTS no_delete")
        db.execute("ALTER TABLE records RENAME TO old_records")
    for statement in _CREATE:
        db.execute(statement)
    if schema == 1:
        old = db.execute(f"SELECT {COLUMNS[1]} FROM old_records ORDER BY id")
        db.executemany(INSERT, from_schema_1(Record(*row) for row in old))
        db.execute("DROP TABLE old_records")


def from_schema_1(records: Iterable[Record]) -> Iterator[Record]:
    """There the latest record always stood, so none is stale. Imports get their numbers."""
    batch, last_file = 0, None
    tokens: set[str] = set()
    for record in records:
        if record.origin not in ("import", "model"):
            last_file = None
            yield record
            continue
        # An import's records lie together. A token is the file's hash and then a place in the file,
        # so one that comes again means that the file was imported again, under another name.
        token = record.token or ""
        file = token.partition(":")[0]
        if file != last_file or token in tokens:
            batch, last_file, tokens = batch + 1, file, set()
        tokens.add(token)
        yield record._replace(batch=batch)
