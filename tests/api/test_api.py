import random
import subprocess
import sys
from collections import namedtuple
from types import SimpleNamespace

import ir_measures
import pandas as pd
import polars as pl
import pytest
from helpers import SMALL, random_campaign, table

import campaign

pytestmark = pytest.mark.filterwarnings("ignore::campaign.InputNotice")

QRELS, RUNS = random_campaign(random.Random(0), grades=(0, 0, 1, 2))
JUDGED = [(topic, doc, grade) for topic, docs in QRELS.items() for doc, grade in docs.items()]
RANKED = [(topic, doc, score) for topic, docs in RUNS["r0"].items() for doc, score in docs.items()]
Qrel = namedtuple("Qrel", "query_id doc_id relevance iteration")


@pytest.mark.parametrize(
    ("qrels", "run"),
    [
        (QRELS, RUNS["r0"]),
        (
            pd.DataFrame(JUDGED, columns=["qid", "docno", "label"]),
            pd.DataFrame(RANKED, columns=["qid", "docno", "score"]).assign(
                docid=0, rank=0, query="a b"
            ),
        ),
        (
            pl.DataFrame(JUDGED, ["query_id", "doc_id", "relevance"], orient="row"),
            pl.DataFrame(RANKED, ["query_id", "doc_id", "score"], orient="row"),
        ),
        (
            SimpleNamespace(qrels_iter=lambda: (Qrel(*row, "0") for row in JUDGED)),
            [ir_measures.ScoredDoc(*row) for row in RANKED],
        ),
    ],
    ids=["dicts", "PyTerrier in pandas", "ir_measures in polars", "records"],
)
def test_every_form_scores_as_ir_measures_does(qrels, run):
    expected = ir_measures.calc_aggregate([ir_measures.AP], QRELS, RUNS["r0"])[ir_measures.AP]
    assert campaign.evaluate(qrels, run, "AP")["AP"] == {"run": pytest.approx(expected)}


def test_several_runs_by_name_or_in_one_frame():
    rows = [
        (name, t, d, s)
        for name, run in RUNS.items()
        for t, docs in run.items()
        for d, s in docs.items()
    ]
    frame = pd.DataFrame(rows, columns=["name", "qid", "docno", "score"])
    options = {"threshold": 2, "top": 9, "judged_only": True}
    scores = campaign.evaluate(QRELS, RUNS, **options)
    assert campaign.evaluate(QRELS, frame, **options).to_dict() == scores.to_dict()
    assert scores.to_pandas().shape == scores.to_polars().shape == (3, 5)
    assert len(scores.per_topic().to_pandas()) == 3 * 4 * 4


def test_files_and_loaded_data_agree_with_the_command(cli, tiny):
    rows = cli(
        "eval", tiny / "qrels.txt", tiny / "runs", "-m", "map", "-M", 3, "--format", "csv"
    ).rows
    expected = {row["run"]: float(row["value"]) for row in rows}
    qrels, runs = (
        campaign.load_qrels(tiny / "qrels.txt"),
        campaign.load_runs(table=tiny / "runs.tsv"),
    )
    assert campaign.evaluate(tiny / "qrels.txt", tiny / "runs", top=3)["map"] == expected
    assert campaign.evaluate(qrels.to_pandas(), runs, top=3)["map"] == expected
    assert campaign.evaluate(qrels.to_dict(), runs.to_dict(), top=3)["map"] == expected
    assert len(campaign.pool(runs, 3)) == 18
    assert campaign.pool(runs, 1, runs_per_group=1).to_dict()["doc_id"][:3] == [
        "TIDE-1",
        "TIDE-3",
        "TIDE-6",
    ]


def test_a_study_in_memory_equals_its_config(tiny, tmp_path):
    campaign.run(tiny / "campaign.yaml").save(tmp_path / "config")
    result = campaign.study(
        campaign.load_runs(table=tiny / "runs.tsv"),
        truth=campaign.load_qrels(tiny / "qrels.txt"),
        topics=campaign.load_topics(tiny / "topics.txt"),
        depth=3,
        cost={"seconds_per_judgment": 60, "hourly_rate": 30},
        measures=["map", "bpref", "P@3", "nDCG@3"],
        studies=["depth", "leave_out"],
    )
    result.save(tmp_path / "memory")
    assert table(tmp_path / "memory/main/studies.csv") == table(
        tmp_path / "config/tiny/studies.csv"
    )
    assert result.track().titles["1"] == "tidal power stations"
    assert list(result.table("leave-out").to_pandas()) == [
        "run",
        "group",
        "measure",
        "full",
        "left_out",
    ]
    assert result.findings()[0] in repr(result)
    assert "&lt;svg" in result._repr_html_()


