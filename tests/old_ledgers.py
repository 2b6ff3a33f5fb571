"""Ledgers of schema 1, built with SQL on the tables of one that the old code wrote."""

import shutil
import sqlite3
from contextlib import closing

from helpers import ROOT

from campaign.core.records import Record

FIXTURE = ROOT / "tests" / "fixtures" / "schema-1.db"
OLD_COLUMNS = Record._fields[:10]


def write_schema_1(path, records):
    with closing(sqlite3.connect(shutil.copy(FIXTURE, path))) as db, db:
        triggers = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
        guard = dict(triggers.fetchall())["no_delete"]
        db.executescript(f"DROP TRIGGER no_delete; DELETE FROM records; {guard}")
        db.executemany(
            f"INSERT INTO records VALUES (NULL{', ?' * len(OLD_COLUMNS)})",
            (record[: len(OLD_COLUMNS)] for record in records),
        )


def many_records(count):
    """Each is on a pair of its own, with 1,000 to a topic."""
    time = "2020-01-01T00:00:00.000+00:00"
    return [
        Record(str(n // 1000 + 1), f"d{n % 1000:02}", "first", n % 3, 30, time, token=f"{n:032x}")
        for n in range(count)
    ]


def schema_on_disk(path):
    """As a writer finds it, once any commit that was cut off is rolled back."""
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]
