"""Which answer stands, what it costs, and how an organiser corrects a ledger."""

import csv
import io
import json
from contextlib import closing

import pytest
from helpers import grades, near
from people import assignments_of, make_campaign, named, records_of, work

import campaign

TWO = {"assessors": named("first", "second")}
KEY = (0, "d01")


@pytest.fixture
def bring(cli, write):
    def in_file(config, content, *options, code=0):
        return cli("judgments", "import", config, write("file.csv", content), *options, code=code)

    return in_file


def track_of(config):
    return campaign.run(config).tracks[0]


def status_of(cli, config):
    return json.loads(cli("judgments", "status", config, "--format", "json").out)


def filled(rows, **by_doc):
    """A sheet's text, with these grades for the documents of topic 1."""
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    for row in rows:
        writer.writerow(
            row | {"grade": by_doc.get(row["docid"], "") if row["topic"] == "1" else ""}
        )
    return text.getvalue()


@pytest.mark.parametrize("order", [("first", "second"), ("second", "first")])
@pytest.mark.parametrize("own", ["first", "second"])
def test_a_tie_goes_to_the_topics_own_assessor(tmp_path, order, own):
    people = [{"name": name, "topics": ["1"] if name == own else []} for name in order]
    config = make_campaign(tmp_path, judging={"assessors": people, "panel": {"overlap": 1}})
    assignments = assignments_of(config)
    assignments.answer("first", KEY, 0, 1)
    assignments.answer("second", KEY, 2, 1)
    assert grades(track_of(config)) == {("1", "d01"): 0 if own == "first" else 2}


def test_a_ruling_of_cannot_judge_leaves_the_pair_unjudged(cli, tmp_path):
    config = make_campaign(tmp_path, judging={**TWO, "panel": {"overlap": 1}})
    assignments = assignments_of(config)
    for name, key, grade in [("first", KEY, 0), ("second", KEY, 2), ("first", (0, "d00"), 1)]:
        assignments.answer(name, key, grade, 1)
    assignments.answer("organiser", KEY, None, 1)
    cli("run", config, "--out", "out")
    assert "1 0 d01 -1\n" in (tmp_path / "out/main/qrels.txt").read_text()
    assignments.undo("organiser", KEY)
    assert grades(track_of(config))["1", "d01"] == 0


def test_an_answer_that_did_not_see_the_standing_one_is_kept_and_does_not_stand(cli, tmp_path):
    config = make_campaign(tmp_path)
    one, other = assignments_of(config), assignments_of(config)
    newer = one.answer("first", KEY, 3, 10, seen=0)
    assert other.answer("first", KEY, 0, 20, token="late", seen=0).stale
    assert other.answer("first", KEY, 1, 0, seen="late").stale
    assert other.undo("first", KEY, seen="late").stale
    track = track_of(config)
    assert grades(track) == {("1", "d01"): 3}
    assert (track.effort.cost.judgments, track.effort.cost.hours * 3600) == (1, near(30))
    assert "2 stale answers" in " ".join(cli("judgments", "status", config).out.split())
    assert not other.answer("first", KEY, 2, 0, seen=newer.number).stale


def test_undo_reverses_a_revision_and_then_the_answer(tmp_path):
    assignments = assignments_of(make_campaign(tmp_path))
    first = assignments.answer("first", KEY, 1, 5, "a note", seen=0)
    revision = assignments.answer("first", KEY, 2, 5, seen=first.number)
    assert assignments.undo("first", KEY, seen=first.number).stale
    assignments.undo("first", KEY, seen=revision.number)
    (answer,) = assignments.history("first", 9)
    assert (answer.record.grade, answer.record.note, answer.seconds) == (1, "a note", 10)
    assignments.undo("first", KEY, seen=first.number)
    assert assignments.history("first", 9) == []


def test_the_terminal_undoes_a_skip_and_keeps_a_note_with_its_pair(cli, tmp_path):
    config = make_campaign(tmp_path)
    keys = b"1\nnote odd\ns\nu\n2\nu\n0\n"
    cli("judge", config, "--assessor", "first", stdin=keys)
    rows = cli("judgments", "export", config, "--current", "--full").rows
    assert [(r["docid"], r["grade"], r["note"]) for r in rows] == [
        ("d00", "1", ""),
        ("d01", "0", "odd"),
    ]


