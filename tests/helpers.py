import csv
from pathlib import Path

import pytest

from campaign.formats.source import Source

ROOT = Path(__file__).parent.parent


def graded(text, topic="1"):
    """Qrels from `a=1 b=0`."""
    pairs = (item.rsplit("=", 1) for item in text.split())
    return "".join(f"{topic} 0 {doc} {grade}\n" for doc, grade in pairs)


def ranked(text, topic="1", tag="run"):
    """A run from `a b c`."""
    docs = enumerate(text.split(), 1)
    return "".join(f"{topic} Q0 {doc} {rank} {-rank} {tag}\n" for rank, doc in docs)


def source(text):
    return Source("file", text.encode())


def near(expected, places=4):
    return pytest.approx(expected, abs=0.5 * 10**-places + 1e-12)


def table(path, **where):
    with Path(path).open(encoding="utf-8") as file:
        rows = csv.DictReader(file)
        return [row for row in rows if all(row[key] == value for key, value in where.items())]


def column(rows, name):
    return [float(row[name]) for row in rows]


def random_campaign(random, runs=3, topics=4, docs=40, grades=(-1, 0, 0, 0, 1, 1, 2, 3)):
    """Nested dicts with ties, unjudged documents of both kinds, and short rankings."""
    ids = [f"{random.choice(['d', 'D', '', 'é', 'long-document-id-'])}{n}" for n in range(docs)]

    def some():
        return random.sample(ids, random.randint(1, docs))

    qrels = {str(t): {doc: random.choice(grades) for doc in some()} for t in range(1, topics + 1)}
    field = {
        f"r{at}": {topic: {doc: random.randint(-8, 8) / 4 for doc in some()} for topic in qrels}
        for at in range(runs)
    }
    return qrels, field


def qrels_text(qrels):
    return "".join(f"{t} 0 {doc} {g}\n" for t, docs in qrels.items() for doc, g in docs.items())


def run_text(run, tag):
    return "".join(f"{t} Q0 {d} 0 {s} {tag}\n" for t, docs in run.items() for d, s in docs.items())


def in_order(scores):
    return sorted(scores, key=lambda doc: (scores[doc], doc.encode()), reverse=True)


SMALL = {"synthetic": {"topics": 12, "groups": 4, "runs": 8, "length": 100, "relevant": 30}}


def grades(track):
    return {
        pair: g
        for pair, g in zip(track.qrels.pairs, track.qrels.grade.tolist(), strict=True)
        if g >= 0
    }
