from collections import Counter

import pytest
from helpers import grades, near
from people import assignments_of, make_campaign, named, records_of, work

import campaign

PANEL = {"assessors": named("first", "second", "third"), "panel": {"overlap": 0.5}}


@pytest.mark.parametrize(
    ("pool", "judging"),
    [
        ({}, PANEL),
        ({"budget": {"judgments": 17}}, {}),
        ({"budget": {"judgments": 20}, "strategy": "rbp-a"}, PANEL),
        ({"budget": {"judgments": 5, "per": "topic"}, "strategy": "take-n"}, PANEL),
        ({"budget": {"money": 4}, "strategy": "borda"}, {"cost": {"hourly_rate": 36}}),
        ({"budget": 5, "strategy": "max-mean"}, {}),
        ({"budget": {"hours": 0.11}, "strategy": "thompson"}, {}),
        ({"stop": {"relevant": 2}, "strategy": "move-to-front"}, PANEL),
        ({"stop": {"nonrelevant_in_a_row": 2}}, {}),
        ({"strategy": "stratified"}, {}),
    ],
)
def test_people_judge_what_a_simulation_would(tmp_path, pool, judging):
    planned = {**judging, "ledger": None, "truth": "truth.txt"}
    config = make_campaign(tmp_path, pool={**pool, "depth": 8}, judging=planned)
    simulated = campaign.run(config).tracks[0]
    config = make_campaign(tmp_path, pool={**pool, "depth": 8}, judging=judging)
    work(assignments_of(config), "first", "second", "third")
    real = campaign.run(config).tracks[0]
    assert grades(real) == grades(simulated)
    assert real.effort.cost.hours == near(simulated.effort.cost.hours)
    assert real.agreement.shared == simulated.agreement.shared
    assert real.scores["map"] == simulated.scores["map"]
    assert real.progress.to_do == 0


def test_an_adaptive_order_survives_breaks_and_corrections(tmp_path):
    settings = {"topics": 1, "pool": {"strategy": "max-mean"}}
    work(assignments_of(steady := make_campaign(tmp_path / "a", **settings)), "first")
    broken = make_campaign(tmp_path / "b", **settings)
    for number, expected in enumerate(records_of(steady)):
        if number % 3 == 0:
            assignments = assignments_of(broken)
        key = 0, expected.docid
        assert assignments.hand("first", 2) == [key]
        assignments.answer("first", key, int(not expected.grade), 1)
        assignments.hand("first")
        if number % 2:
            assignments.undo("first", key)
            assert assignments.hand("first", first=key) == [key]
        assignments.answer("first", key, expected.grade, 1)


def test_assessors_keep_to_their_topics(tmp_path):
    assessors = [{"name": "first", "topics": ["2"]}, {"name": "second"}]
    config = make_campaign(tmp_path, judging={"assessors": assessors}, pool={"budget": 4})
    work(assignments := assignments_of(config), "first")
    assert Counter(record.topic for record in records_of(config)) == {"2": 4}
    work(assignments, "second")
    assert {r.topic for r in records_of(config) if r.assessor == "second"} == {"1", "3"}
    with pytest.raises(campaign.InputError, match="Did you mean `second`"):
        assignments.track.assessor("secnd")


def test_abandoned_work_returns_and_a_late_answer_is_kept(tmp_path):
    config, now = make_campaign(tmp_path, topics=1, docs=2), [0]
    one, other = (assignments_of(config, clock=lambda: now[0]) for _ in range(2))
    abandoned = one.hand("first", 2)
    assert other.hand("second", 2) == []
    now[0] = 15 * 60 + 1
    assert other.hand("second", 2) == abandoned
    one.answer("first", abandoned[0], 1, 5)
    assert other.hand("second", 2) == abandoned[1:]


def test_work_in_hand_counts_against_the_budget(tmp_path):
    assignments = assignments_of(make_campaign(tmp_path, pool={"budget": {"judgments": 5}}))
    hands = [key for name in "abcdef" for key in assignments.hand(name, 2)]
    assert len(hands) == len(set(hands)) == 5


def test_real_time_is_what_spends_a_budget_of_hours(tmp_path):
    config = make_campaign(tmp_path, pool={"budget": {"hours": 0.1}})
    work(assignments_of(config), "first", seconds=120)
    assert len(records_of(config)) == 3


def test_the_latest_ruling_settles_a_disagreement(tmp_path):
    panel = {"overlap": 1, "adjudicator": "third"}
    config = make_campaign(tmp_path, 1, 1, judging={**PANEL, "panel": panel})
    assignments, key = assignments_of(config), (0, "d00")
    for name, grade in (("first", 0), ("second", 1)):
        assert assignments.hand("third") == []
        assert assignments.hand(name) == [key]
        assignments.answer(name, key, grade, 1)
    assert assignments.hand("third") == [key]
    for name, grade in (("third", 1), ("organiser", 2)):
        assignments.answer(name, key, grade, 1)
        assert assignments.hand("third") == []
        assert grades(campaign.run(config).tracks[0]) == {("1", "d00"): grade}


@pytest.mark.parametrize("pool", [{}, {"strategy": "max-mean", "budget": 20}])
def test_a_topic_that_no_run_answers_is_no_obstacle(cli, tmp_path, pool):
    config = make_campaign(tmp_path, topics=2, pool=pool)
    with (tmp_path / "topics.txt").open("a") as file:
        file.write("<top>\n<num> 9\n<title> nothing\n</top>\n")
    work(assignments_of(config), "first")
    assert "complete" in cli("judgments", "status", config).out
    assert campaign.run(config).tracks[0].scores.topics == ("1", "2")