@pytest.mark.parametrize("exported", [True, False])
def test_a_longer_copy_of_a_sheet_does_not_reverse_a_fix(cli, bring, tmp_path, exported):
    config = make_campaign(tmp_path, topics=1)
    rows = cli("judgments", "export", config, "--sheet").rows
    if not exported:
        rows = [{name: row[name] for name in ("topic", "docid", "grade")} for row in rows]
    for by_doc in ({"d01": 1}, {"d01": 2}, {"d01": 1, "d02": 0}):
        said = bring(config, filled(rows, **by_doc), "--assessor", "first")
    assert "corrected since" in said.err
    assert grades(track_of(config)) == {("1", "d01"): 2, ("1", "d02"): 0}


def test_an_old_sheet_does_not_replace_a_newer_answer(cli, bring, tmp_path):
    config = make_campaign(tmp_path, topics=1)
    rows = cli("judgments", "export", config, "--sheet", "--assessor", "first").rows
    assignments_of(config).answer("first", KEY, 3, 1)
    said = bring(config, filled(rows, d01=0, d02=1), "--assessor", "first")
    assert "1 stale" in said.out
    assert "file.csv:3: the assessor has a newer answer" in said.err
    assert grades(track_of(config)) == {("1", "d01"): 3, ("1", "d02"): 1}


def test_the_time_column_orders_an_import(bring, tmp_path):
    config = make_campaign(tmp_path)
    assignments_of(config).answer("first", KEY, 3, 1)
    rows = "1,d01,0,2020-01-01\n1,d02,2,2021-05-01T12:00+02:00\n1,d02,1,2021-05-01T11:00+02:00\n"
    bring(config, "topic,docid,grade,time\n" + rows, "--assessor", "first")
    assert grades(track_of(config)) == {("1", "d01"): 3, ("1", "d02"): 2}
    assert len(records_of(config)) == 4


@pytest.mark.parametrize(
    "change", [{"exclude_topics": ["1"]}, {"pool": {"depth": 1}}, {"runs": 1}], ids=str
)
def test_spent_money_stays_spent(cli, tmp_path, change):
    settings = {"judging": {"cost": {"per_judgment": 10}}, "pool": {"budget": {"money": 80}}}
    work(assignments_of(config := make_campaign(tmp_path, **settings)), "first")
    assert len(records_of(config)) == 8
    for run in (tmp_path / "runs").iterdir():
        run.unlink()
    pool = settings["pool"] | change.get("pool", {})
    config = make_campaign(tmp_path, **{**settings, **change, "pool": pool})
    assert assignments_of(config).hand("first") == []
    assert track_of(config).effort.cost.money == status_of(cli, config)["cost"]["money"] == 80


def test_each_assessor_has_their_own_rates(cli, tmp_path):
    people = [{"name": "first", "cost": {"per_judgment": 2}}, {"name": "second"}]
    judging = {"assessors": people, "cost": {"hourly_rate": 36}}
    assignments = assignments_of(config := make_campaign(tmp_path, judging=judging))
    assignments.answer("first", KEY, 1, 1000)
    assignments.answer("second", (1, "d01"), 1, 100)
    assert track_of(config).effort.cost.money == status_of(cli, config)["cost"]["money"] == 2 + 1
    simulated = {**judging, "ledger": None, "truth": "truth.txt"}
    # The first has topics 1 and 3, at 2 a judgment; the second has topic 2, at 30 s and 36 an hour.
    cost = track_of(make_campaign(tmp_path, judging=simulated)).effort.cost
    assert cost.money == near(24 * 2 + 12 * 0.3)


def test_a_budget_goes_by_the_rates_of_whoever_asks(tmp_path):
    people = [{"name": "first", "cost": {"per_judgment": 30}}, {"name": "second"}]
    judging = {"assessors": people, "cost": {"per_judgment": 1}}
    config = make_campaign(tmp_path, topics=1, judging=judging, pool={"budget": {"money": 35}})
    work(assignments := assignments_of(config), "first")
    work(assignments, "second")
    assert track_of(config).effort.cost.money == 35


