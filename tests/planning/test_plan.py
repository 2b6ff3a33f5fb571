"""`campaign plan`, with each kind of input that an organiser may have."""

import json
import re
from statistics import fmean

import numpy as np
import pytest
from helpers import SMALL, column, graded, ranked, table
from people import make_campaign

import campaign
from campaign.config.loading import load_config
from campaign.core.interval import Interval
from campaign.planning.planner import plan_campaign
from campaign.planning.result import PlanOptions

HEADER = "depth,judgments,hours,cost,relevant,relevant_low,relevant_high,tau,tau_low,tau_high"
FIELD = {"topics": 12, "groups": 8, "runs": 16, "pooled": 12, "length": 60, "relevant": 40}


@pytest.fixture
def config(write):
    return lambda **track: write("plan.yaml", json.dumps({"tracks": [track]}))


@pytest.fixture
def three_runs(write, config):
    """Their pools hold 3, 5, 7 and 8 pairs; with one run a group, 2, 3, 5 and 7."""
    for name, docs in {"n1": "a b c d", "n2": "e f a b", "s1": "g a h f"}.items():
        write(name, ranked(docs, tag=name))
    write("runs.csv", "file,group\nn1,north\nn2,north\ns1,south\n")
    cost = {"seconds_per_judgment": 360, "hourly_rate": 10}

    def made(**judging):
        return config(runs={"table": "runs.csv"}, judging={"cost": cost, **judging})

    return made


@pytest.fixture
def exported(cli, config):
    cli("generate", config(runs={"synthetic": FIELD}, pool={"depth": 20}), "--out", "g")
    return {"runs": {"table": "g/main/runs.csv"}, "pool": {"depth": 20}}


@pytest.fixture
def pilot(cli, write, exported, tmp_path):
    """The settings of a track that has judged depth 3."""
    pool = set(cli("pool", "--table", "g/main/runs.csv", "-k", 3).out.splitlines())
    lines = (tmp_path / "g/main/qrels.txt").read_text().splitlines(keepends=True)
    write("pilot", "".join(line for line in lines if " ".join(line.split()[::2]) in pool))
    return {**exported, "judging": {"recorded": "pilot"}}


def test_runs_alone_give_exact_prices_and_no_forecast(cli, three_runs):
    outcome = cli("plan", three_runs(), "--format", "csv")
    assert outcome.out.splitlines()[0] == HEADER
    assert column(outcome.rows, "judgments") == column(outcome.rows, "cost") == [3, 5, 7, 8]
    assert column(outcome.rows, "hours") == pytest.approx([0.3, 0.5, 0.7, 0.8])
    assert {row["relevant"] + row["tau"] for row in outcome.rows} == {""}
    assert "Judge a pilot to depth 1" in outcome.err
    caps = cli("plan", three_runs(), "--table", "caps", "--format", "csv", "--budget", 5).rows
    assert column(caps[:4], "judgments") == [2, 3, 5, 7]
    assert {(r["runs_per_group"], r["affordable_depth"]) for r in caps} == {("1", "3"), ("", "2")}


@pytest.mark.parametrize(
    ("options", "depth"),
    [({"money": 7}, 3), ({"money": 6.99}, 2), ({"hours": 0.5}, 2), ({"money": 1e9}, 4)],
)
def test_the_deepest_pool_within_a_budget_need_not_be_listed(three_runs, options, depth):
    (plan,) = plan_campaign(load_config(three_runs()), PlanOptions((1,), **options))
    assert plan.affordable[0] == depth
    assert [row.depth for row in plan.rows] == [1]


def test_a_budget_too_small_for_anything(cli, three_runs):
    assert "Raise the budget" in cli("plan", three_runs(), "--budget", 2).out


def test_second_opinions_and_fixed_costs_are_priced(three_runs):
    cost = {"seconds_per_judgment": 360, "hourly_rate": 10, "topic_hours": 1, "training_hours": 1}
    path = three_runs(assessors=[{"name": "a"}, {"name": "b"}], panel={"overlap": 1}, cost=cost)
    (plan,) = plan_campaign(load_config(path), PlanOptions((1,), money=59))
    assert (plan.rows[0].cost.judgments, plan.rows[0].cost.money) == (6, 36)
    # After 20 for training, a topic costs 10, and 3 for each pass over its pool.
    assert [(each.double, each.topics) for each in plan.trade_offs] == [(False, 3), (True, 2)]


