"""`judgments status`: each assessor's figures and flags, the progress and the finish date."""

import json
from contextlib import ExitStack, closing
from datetime import date, timedelta

import numpy as np
import pytest
from helpers import graded, near
from people import assignments_of, invented_grade, make_campaign, named, work

from campaign.judging.cost import Tariff
from campaign.ledger.flags import Opinions, flags_of
from campaign.ledger.status import status_of
from campaign.ledger.status_report import summary
from campaign.ledger.work_left import finish_date

MONDAY = date(2024, 1, 1)
TWO = named("first", "second")
WITH_CHIEF = {"assessors": named("first", "second", "chief"), "panel": {"adjudicator": "chief"}}


@pytest.fixture
def start(tmp_path):
    """Makes a campaign at `c.yaml`, and opens its ledger."""
    with ExitStack() as offices:
        yield lambda **settings: offices.enter_context(
            closing(assignments_of(make_campaign(tmp_path, **settings)))
        )


def status(assignments, today=MONDAY):
    with assignments.current() as track:
        return status_of(track, today)


def words(assignments):
    return " ".join(summary(status(assignments)))


def judge(assignments, name, count, grade=None, seconds=30):
    for _ in range(count):
        (key,) = assignments.hand(name)
        given = invented_grade(key[0] + 1, key[1]) if grade is None else grade
        assignments.answer(name, key, given, seconds)


def shares(found):
    return {each.assessor: each.to_do for each in found.assessors}


def printed(cli):
    return " ".join(cli("judgments", "status", "c.yaml").out.split())


def as_json(cli):
    return json.loads(cli("judgments", "status", "c.yaml", "--format", "json").out)


# Each assessor


def test_an_assessor_who_gives_all_zeros_is_seen(start, cli):
    judging = {"assessors": TWO, "panel": {"overlap": 1}, "cost": {"hourly_rate": 36}}
    assignments = start(topics=2, docs=30, judging=judging)
    judge(assignments, "first", 60)
    judge(assignments, "second", 60, grade=0, seconds=10)
    first, second = as_json(cli)["assessors"]
    assert first["flags"] == []
    assert [flag["kind"] for flag in second["flags"]] == ["one grade", "poor agreement"]
    assert second["grades"] == {"0": 60, "1": 0, "2": 0, "3": 0}
    assert (second["agreement"]["shared"], second["agreement"]["kappa"]) == (60, near(0))
    assert (first["pay"], second["pay"]) == (18, 6)
    text = printed(cli)
    assert "second gave grade 0 in all 60 answers" in text
    assert "second 60 0 0 10.0 0.17 6.00" in text
    assert "second 100% 0% 0% 0% 0% 60 0.00" in text


def test_the_json_has_the_keys_that_programs_read(start, cli):
    assignments = start(pool={"budget": {"judgments": 50}}, judging={"panel": {"overlap": 1}})
    assignments.answer("first", (0, "d00"), 0, 5)
    assignments.answer("second", (0, "d00"), 1, 5)
    found = as_json(cli)
    promised = [
        (found, "track progress cost currency seconds_per_judgment remaining finish"),
        (found["topics"][0], "topic title pool judgments to_do relevant hours"),
        (found["assessors"][0], "assessor judgments cannot_judge hours median_seconds latest"),
        (found["assessors"][0], "model_labelled"),
        (found["spend"][0], "unit spent budget"),
        (found["agreement"], "pairs shared alpha"),
    ]
    assert [key for part, keys in promised for key in keys.split() if key not in part] == []
    assert found["disputes"] == [
        {"topic": "1", "docid": "d00", "grades": {"first": 0, "second": 1}}
    ]


def test_pay_adds_up_to_the_spend_with_withdrawn_work_and_training(start):
    team = [{"name": "first", "cost": {"hourly_rate": 72}}, {"name": "second"}]
    assignments = start(
        judging={"assessors": team, "cost": {"hourly_rate": 36, "training_hours": 1}}
    )
    judge(assignments, "first", 4)
    judge(assignments, "second", 6)
    assignments.withdraw_answers("second")
    found = status(assignments)
    figures = [(each.judgments, each.withdrawn, each.pay) for each in found.assessors]
    assert figures == [(4, 0, near(2.4)), (0, 6, near(1.8))]
    assert found.cost.money == near(2.4 + 1.8 + found.overhead.money)


def test_stale_answers_and_sheets_are_counted(start):
    assignments = start(judging={"assessors": TWO})
    assignments.answer("first", (0, "d00"), 3, 5, seen=0)
    assignments.answer("first", (0, "d00"), 0, 5, seen=0)
    assignments.hold_for_sheet("second", topics=[0, 1, 2], most=30)
    first, second = status(assignments).assessors
    assert (first.stale, first.grades[3], first.to_do) == (1, 1, 5)
    assert (second.stale, second.on_sheets, second.to_do) == (0, 30, 30)