def test_withdrawn_answers_return_to_the_queue_and_their_hours_stay(cli, tmp_path):
    config = make_campaign(tmp_path, topics=2, docs=2, judging={"cost": {"hourly_rate": 36}})
    work(assignments := assignments_of(config), "first", seconds=100)
    said = cli("judgments", "withdraw", config, "--assessor", "First", "--topic", "02").out
    assert "Withdrew 2 answers" in said
    assert {topic for topic, _ in grades(track_of(config))} == {"1"}
    work(assignments, "second", seconds=50)
    status = status_of(cli, config)
    hours = {each["assessor"]: each["hours"] * 3600 for each in status["assessors"]}
    assert hours == {"first": near(400), "second": near(100)}
    assert status["cost"]["money"] == track_of(config).effort.cost.money == near(5)
    cli("judgments", "withdraw", config, "--undo", 1)
    assert len(cli("judgments", "export", config, "--current").rows) == 6
    assert "already" in cli("judgments", "withdraw", config, "--undo", 1, code=1).err


def test_withdrawing_since_a_time_brings_an_earlier_answer_back(cli, bring, tmp_path):
    config = make_campaign(tmp_path)
    rows = "1,d01,2,2021-01-01\n1,d01,0,2021-03-01\n1,d02,0,2021-03-01\n"
    bring(config, "topic,docid,grade,time\n" + rows, "--assessor", "first")
    cli("judgments", "withdraw", config, "--assessor", "first", "--since", "2021-02-01")
    assert grades(track_of(config)) == {("1", "d01"): 2}


def test_a_withdrawn_import_costs_nothing_and_can_come_again(cli, bring, tmp_path):
    config, text = make_campaign(tmp_path), "topic,docid,grade,seconds\n1,d01,1,360\n"
    assert "import 1" in bring(config, text, "--assessor", "frist").out
    cli("judgments", "withdraw", config, "--import", 1)
    assert status_of(cli, config)["cost"]["hours"] == 0
    for name in ("first", "frist"):
        assert "Imported 1" in bring(config, text, "--assessor", name).out
    assert track_of(config).effort.cost.hours == near(0.2)


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--assessor", "frist"], 1, "Did you mean `first`?"),
        (["--assessor", "first", "--topic", "9"], 1, "no topic `9`"),
        (["--assessor", "first", "--topic", "2"], 1, "no standing answers"),
        (["--assessor", "first", "--since", "Monday"], 2, "is no time"),
        (["--import", 3], 1, "there is no import 3"),
        ([], 2, "one of"),
    ],
)
def test_a_withdrawal_that_matches_nothing_is_refused(cli, tmp_path, options, code, message):
    assignments_of(config := make_campaign(tmp_path)).answer("first", KEY, 1, 1)
    assert message in cli("judgments", "withdraw", config, *options, code=code).err
    assert len(records_of(config)) == 1


def test_a_name_that_the_config_lacks_is_refused(bring, tmp_path):
    config = make_campaign(tmp_path, judging=TWO)
    assert (
        "Did you mean `first`?" in bring(config, "1 0 d01 1\n", "--assessor", "frist", code=1).err
    )
    assert not (tmp_path / "judgments.db").exists()


def test_a_dry_run_says_what_would_happen_and_changes_nothing(bring, tmp_path):
    config, options = make_campaign(tmp_path), ("--assessor", "first", "--dry-run")
    assert "Would import 1 record" in bring(config, "1 0 d01 1\n", *options).out
    assert not (tmp_path / "judgments.db").exists()
    with closing(assignments_of(config)) as assignments:
        assignments.answer("first", KEY, 3, 1)
    before = (tmp_path / "judgments.db").read_bytes()
    assert "1 replacing an earlier grade" in bring(config, "1 0 d01 1\n", *options).out
    assert (tmp_path / "judgments.db").read_bytes() == before


