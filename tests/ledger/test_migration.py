"""Ledgers and backups of schema 1, in today's code."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import ROOT, grades
from kills import is_sound, kill_migration
from old_ledgers import FIXTURE, OLD_COLUMNS, many_records, schema_on_disk, write_schema_1
from people import COMMAND, assignments_of, make_campaign, named, records_of

import campaign
from campaign.config.loading import load_config
from campaign.core.records import Record
from campaign.core.workers import SERIAL
from campaign.formats import ledger as ledger_module
from campaign.formats.ledger import Ledger
from campaign.formats.tables import format_csv
from campaign.ledger.live import LiveTrack
from campaign.ledger.status import status_of

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and limits")


def said(doc, who, grade, seconds, day, kind="opinion", origin="terminal", note="", file=None):
    """`file` stands for an imported file's hash and the line in it."""
    time, token = f"2020-01-{day:02}T09:00:00.000+00:00", file and f"{file}:0:{doc}"
    return Record("1", doc, who, grade, seconds, time, kind, origin, note, token)


RECORDS = [
    said("d00", "first", 1, 10, 10),
    said("d00", "first", 2, 5, 11, note='=a "correction",\nin two lines'),
    said("d00", "second", 0, 20, 12, origin="browser"),
    said("d00", "organiser", 1, 30, 13, "ruling", "browser"),
    said("d01", "first", None, 4, 14),
    # In schema 1, an undo took back a correction and the answer before it too.
    said("d02", "second", 1, 5, 15),
    said("d02", "second", 2, 2, 16),
    said("d02", "second", None, 1, 17, "undo"),
    # There the last record stood, even with an older time.
    said("d03", "first", 3, 8, 18),
    said("d03", "first", 0, None, 1, origin="import", file="aa:2"),
    said("d04", "unlisted", 2, None, 2, origin="import", file="aa:3"),
    said("d03", "labeller", 3, None, 19, origin="model", file="bb:1"),
    said("d05", "labeller", 1, None, 19, origin="model", file="bb:2"),
]
ANSWERS = {
    **{("d00", "first"): 2, ("d00", "second"): 0, ("d00", "organiser"): 1},
    **{("d01", "first"): None, ("d03", "first"): 0, ("d04", "unlisted"): 2},
}
SECONDS = {"first": 27, "second": 28, "organiser": 30, "unlisted": 40}

# It runs the migration, and kills itself as the given statement is about to run.
KILLED_AT = """
import os, signal, sqlite3, sys
from pathlib import Path
from campaign.formats.ledger import Ledger

def connect(*arguments, real=sqlite3.connect, **options):
    db = real(*arguments, **options)
    db.execute("PRAGMA cache_size = 5")  # so that changes reach the file before the commit
    db.set_trace_callback(lambda sql: sys.argv[2] in sql and os.kill(os.getpid(), signal.SIGKILL))
    return db

sqlite3.connect = connect
Ledger(Path(sys.argv[1]))
"""


@pytest.fixture
def config(tmp_path):
    judging = {"assessors": named("first", "second"), "cost": {"seconds_per_judgment": 40}}
    return make_campaign(tmp_path, judging=judging)


@pytest.fixture
def ledger(config):
    write_schema_1(path := config.parent / "judgments.db", RECORDS)
    return path


def answers_and_seconds(config):
    track = LiveTrack.read(load_config(config), None, SERIAL)
    answers = {
        (doc, who): answer.record.grade
        for (_, doc), by_name in track.worklog.answers.items()
        for who, answer in by_name.items()
    }
    people = status_of(track).assessors
    return answers, {each.assessor: round(each.hours * 3600) for each in people if each.hours}


def old_backup(columns):
    """As `export` wrote it under schema 1: six columns, or nine with `--full`."""
    rows = []
    for record in RECORDS:
        grade = -1 if record.grade is None else record.grade
        rows.append(record._replace(grade="undo" if record.kind == "undo" else grade)[:columns])
    return format_csv(OLD_COLUMNS[:columns], rows)


def test_reading_leaves_the_old_file_as_it_is(cli, config, ledger, write):
    before = ledger.read_bytes()
    cli("check", config)
    cli("run", config, "--out", "out")
    cli("judgments", "status", config)
    cli("judgments", "export", config, "--full")
    cli("judgments", "export", config, "--sheet")
    cli("judgments", "import", config, write("q", "1 0 d07 1\n"), "--assessor=first", "--dry-run")
    assert answers_and_seconds(config) == (ANSWERS, SECONDS)
    assert ledger.read_bytes() == before


def test_the_migration_keeps_records_answers_and_hours(config, ledger):
    before = records_of(config)
    assignments_of(config).close()
    assert schema_on_disk(ledger) == 2
    assert records_of(config) == before
    assert [record[:10] for record in before] == [record[:10] for record in RECORDS]
    assert answers_and_seconds(config) == (ANSWERS, SECONDS)
    qrels = grades(campaign.run(config).tracks[0])
    assert qrels == {("1", "d00"): 1, ("1", "d03"): 0, ("1", "d04"): 2}


