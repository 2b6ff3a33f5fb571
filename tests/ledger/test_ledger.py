import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from helpers import ROOT, near, table
from kills import is_sound, kill_server, kill_terminal, lost_and_doubled
from people import COMMAND, assignments_of, make_campaign, records_of, work

import campaign
from campaign.config.loading import load_config
from campaign.core.records import Record
from campaign.core.workers import SERIAL
from campaign.formats import pieces
from campaign.formats.ledger import Ledger, read_ledger
from campaign.track.inputs import load_track
from campaign.track.spec import TrackSpec

JUDGE = ("--assessor", "first")


def test_a_ledger_of_schema_1_is_still_read(cli, tmp_path):
    config = make_campaign(tmp_path)
    shutil.copy(ROOT / "tests" / "fixtures" / "schema-1.db", tmp_path / "judgments.db")
    rows = cli("judgments", "export", config, "--current").rows
    assert [(r["docid"], r["assessor"], r["grade"], r["seconds"]) for r in rows] == [
        ("d00", "first", "2", "15.0"),
        ("d00", "second", "0", "20.0"),
        ("d00", "organiser", "1", "30.0"),
        ("d01", "first", "-1", "4.0"),
        ("d03", "labeller", "0", ""),
    ]
    track = campaign.run(config).tracks[0]
    assert track.qrels.grade[:4].tolist() == [1, -1, -1, -1]
    assert track.model.filled.grade[:4].tolist() == [1, -1, -1, 0]
    assert track.effort.cost.hours * 3600 == near(75)
    assert track.progress.model_labelled == 1
    cli("judge", config, *JUDGE, stdin=b"1\n")
    assert len(records_of(config)) == 9


def test_reading_makes_and_changes_nothing(cli, tmp_path):
    config = make_campaign(tmp_path / "c")

    def read_all():
        before = {path: path.read_bytes() for path in config.parent.glob("*.*")}
        for command in (["check"], ["judgments", "status"], ["judgments", "export"]):
            cli(*command, config)
        assert {path: path.read_bytes() for path in config.parent.glob("*.*")} == before

    read_all()
    labels = load_track(TrackSpec(load_config(config), 0), SERIAL).labels
    assert (labels.topics, len(labels.pairs)) == (("1", "2", "3"), 0)
    assert "0 of 36 pooled pairs" in cli("run", config, code=1).err
    cli("judge", config, *JUDGE, stdin=b"1\n")
    read_all()


@pytest.mark.parametrize("kind", ["text", "database", "newer"])
def test_another_file_is_refused_untouched(cli, tmp_path, kind):
    config, path = make_campaign(tmp_path), tmp_path / "judgments.db"
    if kind == "text":
        path.write_text("1 0 d01 1\n")
    else:
        if kind == "newer":
            Ledger(path).close()
        with closing(sqlite3.connect(path)) as db:
            db.executescript("CREATE TABLE other (x); PRAGMA user_version = 3")
    before = path.read_bytes()
    for command in (["run", config], ["judge", config, *JUDGE]):
        assert ("schema 3" if kind == "newer" else "not a ledger") in cli(*command, code=1).err
    assert path.read_bytes() == before


