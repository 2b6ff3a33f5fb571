"""Small campaigns for people to judge, and the processes that they judge through."""

import json
import random
import re
import subprocess
import sys
from contextlib import contextmanager

from helpers import ROOT, ranked

from campaign.config.loading import load_config
from campaign.core.workers import SERIAL
from campaign.formats.ledger import read_ledger
from campaign.ledger.assignments import Assignments
from campaign.ledger.live import LiveTrack

COMMAND = [sys.executable, "-m", "campaign"]


def invented_grade(topic, doc):
    return random.Random(f"{topic} {doc}").choice([0, 0, 1, 2])


def make_campaign(folder, topics=3, docs=12, runs=3, pool=None, judging=None, **track):
    """Each run ranks all of each topic's documents. The config's path."""
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    ids, names = [str(n + 1) for n in range(topics)], [f"d{n:02}" for n in range(docs)]
    for run in range(runs):
        orders = ((t, random.Random(f"{run} {t}").sample(names, docs)) for t in ids)
        text = "".join(ranked(" ".join(order), t, f"system{run}") for t, order in orders)
        (folder / "runs" / f"system{run}").write_text(text)
    described = (f"<top>\n<num> {t}\n<title> rising tides\n<desc> Why?\n</top>\n" for t in ids)
    (folder / "topics.txt").write_text("".join(described))
    (folder / "docs.tsv").write_text("".join(f"{d}\tThe tide rises in {d}.\n" for d in names))
    truth = (f"{t} 0 {d} {invented_grade(t, d)}\n" for t in ids for d in names)
    (folder / "truth.txt").write_text("".join(truth))
    settings = {
        "topics": "topics.txt",
        "corpus": "docs.tsv",
        "runs": "runs",
        "pool": pool or {},
        "judging": {"ledger": "judgments.db", **(judging or {})},
        "measures": ["map"],
        "studies": {},
        **track,
    }
    (folder / "c.yaml").write_text(json.dumps({"tracks": [settings]}))
    return folder / "c.yaml"


def named(*names):
    return [{"name": name} for name in names]


def assignments_of(config, **options):
    return Assignments(LiveTrack.read(load_config(config), None, SERIAL), "terminal", **options)


def work(assignments, *names, seconds=30):
    """They take turns until nobody is handed anything."""
    while hands := [(name, key) for name in names for key in assignments.hand(name)]:
        for name, key in hands:
            assignments.answer(name, key, invented_grade(key[0] + 1, key[1]), seconds)


def records_of(config):
    return read_ledger(config.parent / "judgments.db")[0]


@contextmanager
def serving(config, *options):
    """The process, on a free port of loopback, and each person's link."""
    command = [*COMMAND, "serve", config, "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as process:
        try:
            links, said = {}, []
            while not (line := process.stdout.readline()).startswith("Send each"):
                said.append(line)
                assert line, "".join(said)
                links |= dict(re.findall(r"^(\S+) +(http\S+)$", line))
            yield process, links
        finally:
            process.kill()