def test_a_sheet_holds_its_pairs_until_it_returns_expires_or_is_recalled(cli, bring, tmp_path):
    config = make_campaign(tmp_path, topics=1, docs=5)
    sheet = ("judgments", "export", config, "--sheet", "--assessor", "first", "--limit", 3)
    rows = cli(*sheet).rows
    assert cli(*sheet).rows == rows
    work(assignments := assignments_of(config), "second")
    assert {r.docid for r in records_of(config)}.isdisjoint(row["docid"] for row in rows)
    assert assignments.idle_reason("second") == "wait"
    assert assignments_of(config, clock=lambda: 1e11).hand("third")
    (tmp_path / "judgments.db.leases").unlink()
    assert "twice" not in bring(config, filled(rows, d00=1), "--assessor", "first").out
    assert "2 pairs" in cli("judgments", "recall", config, "--assessor", "first").out
    work(assignments, "second")
    said = bring(config, filled(rows, d00=1, d01=0, d02=0), "--assessor", "first")
    assert "2 paid for twice" in said.out


def test_sheets_share_the_topics_and_the_overlap(cli, tmp_path):
    config = make_campaign(tmp_path, topics=2, docs=10, judging={**TWO, "panel": {"overlap": 0.5}})
    sheet = ("judgments", "export", config, "--sheet", "--assessor")
    for name in ("first", "second"):
        cli(*sheet, name)
    pairs = [{(r["topic"], r["docid"]) for r in cli(*sheet, n).rows} for n in ("first", "second")]
    wanted = assignments_of(config).track.dispatcher.wanted
    assert (len(pairs[0] | pairs[1]), len(pairs[0]) + len(pairs[1])) == (20, wanted.sum())


def test_the_terminal_comes_back_to_a_revision_that_is_undone(cli, tmp_path):
    assignments = assignments_of(config := make_campaign(tmp_path))
    for grade in (1, 3):
        assignments.answer("first", KEY, grade, 1)
    cli("judge", config, "--assessor", "first", stdin=b"u\n2\n0\n")
    assert grades(track_of(config)) == {("1", "d01"): 2, ("1", "d00"): 0}


def test_an_adjudicators_rates_do_not_price_the_work_to_come(cli, tmp_path):
    people = [
        {"name": "first", "topics": ["1"], "cost": {"per_judgment": 4}},
        {"name": "second", "cost": {"per_judgment": 1}},
        {"name": "third", "cost": {"per_judgment": 1000}},
    ]
    judging = {"assessors": people, "panel": {"adjudicator": "third"}}
    config = make_campaign(tmp_path, judging=judging, pool={"budget": {"money": 75}})
    (row,) = cli("plan", config, "--depths", 12, "--format", "csv").rows
    assert float(row["cost"]) == near(12 * 4 + 24 * 1)
    assert status_of(cli, config)["progress"]["to_do"] == 36


def test_a_sheet_is_not_imported_under_anothers_name(cli, bring, tmp_path):
    config = make_campaign(tmp_path, topics=1, judging=TWO)
    rows = cli("judgments", "export", config, "--sheet", "--assessor", "second").rows
    said = bring(config, filled(rows, d01=1), "--assessor", "first", code=1).err
    assert "on the sheet of `second`" in said


def test_a_sheet_of_a_topic_that_was_excluded_meanwhile_is_paid_for(cli, bring, tmp_path):
    judging = {"cost": {"per_judgment": 10}}
    config = make_campaign(tmp_path, judging=judging)
    rows = cli("judgments", "export", config, "--sheet", "--assessor", "first").rows
    config = make_campaign(tmp_path, judging=judging, exclude_topics=["1"])
    assert "not scored" in bring(config, filled(rows, d01=1), "--assessor", "first").err
    assert status_of(cli, config)["cost"]["money"] == 10


def test_withdrawn_and_piped_answers_do_not_set_the_pace(cli, tmp_path):
    assignments = assignments_of(config := make_campaign(tmp_path))
    for name, doc, seconds in (("first", "d00", 40), ("second", "d01", 2), ("third", "d02", 0)):
        assignments.answer(name, (0, doc), 1, seconds)
    assignments.withdraw_answers("second")
    assert status_of(cli, config)["seconds_per_judgment"] == 40