def test_with_every_label_the_plan_is_the_depth_and_leave_out_studies(run_track, config, exported):
    settings = {**exported, "judging": {"truth": "g/main/qrels.txt"}}
    (plan,) = plan_campaign(load_config(config(**settings)), PlanOptions((2, 5, 20)))
    studies = {"depth": {"depths": [2, 5, 20]}}
    found = run_track(**settings, measures=["map", "bpref"], studies=studies).studies.rows
    for row, of_map, of_bpref in zip(plan.rows, found[::2], found[1::2], strict=True):
        assert (row.exact, row.cost.judgments) == (True, of_map.judgments)
        assert row.forecast.relevant == Interval(*[of_map.relevant] * 3)
        assert row.forecast.tau.low == row.forecast.tau.high == pytest.approx(of_map.tau)
        assert row.forecast.tau_bpref.value == pytest.approx(of_bpref.tau)
    shallow = settings | {"pool": {"depth": 5}, "measures": ["map"], "studies": ["leave_out"]}
    left_out = run_track(**shallow).studies.left_out
    loss = 1 - fmean(run.left_out for run in left_out) / fmean(run.full for run in left_out)
    assert plan.rows[1].forecast.left_out_loss.value == pytest.approx(loss)


def test_a_pilot_forecasts_the_deeper_pools(cli, config, pilot):
    options = "--depths", "3,5,10,20", "--format", "json"
    truth = pilot | {"judging": {"truth": "g/main/qrels.txt"}}
    real = json.loads(cli("plan", config(**truth), *options).out)
    text = cli("plan", config(**pilot), *options, "--jobs", 1).out
    assert text == cli("plan", config(**pilot), *options, "--jobs", 3).out
    rows = json.loads(text)
    assert [row["relevant_is"] for row in rows] == ["exact", "forecast", "forecast", "forecast"]
    for row, true in zip(rows, real, strict=True):
        assert row["judgments"] == true["judgments"] == row["unjudged"] + rows[0]["judgments"]
        assert row["relevant_low"] <= true["relevant"] <= row["relevant_high"]
        assert row["tau"] == pytest.approx(true["tau"], abs=0.12)


def test_the_next_pool_is_what_the_recommended_depth_still_lacks(cli, config, pilot, tmp_path):
    out = " ".join(cli("plan", config(**pilot), "--hours", 6, "-o", "next").out.split())
    (plan,) = plan_campaign(load_config(config(**pilot)), PlanOptions(hours=6))
    depth = plan.recommendation.row.depth
    assert (plan.recommendation.reason, depth) == ("budget", plan.affordable[0])
    assert f"Pool to depth {depth}:" in out
    assert "the evidence is thin" in out
    lacking = cli("pool", "--table", "g/main/runs.csv", "-k", depth, "--exclude", "pilot").out
    assert (tmp_path / "next").read_text() == lacking != ""
    assert sum(each.unjudged for each in plan.outlook) == plan.rows[-1].unjudged
    assert sum(each.doubt for each in plan.outlook) == pytest.approx(1)


def test_a_pilot_may_skip_topics(config, pilot, write, tmp_path):
    lines = (tmp_path / "pilot").read_text().splitlines(keepends=True)
    write("pilot", "".join(line for line in lines if not line.startswith("3 ")))
    (plan,) = plan_campaign(load_config(config(**pilot)))
    assert plan.topics == 12
    assert next(each for each in plan.outlook if each.topic == "3").judged == 0


def test_double_judging_pays_only_if_assessors_err(config, exported):
    loaded = load_config(config(**exported, judging={"truth": "g/main/qrels.txt"}))

    def option(double, **options):
        (plan,) = plan_campaign(loaded, PlanOptions((20,), **options))
        found = next(each for each in plan.trade_offs if (each.depth, each.double) == (20, double))
        return found, plan.trade_budget.amount / 12

    for miss in (0, 0.4):
        twice, hours_a_topic = option(True, miss=miss)
        once, _ = option(False, miss=miss, hours=hours_a_topic * (twice.topics + 0.5))
        assert once.topics == twice.topics <= 6
        assert twice.tau.value > once.tau.value if miss else twice.tau == once.tau


def test_a_depth_is_never_vouched_for_by_itself(cli, config, write):
    for tag, docs in {"good": "a b c", "poor": "c b a"}.items():
        write(f"runs/{tag}", ranked(docs, tag=tag))
    write("qrels", graded("a=1 b=0 c=0"))
    path = config(runs="runs/*", judging={"truth": "qrels"})
    advice = [
        plan_campaign(load_config(path), PlanOptions(depths))[0].recommendation
        for depths in [(1, 2), (2, 3)]
    ]
    assert [(a.reason, a.row.depth) for a in advice] == [("enough", 1), ("not established", 3)]
    assert "nothing of reusability" in " ".join(cli("plan", path).out.split())


def test_a_synthetic_track_is_planned_over_seeds(cli, config, run_track):
    path = config(runs=SMALL, pool={"depth": 10})
    outcome = cli("plan", path, "--seeds", 3, "--format", "csv", "--hours", 3)
    efforts = [run_track(s, runs=SMALL, pool={"depth": 10}, studies={}).effort for s in range(3)]
    deepest = outcome.rows[-1]
    assert int(deepest["judgments"]) == round(fmean(each.judged for each in efforts))
    assert float(deepest["relevant"]) == pytest.approx(fmean(each.relevant for each in efforts))
    assert "No figure is exact" in outcome.err
    assert "no pool to judge" in cli("plan", path, "-o", "next", code=1).err


