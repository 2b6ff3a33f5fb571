"""Prices, budgets and stopping rules."""

import numpy as np
import pytest
from helpers import SMALL, column, graded, ranked, table

import campaign


@pytest.fixture
def four_pairs(run_track, write):
    write("run", ranked("a b c") + ranked("a", "2"))
    write("qrels", graded("a=1 b=0 c=0") + graded("a=1", "2"))
    write(
        "docs.tsv",
        "".join(
            f"{doc}\t{'word ' * words}\n" for doc, words in zip("abc", (100, 200, 600), strict=True)
        ),
    )

    def cost(**tariff):
        return run_track(
            runs="run", corpus="docs.tsv", judging={"truth": "qrels", "cost": tariff}, studies={}
        ).effort.cost

    return cost


def test_time_by_document_length(four_pairs):
    cost = four_pairs(seconds_per_judgment=7.8, seconds_per_word=0.018)
    assert cost.hours * 3600 == pytest.approx(4 * 7.8 + 0.018 * 1000)
    assert (cost.money, cost.hours_interval) == (None, (cost.hours, cost.hours))


def test_pay_overheads_and_fee(four_pairs, tmp_path):
    cost = four_pairs(
        seconds_per_judgment=900,
        topic_hours=3,
        training_hours=2,
        hourly_rate=20,
        per_judgment=0.5,
        per_million_tokens=1000,
        tokens_per_judgment=250,
        tokens_per_word=2,
        platform_fee=0.2,
        currency="EUR",
    )
    assert cost.hours == 1 + 2 * 3 + 2
    assert cost.money == pytest.approx((9 * 20 + 4 * 0.5 + 3000 / 1000) * 1.2)
    assert sum(column(table(tmp_path / "out/main/topic-costs.csv"), "cost")) == pytest.approx(
        cost.money
    )
    assert "222.00 EUR" in (tmp_path / "out/report.md").read_text()


@pytest.mark.parametrize(("team", "expected"), [(1, 16), (2, 8), (3, 4), (50, 1)])
def test_calendar_days_skip_weekends(four_pairs, team, expected):
    cost = four_pairs(seconds_per_judgment=3 * 3600, hours_per_day=1, team=team)
    assert (cost.days, cost.calendar_days) == (12, expected)


def test_the_interval_holds_the_expected_total_as_often_as_it_says(run_track):
    field = {"synthetic": {"topics": 4, "groups": 3, "runs": 3, "length": 50, "relevant": 10}}
    held = []
    for seed in range(80):
        cost = run_track(
            seed, runs=field, judging={"cost": {"time_spread": 1}}, studies={}, measures="map"
        ).effort.cost
        held.append(cost.hours_interval[0] <= cost.judgments * 30 / 3600 <= cost.hours_interval[1])
    assert 0.88 <= np.mean(held) < 1


def test_times_fitted_to_a_crowd(data, run_track, tmp_path):
    cost = {"times": str(data / "assessors" / "crowd-seconds.csv")}
    run_track(
        runs={"synthetic": {"groups": 4, "runs": 4, "length": 100}},
        judging={"cost": cost},
        studies={},
    )
    seconds = column(table(tmp_path / "out/main/judgments.csv"), "seconds")
    assert (np.median(seconds), np.mean(seconds)) == pytest.approx((19, 39.6), rel=0.06)


@pytest.mark.parametrize(
    "text", ["10\n20\n60\n", "seconds\n10\n20\n60\n", "who,seconds\na,10\nb,20\nc,60\n"]
)
def test_files_of_times(run_track, write, text):
    write("times", text)
    track = run_track(
        runs=SMALL,
        judging={"cost": {"times": "times", "time_spread": 0}},
        pool={"depth": 1},
        studies={},
    )
    assert track.effort.cost.hours * 3600 == pytest.approx(30 * track.effort.cost.judgments)


PANEL = {
    "assessors": [{"name": name, "miss": 0.3} for name in "abc"],
    "panel": {"overlap": 0.5, "adjudicator": "c"},
    "cost": {"time_spread": 1, "hourly_rate": 25, "topic_hours": 0.1, "platform_fee": 0.1},
}


@pytest.mark.parametrize("strategy", ["depth", "max-mean", "stratified"])
@pytest.mark.parametrize("per", ["track", "topic"])
@pytest.mark.parametrize(("unit", "limit"), [("judgments", 41), ("hours", 0.7), ("money", 16)])
def test_a_budget_is_used_and_never_exceeded(run_track, strategy, per, unit, limit):
    budget = {unit: limit * (12 if per == "track" else 1), "per": per}
    track = run_track(
        runs=SMALL, judging=PANEL, pool={"strategy": strategy, "budget": budget}, studies={}
    )
    efforts = [track.effort] if per == "track" else track.topic_effort.values()
    spent = [getattr(effort.cost, unit) for effort in efforts]
    assert max(spent) <= budget[unit]
    assert np.mean(spent) > 0.9 * budget[unit]


def test_a_round_budget_buys_its_last_judgment(run_track):
    track = run_track(
        runs=SMALL,
        judging={"cost": {"hourly_rate": 25}},
        pool={"budget": {"money": 100}},
        studies={},
    )
    assert (track.effort.cost.judgments, track.effort.pooled, track.effort.cost.money) == (
        480,
        480,
        100,
    )


def test_a_budget_below_the_overheads_is_refused(run_track):
    with pytest.raises(campaign.InputError, match="alone cost more"):
        run_track(runs=SMALL, judging={"cost": {"topic_hours": 1}}, pool={"budget": {"hours": 5}})


@pytest.mark.parametrize(
    ("stop", "judged"),
    [
        ({"relevant": 2}, [3, 8]),
        ({"nonrelevant_in_a_row": 3}, [6, 3]),
        ({"nonrelevant_in_a_row": 1, "at_least": 4}, [4, 4]),
        ({"density_below": 0.4, "at_least": 2}, [6, 2]),
    ],
)
def test_stopping_rules(run_track, write, stop, judged):
    write("run", ranked("a b c d e f g h") + ranked("a b c d e f g h", "2"))
    write("qrels", graded("a=1 c=1 h=1") + graded("h=1", "2"))
    track = run_track(
        runs="run", judging={"truth": "qrels", "complete": True}, pool={"stop": stop}, studies={}
    )
    assert [effort.judged for effort in track.topic_effort.values()] == judged