def test_the_first_write_migrates_to_the_tables_of_a_new_ledger(cli, config, tmp_path):
    def tables(path):
        with closing(sqlite3.connect(path)) as db:
            return sorted(db.execute("SELECT name, sql FROM sqlite_master"))

    ledger = shutil.copy(FIXTURE, tmp_path / "judgments.db")
    before = records_of(config)
    cli("judge", config, "--assessor", "first", stdin=b"1\n")
    assert records_of(config)[:-1] == before
    Ledger(tmp_path / "new.db").close()
    assert tables(ledger) == tables(tmp_path / "new.db")


def test_an_old_import_can_be_withdrawn(cli, config, ledger):
    cli("judgments", "withdraw", config, "--import", 1)
    answers, seconds = answers_and_seconds(config)
    assert answers["d03", "first"] == 3
    assert "unlisted" not in seconds


@pytest.mark.parametrize("lines", [(1, 2), (1, 1)], ids=["a table", "JSON, which has no lines"])
def test_one_file_that_was_imported_under_two_names_is_two_imports(config, ledger, lines):
    twice = [
        said(f"d0{at}", who, 1, None, 1, origin="import", file=f"aa:{line}")
        for who in ("frist", "first")
        for at, line in enumerate(lines)
    ]
    write_schema_1(ledger, twice)
    assert [record.batch for record in records_of(config)] == [1, 1, 2, 2]


def test_a_reader_outlasts_a_migration(config, ledger, monkeypatch):
    before, between = records_of(config), ledger_module._between

    def interrupted(*arguments):
        for record in between(*arguments):
            yield record
            Ledger(ledger).close()

    monkeypatch.setattr(ledger_module, "_PAGE", 5)
    monkeypatch.setattr(ledger_module, "_WAIT_SECONDS", 0)
    monkeypatch.setattr(ledger_module, "_between", interrupted)
    assert records_of(config) == before
    assert schema_on_disk(ledger) == 2


def test_a_folder_written_before_the_migration_replays_after_it(cli, config, ledger):
    cli("run", config, "--out", "out")
    assignments_of(config).close()
    assert "The results are identical" in cli("replay", "out").out


def test_a_full_backup_restores_everything(cli, config, write):
    cli("judgments", "import", config, write("backup.csv", old_backup(9)))
    assert [record[:9] for record in records_of(config)] == [record[:9] for record in RECORDS]
    assert answers_and_seconds(config) == (ANSWERS, SECONDS)


def test_a_plain_backup_restores_people_and_warns_of_a_model(cli, config, write):
    outcome = cli("judgments", "import", config, write("backup.csv", old_backup(6)))
    assert "`labeller` count as a person's" in outcome.err
    cli("judgments", "withdraw", config, "--assessor", "labeller")
    answers, seconds = answers_and_seconds(config)
    assert answers == ANSWERS
    assert seconds.items() >= SECONDS.items()


def test_a_backup_adds_nothing_to_its_own_ledger(cli, config, ledger, write):
    outcome = cli("judgments", "import", config, write("backup.csv", old_backup(9)))
    assert "Imported 0 records" in outcome.out


@posix_only
@pytest.mark.parametrize(
    "statement", ["CREATE TABLE records", "'d500'", "DROP TABLE old_records", "COMMIT"]
)
def test_a_kill_in_the_migration_leaves_the_old_ledger_whole(config, ledger, statement):
    write_schema_1(ledger, records := many_records(2000))
    done = subprocess.run([sys.executable, "-c", KILLED_AT, ledger, statement], cwd=ROOT)
    assert done.returncode == -signal.SIGKILL
    assert ledger.with_name("judgments.db-journal").exists()
    assert records_of(config) == records
    assert schema_on_disk(ledger) == 1
    Ledger(ledger).close()
    assert (schema_on_disk(ledger), records_of(config)) == (2, records)
    assert is_sound(ledger)


def test_a_terminal_that_is_killed_as_it_migrates_loses_nothing(config, ledger):
    write_schema_1(ledger, records := many_records(20_000))
    kill_migration(config, 0.05)
    assert records_of(config) == records
    assert is_sound(ledger)


@posix_only
@pytest.mark.parametrize("room", [0.01, 1, 1.5], ids=["no journal", "no growth", "half the copy"])
def test_a_full_disk_in_the_migration_leaves_the_old_ledger_whole(cli, config, ledger, room):
    import resource

    write_schema_1(ledger, records := many_records(2000))
    most = int(room * ledger.stat().st_size)
    done = subprocess.run(
        [*COMMAND, "judge", config, "--assessor", "second"],
        input="1\n",
        capture_output=True,
        text=True,
        cwd=ROOT,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
    )
    assert done.returncode == 1
    assert "If the disk is full" in done.stderr
    assert "Traceback" not in done.stderr
    assert (records_of(config), schema_on_disk(ledger)) == (records, 1)
    cli("judge", config, "--assessor", "second", stdin=b"1\n")
    assert records_of(config)[:-1] == records
    assert is_sound(ledger)