def test_intervals_hold_one_more_draw_nine_times_in_ten():
    draws = np.random.default_rng(0).normal(size=(1500, 41))
    for make, count in ((Interval.of_few, 4), (Interval.of_draws, 40)):
        held = [(found := make(row[:count])).low <= row[-1] <= found.high for row in draws]
        assert np.mean(held) == pytest.approx(0.9, abs=0.025)


@pytest.mark.parametrize(
    ("labels", "message"), [("a=1", "not of both kinds"), ("x=1 y=0", "no judged pair")]
)
def test_a_pilot_that_teaches_nothing(cli, three_runs, write, labels, message):
    write("pilot", graded(labels))
    outcome = cli("plan", three_runs(recorded="pilot"))
    assert message in outcome.err
    assert "Judge a pilot" in outcome.out


def test_a_record_with_nothing_judged_yet_is_no_fault(cli, three_runs, write):
    write("pilot", graded("a=-1"))
    assert "Judge a pilot" in cli("plan", three_runs(recorded="pilot")).out


def test_one_run_has_no_tau(cli, config, write):
    write("run", ranked("a b c d"))
    write("pilot", graded("a=1 b=0"))
    path = config(runs="run", judging={"recorded": "pilot"})
    assert {row["tau"] for row in cli("plan", path, "--format", "csv").rows} == {""}
    assert "not established" in " ".join(cli("plan", path).out.split())


def test_several_tracks_are_told_apart(cli, three_runs, write, tmp_path):
    (track,) = json.loads(three_runs().read_text())["tracks"]
    write("two.yaml", json.dumps({"tracks": [track | {"name": name} for name in "ab"]}))
    write("out.csv", cli("plan", "two.yaml", "--depths", 2, "--format", "csv").out)
    assert [row["track"] for row in table(tmp_path / "out.csv")] == ["a", "b"]
    assert "--track" in cli("plan", "two.yaml", "-o", "next", code=1).err
    assert "3 pairs" in cli("plan", "two.yaml", "-o", "next", "--track", "b").err


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--depths", "5,x"], 2, "whole numbers"),
        (["--depths", "0"], 2, "depths from 1"),
        (["--budget", "5", "--hours", "5"], 2, "not both"),
        (["--hours", "nan"], 2, "above 0"),
        (["--budget", "5"], 1, "nothing has a price"),
        (["--track", "man"], 1, "Did you mean `main`?"),
        (["-o", "runs.csv"], 1, "replace an input"),
    ],
)
def test_bad_options(cli, three_runs, options, code, message):
    assert message in cli("plan", three_runs(cost={}), *options, code=code).err


def test_options_are_checked_for_python_callers_too():
    with pytest.raises(campaign.InputError, match="at least 2 seeds"):
        PlanOptions(seeds=1)


@pytest.mark.filterwarnings("ignore::campaign.InputNotice")
def test_the_api_plans_what_is_in_hand_as_the_command_does(cli, config, pilot, tmp_path):
    file = config(**pilot)
    printed = json.loads(cli("plan", file, "--depths", "3,8,20", "--format", "json").out)
    runs = campaign.load_runs(table=tmp_path / "g/main/runs.csv")
    for plan in (
        campaign.plan(config=file, depths=[3, 8, 20]),
        campaign.plan(runs, recorded=tmp_path / "pilot", depth=20, depths=[3, 8, 20]),
    ):
        columns = plan.table().to_dict()
        for name in ("judgments", "relevant", "tau_low"):
            assert columns[name] == pytest.approx([row[name] for row in printed])
        assert f"Pool to depth {plan.depth}" in repr(plan)
    with pytest.raises(campaign.InputError, match="its own runs"):
        campaign.plan(runs, config=file)


def test_the_page_charts_each_forecast(cli, config, pilot, tmp_path):
    cli("plan", config(**pilot), "--depths", "3,8,20", "--html", "plan.html")
    page = (tmp_path / "plan.html").read_text()
    assert page.count("<svg") == 3
    assert re.search(r"Depth 3, Relevant: [\d,]+, exact", page)
    assert re.search(r"Depth 20, Relevant: \d+ \(\d+ to \d+\), forecast", page)
    assert "ends in .html" in cli("plan", "plan.yaml", "--html", "pilot", code=2).err


def test_a_ledger_is_a_pilot(cli, tmp_path):
    file = make_campaign(tmp_path)

    def unjudged():
        return json.loads(cli("plan", file, "--format", "json", "--depths", "5").out)[0]["unjudged"]

    before = unjudged()
    cli("judge", file, "--assessor", "first", stdin=b"1\n0\n0\n")
    assert 0 < before - unjudged() <= 3


def test_init_without_qrels_leads_to_a_plan(cli, write):
    write("run", ranked("a b c", tag="run"))
    assert "then: campaign plan" in cli("init").out
    assert "Judge a pilot" in cli("plan", "campaign.yaml").out
