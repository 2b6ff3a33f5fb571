"""What only a program can do: configs and tables in memory, choosing runs, and charts as data."""

import pickle
import shutil

import pandas as pd
import pytest
import scipy.stats
from helpers import ROOT, SMALL

import campaign

pytestmark = pytest.mark.filterwarnings("ignore::campaign.InputNotice")

QRELS = {"1": {"a": 1, "b": 0, "c": 1}}
RUNS = {"x": {"1": {"a": 2, "b": 1}}, "y": {"1": {"b": 2, "c": 1}}, "z": {"1": {"c": 1}}}
TABLE = pd.DataFrame(
    {
        "run": list("xyz"),
        "group": ["g", "g", None],
        "pooled": [True, False, True],
        "priority": [1, 2, None],
    }
)


def test_a_dict_is_a_config_with_paths_from_the_working_folder(tiny, monkeypatch):
    monkeypatch.chdir(tiny)
    track = {"runs": {"table": "runs.tsv"}, "judging": {"recorded": tiny / "qrels.txt"}}
    config = {"tracks": [track]}
    result = campaign.run(config)
    assert result.track().scores["map"] == campaign.evaluate("qrels.txt", "runs", "map")["map"]
    assert campaign.check(config).ok
    result.save("out")
    assert campaign.replay("out").identical
    campaign.study("runs", recorded="qrels.txt").save("held")
    with pytest.raises(campaign.InputError, match="in memory"):
        campaign.replay("held")
    with pytest.raises(campaign.InputError, match="Did you mean `depth`"):
        campaign.run({"tracks": [{**track, "pool": {"dept": 3}}]})


def test_a_frame_is_a_run_table(tiny, monkeypatch):
    monkeypatch.chdir(tiny)
    frame = pd.read_csv("runs.tsv", sep="\t")
    expected = campaign.load_runs(table="runs.tsv").run_metadata
    assert campaign.load_runs(table=frame).run_metadata == expected
    assert campaign.load_runs(RUNS, table=TABLE).run_metadata == (
        campaign.RunMetadata("x", "g", None, True, 1),
        campaign.RunMetadata("y", "g", None, False, 2),
        campaign.RunMetadata("z", None, None, True, None),
    )
    with pytest.raises(campaign.InputError, match="`pooled` is `maybe`"):
        campaign.load_runs(RUNS, table=TABLE.assign(pooled="maybe"))


def test_runs_are_selected_and_marked_as_pooled():
    runs = campaign.load_runs(RUNS, table=TABLE)
    assert runs.select(["z", "x"]).names == runs.select(pooled=True).names == ("x", "z")
    assert runs.select(group="g", pooled=False).names == ("y",)
    assert campaign.pool(runs.with_pooled("y"), 1).to_text() == "1 b\n"
    assert campaign.pool(campaign.load_runs(RUNS, pooled=["x", "z"]), 1).to_text() == "1 a\n1 c\n"
    with pytest.raises(campaign.InputError, match="no run has the group `h`"):
        runs.select(group="h")
    with pytest.raises(campaign.InputError, match="no run meets"):
        runs.select("z", group="g")


def test_a_pool_leaves_out_what_is_judged():
    pool = campaign.pool(RUNS, 2, exclude={"1": {"a": 1, "b": -1}})
    assert pool.to_dict() == {"query_id": ["1", "1"], "doc_id": ["b", "c"], "best_rank": [1, 1]}


def test_check_lists_the_faults_of_runs_in_memory():
    frame = pd.DataFrame({"qid": "1", "docno": ["a", "a"], "score": [2, 1]})
    checked = campaign.check({"twice": frame, **RUNS}, topics={"1": "one", "2": "two"})
    found = {(problem.kind, problem.file) for problem in checked.problems}
    assert {("duplicate", "twice"), ("missing-topics", "z")} <= found
    assert (checked.files, checked.ok) == (4, False)
    assert campaign.check(campaign.load_runs(RUNS)).ok
    assert not campaign.check(campaign.load_runs(RUNS), max_documents=1).ok


def test_agreement_takes_qrels_in_any_form():
    other = {"1": {"a": 1, "b": 1, "c": 1}}
    named = campaign.agreement({"p": QRELS, "q": campaign.load_qrels(other).to_pandas()}).to_dict()
    assert (named["first"], named["overlap"]) == (["p", "all"], [2 / 3, 2 / 3])
    assert campaign.agreement(QRELS, other).to_dict()["overlap"] == named["overlap"]
    with pytest.raises(campaign.InputError, match="two or more"):
        campaign.agreement(QRELS)


def test_rank_correlation_matches_runs_by_name():
    first, second = {"a": 4, "b": 3, "c": 2, "d": 1}, {"d": 2, "c": 2, "b": 5, "a": 1}
    found = campaign.rank_correlation(first, pd.Series(second))
    assert found.tau == pytest.approx(scipy.stats.kendalltau([4, 3, 2, 1], [1, 5, 2, 2]).statistic)
    assert (found.runs, found.max_drop) == (4, 3)
    scores = campaign.evaluate(QRELS, RUNS, ["map", "P@1"])
    assert campaign.rank_correlation(scores, scores["map"], "map").tau == 1
    with pytest.raises(campaign.InputError, match="several measures"):
        campaign.rank_correlation(scores, scores)
    with pytest.raises(campaign.InputError, match="only one side has d"):
        campaign.rank_correlation(first, {"a": 1, "b": 2, "c": 3})


def test_scores_can_be_pickled():
    scores = campaign.evaluate(QRELS, RUNS)
    assert pickle.loads(pickle.dumps(scores)).to_trec() == scores.to_trec()


def test_charts_are_those_that_are_exported(tmp_path):
    result = campaign.study(**SMALL, depth=5, studies=["depth"])
    result.save(tmp_path / "out", exports="svg")
    assert set(result.charts()) == {path.stem for path in tmp_path.rglob("*.svg")} != set()


def test_a_warning_names_the_callers_line():
    with pytest.warns(campaign.InputNotice, match="missing topic") as caught:
        campaign.evaluate(QRELS | {"2": {"a": 1, "b": 0}}, RUNS)
    assert {each.filename for each in caught} == {__file__}


def test_a_ledger_takes_dicts_and_sees_anothers_answers(tmp_path):
    config = shutil.copytree(ROOT / "examples" / "corpus", tmp_path / "corpus") / "people.yaml"
    ledger, other = campaign.Ledger(config), campaign.Ledger(config)
    assert sum(ledger.status().to_dict()["judgments"]) == 0
    assert not config.with_name("judgments.db").exists()
    (topic, docid), (next_topic, next_docid) = other.hand("first", 2)
    other.answer("first", topic, docid, 1, seconds=36)
    grades = {next_topic: {next_docid: 0}}
    assert len(ledger.import_judgments(grades, "first").added) == 1
    assert ledger.import_judgments(campaign.load_qrels(grades), "first").known == 1
    assert (
        ledger.status().topics == other.status().topics == campaign.Ledger(config).status().topics
    )
    assert sum(ledger.status().to_dict()["judgments"]) == 2
    with pytest.raises(campaign.InputError, match="`grade` cannot be `9`"):
        ledger.answer("first", topic, docid, 9)
    with pytest.raises(campaign.InputError, match="not in the pool"):
        ledger.answer("first", topic, "nowhere", 1)
