"""A notebook's ordinary mistakes get an `InputError`, and never a silent wrong result."""

import numpy as np
import pytest
from helpers import SMALL
from people import make_campaign, records_of

import campaign

pytestmark = pytest.mark.filterwarnings("ignore::campaign.InputNotice")

QRELS = {"1": {"a": 1, "b": 0}}
RUNS = {"x": {"1": {"a": 2, "b": 1}}, "y": {"1": {"b": 2, "a": 1}}, "z": {"1": {"a": 9, "b": 3}}}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: campaign.judge(RUNS, QRELS, depth=2, pool={"depth": 1}), "given twice"),
        (lambda: campaign.judge(RUNS, QRELS, dept=2), "Did you mean `depth`"),
        (lambda: campaign.evaluate(QRELS, RUNS, progress=True), "`progress` cannot be"),
        (lambda: campaign.study(RUNS, truth=QRELS).save(None), "`folder` cannot be"),
        (lambda: campaign.study(RUNS, truth=QRELS, studies=[campaign.Study]), "only their names"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(campaign.InputError, match=message):
        call()


def test_no_topics_does_not_mean_every_topic(tmp_path):
    config = make_campaign(tmp_path)
    ledger = campaign.Ledger(config)
    ledger.answer("assessor", *ledger.hand("assessor")[0], 1)
    with pytest.raises(campaign.InputError, match="`topics` is empty"):
        ledger.withdraw("assessor", topics=[])
    with pytest.raises(campaign.InputError, match="`topics` is empty"):
        ledger.sheet(topics=[])
    assert len(records_of(config)) == 1


def test_an_answer_without_a_time_costs_the_tariffs(tmp_path):
    config = make_campaign(tmp_path, judging={"cost": {"seconds_per_judgment": 36}})
    ledger = campaign.Ledger(config)
    for pair in ledger.hand("assessor", 3):
        ledger.answer("assessor", *pair, 1)
    assert [record.seconds for record in records_of(config)] == [None] * 3
    assert campaign.run(config).track().effort.cost.hours == pytest.approx(0.03)


@pytest.mark.parametrize("form", [dict, campaign.load_runs])
def test_identical_runs_are_found_in_memory_too(form):
    found = [each.cause for each in campaign.check(form(RUNS)).problems]
    assert found == ["2 runs have identical rankings: x, z"]


def test_a_selection_can_be_pooled_and_a_type_has_no_case():
    table = {"run": list("xyz"), "type": ["manual", "automatic", "automatic"]}
    runs = campaign.load_runs(RUNS, table=table)
    marked = runs.with_pooled(runs.select(type="Manual"))
    assert list(marked.select(pooled=True).names) == ["x"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's, on the mean of no values
def test_a_measure_with_no_value_still_gets_a_report(tmp_path):
    def nothing(hits):
        return hits.count * np.nan

    result = campaign.study(**SMALL, depth=5, measures=[nothing, "map"], studies=["depth"])
    result.save(tmp_path)
    assert "nothing" in (tmp_path / "report.html").read_text("utf-8")