def test_a_model_is_listed_apart(start, cli, write):
    cost = {"per_judgment": 1, "per_million_tokens": 1000, "tokens_per_judgment": 500}
    assignments = start(judging={"cost": cost})
    assignments.answer("first", (0, "d00"), 0, 30)
    before = as_json(cli)
    labels = write("labels.txt", graded("d00=3 d01=3"))
    cli("judgments", "import", "c.yaml", labels, "--assessor", "labeller", "--model-labelled")
    after = as_json(cli)
    assert after["models"] == [{"model": "labeller", "labels": 2, "tokens": 1000, "cost": 1}]
    same = ["assessors", "agreement", "cost", "remaining", "disputes"]
    assert [after[key] for key in same] == [before[key] for key in same]
    assert after["progress"]["team"] == 1


def test_imports_and_withdrawals_are_listed_by_number(start, cli, write):
    assignments = start()
    for name, text in (("first", "d00=1 d01=0"), ("frist", "d02=1")):
        cli("judgments", "import", "c.yaml", write(f"{name}.txt", graded(text)), "--assessor", name)
    assignments.withdraw_import(2)
    assignments.take_back(assignments.withdraw_answers("first").number)
    text = printed(cli)
    assert "1 first.txt first counts" in text
    assert "2 frist.txt frist withdrawn" in text
    assert "1 import 2 in force" in text
    assert "2 answers by first taken back" in text
    assert as_json(cli)["progress"]["team"] == 1


def test_a_test_that_a_whole_crowd_takes_gives_no_row_for_every_two(start, cli, write):
    assignments = start()
    rows = (f"1,d0{doc},w{n},{(n * doc) % 3}\n" for n in range(200) for doc in range(3))
    crowd = write("crowd.csv", "topic,docid,assessor,grade\n" + "".join(rows))
    cli("judgments", "import", "c.yaml", crowd)
    found = status(assignments)
    assert len(found.agreement.pairs) == 30 * 29 // 2
    assert [each.agreement.shared for each in found.assessors] == [3] * 200
    assert len(found.imports[0].assessors) == 200


# Flags


def flags(*grades, seconds=None, topics=None):
    """The kinds of flag by assessor, where each row of `grades` is one's work on the same pairs."""
    people, pairs = np.shape(grades)
    assessor, pair = np.divmod(np.arange(people * pairs), pairs)
    topic = np.array(topics or [0] * people)[assessor]
    times = np.array(seconds or [30] * people, float)[assessor]
    found = flags_of(Opinions(pair + pairs * topic, topic, assessor, np.ravel(grades), times), 30)
    return {who: [flag.kind for flag in each] for who, each in found.items()}


def varied(count, seed=0):
    return np.random.default_rng(seed).integers(4, size=count)


@pytest.mark.parametrize("grade", [0, 3, -1])
def test_one_grade_is_flagged_from_fifty_answers(grade):
    assert flags(varied(49), [grade] * 49) == {}
    found = flags(varied(50), [grade] * 50)
    assert (list(found), found[1][0]) == ([1], "one grade")


def test_zeros_are_not_flagged_where_nothing_is_relevant():
    assert flags([0] * 500, [0] * 500) == {}
    assert flags(varied(100), [0] * 100, topics=[0, 1]) == {}
    assert flags(varied(200), [0] * 200, topics=[0, 1]) == {1: ["one grade"]}


@pytest.mark.parametrize(
    ("count", "seconds", "fast"),
    [
        (30, [30, 5], [1]),
        (29, [30, 1], []),
        (30, [30, 7], []),
        (30, [4, 3], []),
        (30, [1, 1], [0, 1]),
        (30, [30, 0], []),  # 0 is an answer that nobody timed
    ],
)
def test_speed_is_held_against_the_others(count, seconds, fast):
    found = flags(varied(count), varied(count), seconds=seconds)
    assert found == {who: ["fast"] for who in fast}


def test_a_guesser_is_flagged_and_a_strict_assessor_is_not():
    truth = varied(200)
    strict = np.maximum(truth - 1, 0)
    assert flags(truth, truth, strict, varied(200, seed=1)) == {3: ["poor agreement"]}
    assert flags(truth[:49], truth[:49], varied(49, seed=1)) == {}


@pytest.mark.parametrize("design", ["pairs", "all-eight"])
def test_real_assessors_are_not_flagged_until_one_is_made_careless(data, design):
    files = sorted((data / "assessors/dl19" / design).glob("*.txt"))
    rows = [
        (f"{topic} {doc}", topic, at, int(grade))
        for at, file in enumerate(files)
        for topic, _, doc, grade in map(str.split, file.read_text().splitlines())
    ]
    pair, topic, who, grade = (
        np.unique(column, return_inverse=True)[1] for column in zip(*rows, strict=True)
    )

    def flagged(grades):
        return set(flags_of(Opinions(pair, topic, who, grades, np.zeros(len(who))), 30))

    assert flagged(grade) == set()
    for careless in range(8):
        assert flagged(np.where(who == careless, 0, grade)) == {careless}
        assert careless in flagged(np.where(who == careless, varied(len(who)), grade))


