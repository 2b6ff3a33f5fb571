"""A plain function stands for a measure or a strategy, without being registered."""

import json
import os
from functools import partial
from pathlib import Path

import pytest
from helpers import SMALL, column, table

import campaign
from campaign.config.document import Document
from campaign.config.loading import config_of
from campaign.core.workers import SERIAL
from campaign.output.cell_cache import FolderCellCache
from campaign.runtime.fingerprints import function_sha256
from campaign.runtime.plugins import plugin_files_loaded, plugins_in_use
from campaign.track.sweep import run_sweep


def hit_rr(hits):
    return hits.sum(1 / hits.rank)


def popular(candidates, top: int = 10):
    return candidates.total(candidates.rank <= top)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(**settings):
    return campaign.study(**{**SMALL, "studies": {}, "depth": 5, **settings})


def sweep_config(sweep, **track):
    data = {"sweep": sweep, "tracks": [{"runs": SMALL, "studies": {}, **track}]}
    return config_of(Document("settings", data), Path("settings"), "")


def test_a_function_scores_under_its_own_name():
    run = {"1": {"a": 3, "b": 2, "c": 1}}
    scores = campaign.evaluate({"1": {"a": 1, "c": 1}}, run, ["map", hit_rr, hit_rr])
    assert scores.measures == ("map", "hit_rr")
    assert scores["hit_rr"] == {"run": pytest.approx(1 + 1 / 3)}
    with pytest.raises(campaign.InputError, match="`hit_rr` is not a measure"):
        campaign.evaluate({"1": {"a": 1}}, run, "hit_rr")


@pytest.mark.parametrize("given", [{"name": popular, "top": 2}, partial(popular, top=2)])
def test_a_function_judges_as_it_would_if_registered(tiny, given):
    def judged(strategy):
        found = campaign.judge(tiny / "runs", tiny / "qrels.txt", strategy=strategy, budget=3)
        return found.qrels.to_dict()

    with plugin_files_loaded([]):
        campaign.strategy("registered")(popular)
        expected = judged({"name": "registered", "top": 2})
    assert judged(given) == expected != judged(popular)


def test_functions_are_recorded_by_name_and_hash_and_stay_unregistered():
    studies = {"leave_out": {}, "strategies": {"names": ["take-n", popular], "budgets": 5}}
    result = study(measures=[hit_rr, "map"], studies=studies)
    result.save("out")
    manifest = json.loads(Path("out/manifest.json").read_text())
    assert manifest["plugins"] == [
        {"kind": "measure", "name": "hit_rr", "sha256": function_sha256(hit_rr)},
        {"kind": "strategy", "name": "popular", "sha256": function_sha256(popular)},
    ]
    (track,) = manifest["config"]["tracks"]
    assert track["measures"] == ["hit_rr", "map"]
    assert track["studies"]["strategies"]["names"][1] == {"name": "popular", "parameters": {}}
    assert table("out/main/studies.csv", strategy="popular", measure="hit_rr")
    assert "The plugin strategy popular was loaded" in Path("out/report.md").read_text()
    assert plugins_in_use() == []


def test_the_function_that_ran_is_recorded_when_its_name_is_also_registered():
    with plugin_files_loaded([]):
        campaign.measure("hit_rr")(lambda hits: hits.count)
        (plugin,) = study(measures=hit_rr).plugins
    assert plugin.sha256 == function_sha256(hit_rr)


def recall(hits):
    return hits.count


def max_mean(candidates):
    return candidates.total()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"measures": recall}, "belongs to the built-in measure"),
        ({"strategy": max_mean}, "belongs to the built-in strategy"),
        ({"measures": len}, "`measures` cannot be `<built-in function len>`"),
        ({"strategy": lambda: 1}, "`lambda` is no strategy"),
        ({"measures": lambda hits: 0.5}, "the measure `lambda` returned"),
        ({"strategy": lambda candidates: [1], "budget": 3}, "the strategy `lambda` returned"),
        ({"strategy": {"name": popular, "tops": 3}}, "`popular` has no setting `tops`"),
        ({"measures": [lambda hits: hits.count, lambda hits: -hits.count]}, "two different"),
        (
            {"studies": {"strategies": {"names": [popular, partial(popular, top=1)]}}},
            "two different functions are given as the strategy `popular`",
        ),
    ],
)
def test_a_function_is_checked_as_a_plugin_is(settings, message):
    with pytest.raises(campaign.InputError, match=message):
        study(**settings)


def test_functions_reach_a_sweeps_processes():
    def process(hits):
        return 0.0 * hits.count + os.getpid()

    def deepest(candidates):
        return 1.0 * candidates.best_rank

    config = sweep_config(
        {"seeds": [1, 2], "vary": {"pool.strategy": [deepest, "take-n"]}},
        measures=[process, "map"],
        pool={"budget": 10},
    )
    campaign.sweep(config, "here", jobs=1)
    result = campaign.sweep(config, "there", jobs=2)
    assert os.getpid() not in column(table("there/sweep.csv", measure="process"), "mean_score")
    rows = table("there/sweep.csv", measure="map")
    assert rows == table("here/sweep.csv", measure="map")
    assert [row["pool.strategy"] for row in rows] == ["deepest", "deepest", "take-n", "take-n"]
    assert list(map(str, result.plugins)) == ["measure process", "strategy deepest"]
    manifest = json.loads(Path("there/manifest.json").read_text())
    assert manifest["config"]["sweep"]["vary"] == {"pool.strategy": ["deepest", "take-n"]}


def test_a_sweep_resumes_only_while_the_function_is_the_same():
    def resumed(weight):
        def weighted(hits):
            return hits.sum(weight / hits.rank)

        config = sweep_config({"seeds": [1, 2]}, measures=weighted)
        return run_sweep(config, FolderCellCache(Path("out")), SERIAL).resumed

    assert [resumed(1), resumed(1), resumed(2)] == [0, 2, 0]
