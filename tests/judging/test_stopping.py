"""Stopping rules give the same answer a pair at a time and from a topic's whole list."""

from itertools import product

import numpy as np
import pytest

from campaign.judging.limits import StoppingRules
from campaign.judging.stopping import Stopping


@pytest.mark.parametrize(
    ("rules", "met"),
    [
        ({"relevant": 2}, lambda grades: grades.count(1) >= 2),
        ({"nonrelevant_in_a_row": 2}, lambda grades: len(grades) > 1 and 1 not in grades[-2:]),
        ({"density_below": 0.4, "at_least": 3}, lambda g: len(g) > 2 and g.count(1) < 0.4 * len(g)),
    ],
)
def test_adding_and_recounting_both_follow_the_rule(rules, met):
    topics = np.array(list(product([-1, 0, 1], repeat=4)))
    added, recounted = (Stopping(StoppingRules(**rules), 1, len(topics)) for _ in range(2))
    for count in range(1, 5):
        added.add(np.arange(len(topics)), topics[:, count - 1 : count])
        so_far = topics[:, :count].tolist()
        for topic, grades in enumerate(so_far):
            recounted.recount(topic, grades)
        assert added.stopped().tolist() == recounted.stopped().tolist() == list(map(met, so_far))
    recounted.recount(0, [])
    assert not recounted.stopped()[0]