def test_records_cannot_be_changed_or_doubled(tmp_path):
    record = Record("1", "d", "first", 1, 2.0, "2030", token="once")
    with closing(Ledger(tmp_path / "l")) as ledger, ledger.turn():
        assert ledger.add([record, record]) == 1
    with closing(sqlite3.connect(tmp_path / "l")) as db:
        for change in ("DELETE FROM records", "UPDATE records SET grade = 0"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                db.execute(change)


def test_a_commit_that_was_cut_off_is_read_past_without_a_change(tmp_path):
    path, record = tmp_path / "l", Record("1", "d", "first", 1, 2.0, "2030")
    with closing(Ledger(path)) as ledger:
        with ledger.turn():
            ledger.add([record])
        with ledger.turn():
            ledger.add([record] * 100_000)  # more than the cache, so it reaches the file
            for suffix in ("", "-journal"):
                shutil.copy(f"{path}{suffix}", tmp_path / f"torn{suffix}")
    before = (tmp_path / "torn").read_bytes()
    assert read_ledger(tmp_path / "torn")[0] == [record]
    assert (tmp_path / "torn").read_bytes() == before


def test_the_terminal_takes_grades_undo_skip_and_notes(cli, tmp_path):
    config = make_campaign(tmp_path)
    said = cli("judge", config, *JUDGE, stdin=b"2\nu\n1\ns\nnote =odd\n?\r\n\n0\n")
    assert "The tide rises in d00." in said.out
    assert "system" not in said.out
    rows = cli("judgments", "export", config, "--full").rows
    assert [(row["docid"], row["grade"], row["note"]) for row in rows] == [
        ("d00", "2", ""),
        ("d00", "undo", ""),
        ("d00", "1", ""),
        ("d02", "-1", "'=odd"),
        ("d03", "0", ""),
    ]
    assert (
        "standard input:2"
        in cli("judge", config, "--assessor", "FIRST", stdin=b"1\n7\n1\n", code=1).err
    )
    assert [record[1:4] for record in records_of(config)[5:]] == [("d01", "first", 1)]


def test_a_half_judged_ledger_says_how_far_it_is(cli, tmp_path):
    config = make_campaign(tmp_path, judging={"cost": {"hourly_rate": 36}})
    assignments = assignments_of(config)
    for number in range(18):
        assignments.answer(
            "first", key := assignments.hand("first")[0], number % 2 if number else None, 50
        )
    assignments.answer("first", key, 2, 100)
    assert "50% done" in cli("run", config, "--out", "out").out
    judging = json.loads((tmp_path / "out/results.json").read_text())["tracks"][0]["judging"]
    assert (judging["judgments"], judging["unjudged"], judging["cost"]) == (18, 1, near(10))
    assert (tmp_path / "out/main/qrels.txt").read_text().count(" -1\n") == 19
    assert len(table(tmp_path / "out/main/judgments.csv", assessor="first")) == 18
    assert "18 of 36" in cli("judgments", "status", config).out


def test_the_example_can_be_judged(cli, tmp_path):
    config = shutil.copytree(ROOT / "examples" / "corpus", tmp_path / "c") / "people.yaml"
    (config.parent / "judgments.db").unlink(missing_ok=True)
    for name in ("first", "second"):
        assert "sourdough" in cli("judge", config, "--assessor", name, stdin=b"1\n0\n" * 30).out
    assert "the ledger covers 33 of 33" in cli("run", config).out


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_a_real_terminal_takes_one_key_a_grade(tmp_path):
    import pty

    config, (keyboard, terminal) = make_campaign(tmp_path), pty.openpty()
    command = [*COMMAND, "judge", config, *JUDGE]
    steps = [("by you", "2"), ("by you", "h"), ("Enter: ", "1\n"), ("by you", "0"), ("by you", "q")]
    with subprocess.Popen(command, cwd=ROOT, stdin=terminal, stdout=subprocess.PIPE) as process:
        try:
            for prompt, keys in steps:
                shown = b""
                while prompt.encode() not in b" ".join(shown.split(b"\n")).replace(b"  ", b" "):
                    shown += (more := process.stdout.read1())
                    assert more
                deadline = time.monotonic() + 10
                while len(keys) == 1 and time.monotonic() < deadline and _reads_lines(terminal):
                    time.sleep(0.01)
                time.sleep(0.35)  # a key counts once the document has been seen
                os.write(keyboard, keys.encode())
            assert process.wait(20) == 0
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    assert [record[1:4] for record in records_of(config)] == [("d00", "first", g) for g in (2, 0)]


def _reads_lines(terminal):
    """A key that is typed before the program waits for one is discarded."""
    import termios

    return termios.tcgetattr(terminal)[3] & termios.ICANON


def test_every_study_runs_on_a_ledger(cli, tmp_path):
    studies = ["depth", "reduction", "leave_out", "strategies", "bias", "groups", "unpooled"]
    config = make_campaign(tmp_path, studies=studies, pool={"depth": 5})
    cli("judge", config, *JUDGE, stdin=b"1\n0\n" * 7)
    cli("run", config)


def test_a_deeper_pool_and_a_late_run_queue_only_what_is_new(tmp_path):
    counts = []
    for runs, depth in ((2, 2), (2, 4), (3, 4), (3, 1)):
        config = make_campaign(tmp_path, runs=runs, pool={"depth": depth})
        work(assignments_of(config), "first")
        counts.append(len(records_of(config)))
    assert counts[0] < counts[1] < counts[2] == counts[3]
    assert campaign.run(config).tracks[0].effort.judged == counts[3]


def test_a_missing_document_is_reported_before_judging(cli, tmp_path):
    config = make_campaign(tmp_path)
    (tmp_path / "docs.tsv").write_text("d00\ttext\n")
    assert "lacks 11 of 12 pooled documents: d01" in cli("judge", config, *JUDGE, code=1).err
    assert "lacks 11" in cli("check", config, code=1).out
    assert not (tmp_path / "judgments.db").exists()
    cli("judge", config, *JUDGE, "--allow-missing", stdin=b"1\n?\n")


@pytest.mark.parametrize(
    "layout",
    [
        '{{"id": "{0}", "text": "of {0}"}}\n',
        "{0}\tof {0}\n",
        "<DOC><DOCNO>{0}</DOCNO>\nof {0}</DOC>\n",
    ],
)
def test_a_large_corpus_file_is_read_in_pieces(tmp_path, monkeypatch, layout):
    config = make_campaign(tmp_path, topics=1, runs=1, pool={"depth": 5})
    (tmp_path / "docs.tsv").write_text("".join(layout.format(f"d{n:02}") for n in range(40)))
    monkeypatch.setattr(pieces, "PIECE_BYTES", 50)
    assert len(list(pieces.read_pieces(tmp_path / "docs.tsv"))) > 5
    track = assignments_of(config).track
    assert track.texts(SERIAL) == {d: f"of {d}" for _, d in track.dispatcher.keys}


def test_kills_lose_and_double_nothing(tmp_path):
    config, draw = make_campaign(tmp_path, topics=20, docs=100), random.Random(1)
    acknowledged, unanswered = [], []
    for _ in range(2):
        acknowledged += kill_terminal(config, draw.uniform(0, 0.1))
        acknowledged += kill_server(config, draw.uniform(0, 0.1), unanswered)
    assert acknowledged
    assert lost_and_doubled(config, acknowledged) == (0, 0)
    assert is_sound(tmp_path / "judgments.db")


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a limit on the size of files")
def test_a_full_disk_gives_a_clear_error_and_a_sound_ledger(cli, tmp_path):
    import resource

    config = make_campaign(tmp_path, topics=10, docs=100)
    done = subprocess.run(
        [*COMMAND, "judge", config, *JUDGE],
        input="1\n" * 1000,
        capture_output=True,
        text=True,
        cwd=ROOT,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert done.returncode == 1
    assert "If the disk is full" in done.stderr
    assert "Traceback" not in done.stderr
    assert 0 < done.stdout.count("\nsaved ") == len(records_of(config))
    assert is_sound(tmp_path / "judgments.db")
    cli("judge", config, *JUDGE, stdin=b"1\n")