# The finish date


def test_the_finish_date_waits_for_the_one_who_owns_the_work(start):
    team = [{"name": "first", "topics": ["1"]}, {"name": "second", "topics": ["2"]}]
    cost = {"seconds_per_judgment": 360, "hours_per_day": 1}
    assignments = start(topics=2, docs=43, judging={"assessors": team, "cost": cost})
    work(assignments, "second", seconds=360)
    found = status(assignments)
    assert (found.remaining.hours, shares(found)) == (near(4.3), {"first": 43, "second": 0})
    assert (found.finish, found.remaining.calendar_days) == ("2024-01-05", 5)
    assert "on Friday 2024-01-05. That date waits on first" in words(assignments)
    assert status(assignments, MONDAY + timedelta(1)).finish == "2024-01-08"


def test_the_adjudicator_takes_no_share(start):
    assignments = start(
        judging=WITH_CHIEF | {"cost": {"seconds_per_judgment": 600, "hours_per_day": 1}}
    )
    found = status(assignments)
    assert shares(found) == {"first": 18, "second": 18, "chief": 0}
    assert (found.progress.team, found.finish) == (2, "2024-01-03")


def test_second_opinions_fall_to_those_who_have_not_given_one(start):
    assignments = start(judging={"assessors": TWO, "panel": {"overlap": 1}})
    work(assignments, "first")
    assert shares(status(assignments)) == {"first": 0, "second": 36}


def test_a_smaller_team_at_a_time_finishes_later(start):
    team = [{"name": "first", "topics": ["1", "2"]}, {"name": "second"}]
    cost = {"seconds_per_judgment": 300, "hours_per_day": 1, "team": 1}
    found = status(start(judging={"assessors": team, "cost": cost}))
    assert (found.finish, found.busiest) == ("2024-01-03", None)


@pytest.mark.parametrize("days_per_week", [1, 5, 6, 7])
def test_the_finish_date_is_that_of_counting_off_working_days(days_per_week):
    tariff = Tariff(hours_per_day=2, days_per_week=days_per_week)
    for today in (MONDAY + timedelta(n) for n in range(7)):
        days = (today + timedelta(n) for n in range(99))
        working = [day for day in days if day.weekday() < days_per_week][:12]
        assert [finish_date(2 * n, tariff, today) for n in range(1, 13)] == working
        assert finish_date(2.1, tariff, today) == working[1]


# Progress and spend


def test_work_to_come_is_priced_at_the_rates_of_those_who_will_do_it(start):
    team = [*TWO, {"name": "chief", "cost": {"per_judgment": 100}}]
    assignments = start(judging=WITH_CHIEF | {"assessors": team, "cost": {"per_judgment": 1}})
    forecast = status(assignments).remaining.money
    work(assignments, "first", "second")
    assert forecast == status(assignments).cost.money == 36


def test_a_budget_that_stopped_the_judging_is_named(start):
    assignments = start(topics=4, docs=16, pool={"budget": {"judgments": 17}})
    judge(assignments, "first", 5)
    assert "5 of the 17 judgments that the budget will pay for" in words(assignments)
    assert "the budget runs out on Monday" in words(assignments)
    work(assignments, "first")
    found = status(assignments)
    assert (found.state, found.finish) == ("stopped by the budget", None)
    assert "The budget has stopped the judging: the ledger covers 17 of 64" in words(assignments)
    assert "%" not in words(assignments)


@pytest.mark.parametrize("seconds", [15, 60])
def test_what_is_to_come_is_what_the_money_buys_at_the_measured_pace(start, seconds):
    budget = {"budget": {"money": 12}}
    assignments = start(topics=4, docs=30, pool=budget, judging={"cost": {"hourly_rate": 36}})
    judge(assignments, "first", 5, seconds=seconds)
    forecast = status(assignments)
    work(assignments, "first", seconds=seconds)
    end = status(assignments)
    assert forecast.progress.to_do == end.cost.judgments - 5
    assert forecast.cost.money + forecast.remaining.money == near(end.cost.money)
    assert sum(topic.to_do for topic in forecast.topics) == forecast.progress.to_do


def test_open_disagreements_are_not_done(start):
    assignments = start(topics=1, docs=2, judging={"assessors": TWO, "panel": {"overlap": 1}})
    judge(assignments, "first", 2, grade=0)
    judge(assignments, "second", 1, grade=1)
    assert "Rulings on disagreements come on top" in words(assignments)
    judge(assignments, "second", 1, grade=0)
    assert words(assignments).startswith("Only adjudication is left")
    judge(assignments, "organiser", 1)
    assert words(assignments).startswith("Judging is complete")


def test_the_percentage_is_that_of_the_counts_beside_it(start):
    assignments = start(judging={"assessors": TWO, "panel": {"overlap": 1}})
    judge(assignments, "first", 18)
    assert "25% done: 18 of the 72 judgments planned" in words(assignments)