def test_a_study_can_repair_its_runs():
    run = pd.DataFrame({"qid": "1", "docno": ["a", "b", "a"], "score": [1, 2, 3]})
    result = campaign.study(run, recorded={"1": {"a": 1, "b": 0}}, invalid="repair")
    assert result.track().scores["map"] == {"run": 1}


def test_judging_under_a_budget():
    judged = campaign.judge(
        RUNS, QRELS, depth=10, strategy="hedge", budget=6, cost={"hourly_rate": 60}
    )
    assert (judged.cost.judgments, judged.cost.money, len(judged.qrels.to_polars())) == (24, 12, 24)
    assert len(campaign.study(**SMALL, studies={}).track().scores.runs) == 8


def test_topics_from_ir_datasets_and_frames():
    query = namedtuple("TrecQuery", "query_id title description narrative")(
        "7", "tides", "How?", ""
    )
    (topic,) = campaign.load_topics(SimpleNamespace(queries_iter=lambda: iter([query])))
    assert (topic.id, topic.title, topic.description) == ("7", "tides", "How?")
    assert campaign.load_topics(
        pd.DataFrame({"qid": [7], "query": ["tides"]})
    ) == campaign.load_topics({7: "tides"})


def test_a_notebook_shows_text_as_text():
    shown = campaign.load_qrels({"1": {"<b>": 1}})._repr_html_()
    assert "<td>&lt;b&gt;</td>" in shown


def test_notices_become_warnings():
    with pytest.warns(campaign.InputNotice, match="missing topic: 2"):
        scores = campaign.evaluate({"1": {"a": 1}, "2": {"a": 1}}, {"01": {"a": 1}}, "map")
    assert scores["map"] == {"run": 0.5}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: campaign.load_runs({"1": {"a": float("nan")}}), "not a number"),
        (lambda: campaign.load_runs({"1": {"a b": 1}}), "white space"),
        (
            lambda: campaign.load_runs(pd.DataFrame({"qid": [1.0], "docno": ["a"], "score": [1]})),
            "dtype=str",
        ),
        (
            lambda: campaign.load_runs(pd.DataFrame({"qid": [1, 1], "docno": "a", "score": 1})),
            "twice",
        ),
        (lambda: campaign.load_qrels(pd.DataFrame({"a": [1]})), "query_id, doc_id, relevance"),
        (lambda: campaign.load_runs(RUNS, invalid="x"), "not a choice"),
        (lambda: campaign.load_runs(RUNS, table={"run": ["nobody"]}), "no run is named"),
        (lambda: campaign.load_qrels(5), "cannot be read"),
        (lambda: campaign.load_runs(RUNS, groups={"r9": "g"}), "no run is named"),
        (lambda: campaign.evaluate(QRELS, RUNS, "mapp"), "Did you mean `map`"),
        (lambda: campaign.study(RUNS, truth=QRELS, dept=3), "unknown key `dept`"),
        (lambda: campaign.study(RUNS), "no source of judgments"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(campaign.InputError, match=message):
        call()


def test_runs_in_hand_meet_a_classic_collections_numbers_as_files_do(write):
    qrels = campaign.load_qrels(write("qrels", "01 0756 0 0\n01 12 0 0\n"))
    file = write("run", "1 Q0 0756 1 1 run\n1 Q0 5 2 1 run\n1 Q0 0012 3 0 run\n")
    for runs in (file, campaign.load_runs(file)):
        assert campaign.evaluate(qrels, runs, "map")["map"] == {"run": (1 + 2 / 3) / 2}
    result = campaign.study(file, recorded=qrels, studies={}, measures="map")
    assert result.track().scores["map"] == {"run": (1 + 2 / 3) / 2}
    with pytest.raises(campaign.InputError, match="duplicate"):
        campaign.evaluate(qrels, twice := {"1": {"756": 2, "0756": 1}})
    with pytest.warns(campaign.InputNotice, match="Repaired"):
        assert campaign.evaluate(qrels, twice, "map", invalid="repair")["map"] == {"run": 0.5}


def test_scoring_loads_neither_the_config_nor_the_studies():
    script = "import campaign, sys; campaign.evaluate; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "campaign.scoring.scorer" in loaded
    assert not {"pydantic", "campaign.studies"} & set(loaded)


def test_every_public_name_loads():
    assert all(getattr(campaign, name) for name in campaign.__all__)
