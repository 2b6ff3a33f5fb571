from types import SimpleNamespace

import numpy as np
import pytest
from helpers import graded, source

from campaign.core.interval import Interval
from campaign.formats.qrels import parse_qrels
from campaign.judging.assessed import Assessed
from campaign.studies.depth import DepthStudy
from campaign.studies.levels.results import LevelSummary
from campaign.studies.levels.verdicts import safe_level, usable
from campaign.studies.reduction import ReductionStudy


def reduced(qrels, **settings):
    free = Assessed(qrels, np.zeros((4, len(qrels.pairs))), qrels.judged)
    return ReductionStudy(**settings).make_levels(SimpleNamespace(final=free, threshold=1, seed=0))


def test_reduction_keeps_nested_rounded_shares():
    text = graded(" ".join(f"d{n}={int(n < 25)}" for n in range(145))) + graded("a=1 b=0 c=-1", "2")
    qrels, _ = parse_qrels(source(text))
    levels = reduced(qrels, levels=[1, 50, 10], trials=2)
    views = {(level.label, level.trial): level.view().qrels for level in levels}
    for label, relevant, nonrelevant in [("50", 13, 60), ("10", 3, 12), ("1", 1, 10)]:
        view = views[label, 1]
        assert view.pairs.per_topic(view.grade == 1).tolist() == [relevant, 1]
        assert view.pairs.per_topic(view.grade == 0).tolist() == [nonrelevant, 1]
        assert view.pooled.all()
    assert (views["1", 2].judged <= views["10", 2].judged).all()
    assert (views["10", 2].judged <= views["50", 2].judged).all()
    assert (views["50", 1].judged != views["50", 2].judged).any()


def test_reduction_treats_all_documents_alike():
    qrels, _ = parse_qrels(source(graded(" ".join(f"d{n}=1" for n in range(10)))))
    kept = [level.view().qrels.judged for level in reduced(qrels, levels=30, trials=600)]
    assert np.mean(kept, axis=0) == pytest.approx(0.3, abs=0.06)


def safe_depth(taus, covered=99):
    levels = [
        LevelSummary(
            "depth", "depth", str(depth), "map", 1, depth <= covered, False, depth * 10, 0, 0, None,
            0, tau, Interval(tau, tau - 0.03, tau), tau, 0, 0, 0, 0,
        )
        for depth, tau in enumerate(taus, 1)
    ]  # fmt: skip
    safe = safe_level("depth", "map", usable(levels), DepthStudy.scale)
    return safe.verdict, safe.level and safe.level.level, safe.surely_from


def test_the_safe_depth_is_where_tau_stays_high():
    assert safe_depth([0.95, 0.85, 0.91, 0.96, 1]) == ("established", "3", "4")
    assert safe_depth([0.5, 0.89, 1]) == ("not established", "3", None)
    assert safe_depth([0.5, 0.92, 0.88]) == ("not reached", "3", None)


def test_levels_that_the_labels_do_not_cover_support_no_finding():
    assert safe_depth([0.5, 0.95, 0.99, 1], covered=2) == ("not established", "2", None)
    assert safe_depth([0.95, 1], covered=0) == ("no evidence", None, None)


def test_rounding_is_no_evidence():
    assert Interval(-0.01, -0.02, -3e-17).sure_sign == 0
    assert Interval(-0.01, -0.02, -1e-4).sure_sign == -1


def test_an_interval_holds_its_value():
    estimate = Interval.of_resampled(0.97, np.linspace(0.8, 0.9, 1001), bound=1)
    assert (estimate.low, estimate.high) == (pytest.approx(0.9225), 1)
