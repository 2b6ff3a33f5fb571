import csv
import io
import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from browsers import chromium, firefox, open_page  # noqa: F401  (fixtures for every test)

import campaign
from campaign.cli import main

ROOT = Path(__file__).parent.parent

# ranx would take many seconds to compile. Numba reads this when it is first imported.
os.environ.setdefault("NUMBA_DISABLE_JIT", "1")


def pytest_itemcollected(item):
    if {"chromium", "firefox", "calc", "cluster"} & set(item.fixturenames):
        item.add_marker("integration")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("CAMPAIGN_DATA"):
        pytest.skip("CAMPAIGN_DATA does not name the folder of real campaigns")
    return Path(os.environ["CAMPAIGN_DATA"]).resolve()


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in a scratch folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, code=0, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["campaign", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main()
        outcome = Outcome(stop.value.code or 0, *capsys.readouterr())
        assert outcome.code == code, outcome.err
        return outcome

    return call


@pytest.fixture
def write(tmp_path):
    def to_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return to_file


@pytest.fixture
def score(cli, write):
    """The overall scores of one run, in the order of the measures, from the text of two files."""

    def of(qrels, run, *measures, options=()):
        named = [word for measure in measures for word in ("-m", measure)]
        files = write("qrels", qrels), write("run", run)
        outcome = cli("eval", *files, *named, *options, "--format", "csv")
        values = [float(row["value"]) for row in outcome.rows]
        return values[0] if len(values) == 1 else values

    return of


@pytest.fixture
def tiny(tmp_path):
    """A copy of the tiny example."""
    return shutil.copytree(ROOT / "examples" / "tiny", tmp_path / "tiny")


@pytest.fixture
def run_track(write, tmp_path):
    """Runs a one-track campaign into `out`, from the track's settings."""

    def run(seed=0, **settings):
        config = write("c.yaml", json.dumps({"seed": seed, "tracks": [settings]}))
        result = campaign.run(config)
        result.save(tmp_path / "out")
        return result.tracks[0]

    return run
