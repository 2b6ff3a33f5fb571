import random

import numpy as np
import pytest
from scipy.stats import kstest

from campaign.core.pairs import Pairs
from campaign.core.randomness import uniform
from campaign.core.runs import ranking_order
from campaign.core.strings import Strings
from campaign.core.topics import match_topics


def random_ids(draw, count):
    return ["".join(draw.choices("ab9é", k=draw.randint(1, 20))) for _ in range(count)]


def test_a_key_depends_on_the_text_alone():
    ids = random_ids(random.Random(0), 500)
    keys = Strings.of(ids).keys().tolist()
    assert keys == [Strings.of([text]).keys()[0] for text in ids]
    assert len(set(keys)) == len(set(ids))


@pytest.mark.parametrize("collide", [False, True])
def test_pairs_are_found_even_if_hashes_collide(monkeypatch, collide):
    if collide:
        monkeypatch.setattr(Strings, "keys", lambda self: np.full(len(self), 2**64 - 1, np.uint64))
    draw = random.Random(1)
    rows = [(draw.randrange(3), doc[:3]) for doc in random_ids(draw, 300)]
    topic, docs = np.array([t for t, _ in rows]), Strings.of(doc for _, doc in rows)
    pairs, _ = Pairs.intern(("a", "b", "c"), topic[:100], docs.take(np.arange(100)))
    table = sorted(set(rows[:100]))
    expected = [table.index(row) if row in table else -1 for row in rows]
    assert pairs.find(topic, docs, docs.keys()).tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_ranking_order(seed):
    draw = random.Random(seed)
    rows = [(draw.randrange(4), draw.randrange(5), doc) for doc in set(random_ids(draw, 200))]
    topic, scores, docs = zip(*rows, strict=True)
    order = ranking_order(np.array(topic), np.array(scores, float), Strings.of(docs))
    expected = sorted(rows, key=lambda row: (-row[0], row[1], row[2].encode()), reverse=True)
    assert [rows[at] for at in order] == expected


def test_keyed_draws_are_uniform_and_independent():
    keys = Strings.numbered("DOC-", np.arange(20_000)).keys()
    first, second = uniform(keys, 1, "a"), uniform(keys, 2, "a")
    assert kstest(first, "uniform").pvalue > 0.01
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.03
    assert abs(np.corrcoef(first[1:], first[:-1])[0, 1]) < 0.03


@pytest.mark.parametrize(
    ("ids", "reference", "expected"),
    [
        (["051", "MB052", "53"], ["53", "52", "51"], [2, 1, 0]),
        (["51"], ["051", "MB051"], [-1]),
        (["51", "051"], ["51"], [0, -1]),
        (["A1"], ["B1"], [-1]),
        (["31_1"], ["031_1"], [-1]),
    ],
)
def test_topic_ids_match_only_when_that_is_unambiguous(ids, reference, expected):
    assert match_topics(ids, reference) == expected
