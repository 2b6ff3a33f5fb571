"""Views that are scored side by side do not sway each other."""

from dataclasses import replace

import numpy as np
import pytest

import campaign
from campaign.scoring.names import parse_measures
from campaign.scoring.scorer import Conventions, Scorer


@pytest.mark.filterwarnings("ignore:.*negative grades")
def test_a_view_is_counted_by_its_own_strata():
    grades = {"a": 1, "b": -1, "c": 0, "d": 1, "e": -1, "f": 1}
    qrels = campaign.load_qrels({"1": grades})
    runs = campaign.load_runs({"1": {doc: -rank for rank, doc in enumerate(grades)}})
    strata = [0, 0, 0, 1, 1, 1], [0, 1, 1, 1, 0, 0]
    views = [replace(qrels, stratum=np.array(each, np.int32)) for each in strata]
    scorer, measures = Scorer.of(runs, qrels.pairs, Conventions()), parse_measures(["xinfAP"])
    alone = [scorer.by_topic([view], measures).item() for view in views]
    assert alone[0] != alone[1]
    assert scorer.by_topic(views, measures).ravel().tolist() == alone
