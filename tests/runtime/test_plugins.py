"""A plugin cannot pass for a built-in, return nonsense, or go unmentioned."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import SMALL
from people import assignments_of, make_campaign

import campaign
from campaign.runtime.plugins import plugin_files_loaded

MEASURE = """import campaign

@campaign.measure("mine")
def mine(hits):
    return hits.sum(1 / hits.rank)
"""


@pytest.fixture(autouse=True)
def _no_plugin_outlasts_its_test():
    with plugin_files_loaded([]):
        yield


def study(**settings):
    return campaign.study(**{**SMALL, "studies": {}, "depth": 5, **settings})


@pytest.mark.parametrize(
    "name",
    [
        *("map", "AP", "MAP", "ap", "nDCG", "Recip-Rank", "P@10", "P_10", "P.5", "map'"),
        *("ndcg_cut", "ndcg_cut_10", "set_F_4", "official", "all_trec"),
    ],
)
def test_a_measure_cannot_take_a_built_in_name(name):
    spellings = ((name,), {}), (("own", name), {}), (("own",), {"series": name})
    for arguments, keywords in spellings:
        with pytest.raises(campaign.InputError, match="belongs to the built-in measure"):
            campaign.measure(*arguments, **keywords)(lambda hits: hits.count)


@pytest.mark.parametrize(
    ("register", "name"),
    [
        *(("strategy", name) for name in ("depth", "Depth", "max_mean")),
        *(("assessor_model", name) for name in ("perfect", "FLIP")),
    ],
)
def test_nor_can_a_strategy_or_an_assessor_model(register, name):
    with pytest.raises(campaign.InputError, match="belongs to the built-in"):
        getattr(campaign, register)(name)(lambda given: given)


def test_the_command_names_the_line_that_takes_a_name(cli, write):
    said = cli("--plugin", write("p.py", MEASURE.replace('"mine"', '"AP"')), "measures", code=1)
    assert "p.py:3: the name `AP` belongs to the built-in measure `map`. Give" in said.err


def test_a_notebooks_cell_can_run_twice():
    for value in (1.0, 2.0):
        campaign.measure("map_like", "Precise")(lambda hits, v=value: hits.count * 0 + v)
        campaign.strategy("own")(lambda candidates: list(candidates.total()))
        campaign.assessor_model("own")(lambda work: work.truth)
        result = study(measures="precise", strategy="own", assessors={"model": "own"})
        assert set(result.track().scores.overall[0]) == {value}


@pytest.mark.parametrize(
    ("priorities", "message"),
    [
        (lambda total: total[:-1], "shape"),
        (lambda total: np.append(total, 1), "shape"),
        (lambda total: total[:, None], "shape"),
        (lambda total: 1.0, "shape"),
        (lambda total: None, "not an array of numbers"),
        (lambda total: total.astype(str), "not an array of numbers"),
        (lambda total: np.where(total > 1, total, np.nan), "NaN"),
    ],
)
def test_faulty_priorities(priorities, message):
    campaign.strategy("own")(lambda candidates: priorities(candidates.total()))
    with pytest.raises(campaign.InputError, match=f"the strategy `own` returned .*{message}"):
        study(strategy="own", budget=3)


class Proposing:
    def __init__(self, proposed):
        self.proposed = proposed

    def propose(self, n, topics=None):
        return self.proposed

    def observe(self, judgments):
        pass


@pytest.mark.parametrize(
    ("proposed", "message"),
    [
        ([-1], "out of range"),
        ([10**6], "out of range"),
        ([0.5], "whole numbers"),
        ([[0, 1]], "whole numbers"),
        (None, "whole numbers"),
        ([0, 0], "twice"),
        ([0], "already seen judged"),
    ],
)
def test_faulty_proposals(proposed, message):
    campaign.strategy("own")(lambda candidates: Proposing(proposed))
    with pytest.raises(campaign.InputError, match=f"the strategy `own` proposed .*{message}"):
        study(strategy="own", budget=3)


def test_a_faulty_proposal_is_not_handed_to_a_person(tmp_path):
    campaign.strategy("own")(lambda candidates: Proposing(np.array([-1])))
    with pytest.raises(campaign.InputError, match="out of range"):
        assignments_of(make_campaign(tmp_path, pool={"strategy": "own"})).hand("first")


@pytest.mark.parametrize(
    "formula",
    [
        lambda hits: 0.5,
        lambda hits: hits.count[0],
        lambda hits: hits.count.mean(axis=1, keepdims=True),
        lambda hits: 1 / hits.rank,
        lambda hits: None,
    ],
)
def test_a_measure_of_the_wrong_shape(formula, tiny):
    campaign.measure("own")(formula)
    with pytest.raises(campaign.InputError, match="the measure `own` returned"):
        campaign.evaluate(tiny / "qrels.txt", tiny / "runs", "own")


@pytest.mark.parametrize("model", [lambda work: work.truth[:1], lambda work: work.truth * np.nan])
def test_faulty_grades(model):
    campaign.assessor_model("own")(model)
    with pytest.raises(campaign.InputError, match="the assessor model `own` returned"):
        study(assessors={"model": "own"})


def test_run_refuses_a_sweep(write):
    config = write("s.yaml", json.dumps({"sweep": {"seeds": [1, 2]}, "tracks": [{"runs": SMALL}]}))
    with pytest.raises(campaign.InputError, match=r"s\.yaml:1: .*campaign\.sweep"):
        campaign.run(config)


@pytest.fixture
def config(cli, write):
    def of(measure="mine", **more):
        track = {"runs": SMALL, "measures": measure, "studies": {}}
        return write("c.yaml", json.dumps({**more, "tracks": [track]}))

    return of


@pytest.mark.parametrize("more", [{}, {"sweep": {"seeds": [1, 2]}}])
def test_a_plugin_file_is_named_and_replay_misses_it(cli, write, config, tmp_path, more):
    plugin, sha256 = write("code/p.py", MEASURE), hashlib.sha256(MEASURE.encode()).hexdigest()
    cli("--plugin", plugin, "run", config(**more), "--out", "out", "--jobs", 1)
    manifest, report = (Path("out", name).read_text() for name in ("manifest.json", "report.md"))
    assert json.loads(manifest)["plugins"] == [{"kind": "file", "name": "p.py", "sha256": sha256}]
    assert f"p.py was loaded (SHA-256 {sha256})" in report.partition("# Method")[2]
    assert str(tmp_path) not in manifest + report

    def replay(plugin, code=0):
        return cli("--plugin", plugin, "replay", "out", "--jobs", 1, code=code).out

    assert replay(write("renamed.py", MEASURE)).startswith("The results are identical")
    assert "the plugin file p.py is missing" in cli("replay", "out", code=1).err
    assert "p.py differs.\nThe results are identical" in replay(write("p.py", MEASURE + "# so\n"))
    assert "p.py differs.\nThe results differ" in replay(
        write("p.py", MEASURE.replace("1", "2")), 1
    )


def test_a_function_is_named_with_a_hash_of_what_it_does(cli, config):
    def saved(weight):
        campaign.measure("mine")(lambda hits: hits.sum(weight / hits.rank))
        campaign.run(config()).save("out")
        (plugin,) = json.loads(Path("out/manifest.json").read_text())["plugins"]
        assert (
            f"measure mine was loaded (SHA-256 {plugin['sha256']})"
            in Path("out/report.html").read_text()
        )
        return plugin["sha256"]

    assert saved(1) == saved(1) != saved(2)
    assert "plugin" not in cli("replay", "out").out
    campaign.measure("mine")(lambda hits: hits.count)
    said = json.loads(cli("replay", "out", "--format", "json", code=1).out)
    assert said["changed_plugins"] == {"measure mine": "differs"}


def test_a_programs_function_can_be_replayed_from_its_file(cli, write, config):
    plugin = write("p.py", MEASURE)
    with plugin_files_loaded([]):
        exec(compile(MEASURE, plugin, "exec"), {"__name__": "p"})
        campaign.run(config()).save("out")
    assert "measure mine is missing" in cli("replay", "out", code=1).err
    assert cli("--plugin", plugin, "replay", "out").out.startswith("The results are identical")


def test_what_a_plugin_file_imports_is_named_too(cli, write, config, monkeypatch):
    monkeypatch.syspath_prepend(write("code/lab_measures.py", MEASURE).parent)
    cli("--plugin", write("p.py", "import lab_measures"), "run", config(), "--out", "out")
    plugins = json.loads(Path("out/manifest.json").read_text())["plugins"]
    assert [(each["kind"], each["name"]) for each in plugins] == [
        ("file", "p.py"),
        ("measure", "mine"),
    ]


def test_without_a_plugin_none_is_mentioned(cli, write, config):
    cli("run", config("map"), "--out", "out")
    files = (path for path in Path("out").rglob("*") if path.is_file())
    assert not any(b"plugin" in path.read_bytes() for path in files)
    said = cli("--plugin", write("p.py", MEASURE), "replay", "out").out
    assert "p.py is new.\nThe results are identical" in said
