"""SIGKILL at a random moment of judging, or of a migration."""

import sqlite3
import subprocess
import threading
import time
import uuid
from collections import Counter
from contextlib import closing, suppress

import httpx
from helpers import ROOT
from people import COMMAND, records_of, serving

MOST_ANSWERS = 1000


def kill_terminal(config, delay):
    """The answers that were acknowledged."""
    command = [*COMMAND, "judge", config, "--assessor", "first"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as process:
        process.stdin.write("0\n1\n" * (MOST_ANSWERS // 2))
        process.stdin.flush()
        timer, saved = threading.Timer(delay, process.kill), []
        for line in process.stdout:
            if line.startswith("saved ") and line.endswith("\n"):
                if not saved:
                    timer.start()
                _, topic, doc, grade = line.split()
                saved.append((topic, doc, "first", int(grade)))
    return saved


def kill_server(config, delay, unanswered):
    """`unanswered` holds the answer that the last kill cut off. As a browser would, it resends."""
    saved = []
    with (
        serving(config, "--assessor", "second") as (process, links),
        httpx.Client(base_url=links["second"], trust_env=False) as client,
    ):
        state = client.post("hand", json={}).json()
        threading.Timer(delay, process.kill).start()
        with suppress(httpx.TransportError):
            for number in range(MOST_ANSWERS):
                if not unanswered:
                    pair = {key: state["hand"][0][key] for key in ("topic", "docid")}
                    unanswered.append({**pair, "grade": number % 3, "token": uuid.uuid4().hex})
                state = client.post("answer", json=unanswered[0]).raise_for_status().json()
                said = unanswered.pop()
                saved.append((said["topic"], said["docid"], "second", said["grade"]))
    return saved


def kill_migration(config, delay):
    """The delay runs from the migration's first change, which makes the journal."""
    command = [*COMMAND, "judge", config, "--assessor", "first"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        while process.poll() is None and not (config.parent / "judgments.db-journal").exists():
            time.sleep(0.001)
        time.sleep(delay)
        process.kill()


def lost_and_doubled(config, acknowledged):
    records = records_of(config)
    lost = set(acknowledged) - {record[:4] for record in records}
    return len(lost), sum(n - 1 for n in Counter(record[:2] for record in records).values())


def is_sound(ledger):
    with closing(sqlite3.connect(ledger)) as db:
        return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
