"""A model's labels stay apart from people's judgments."""

import json
from pathlib import Path

import pytest
from helpers import graded, grades, near, table
from people import assignments_of, make_campaign, named

import campaign

PRICES = {"per_judgment": 10, "per_million_tokens": 2, "tokens_per_judgment": 500_000}
AS_MODEL = ("--assessor", "labeller", "--model-labelled")


def judged(file):
    return "".join(line for line in Path(file).read_text().splitlines(True) if "-1" not in line)


@pytest.mark.parametrize("model_first", [True, False])
def test_a_persons_grade_beats_a_models(cli, write, tmp_path, model_first):
    config = make_campaign(tmp_path, judging={"assessors": named("first", "second")})
    imports = [
        (write("model", graded("d00=3 d01=2 d02=1")), *AS_MODEL),
        (write("person.csv", "topic,docid,grade\n1,d00,0\n1,d02,?\n"), "--assessor", "first"),
    ]
    for arguments in imports if model_first else reversed(imports):
        cli("judgments", "import", config, *arguments)
    cli("run", config, "--out", "out")
    assert judged("out/main/qrels.txt") == graded("d00=0")
    assert judged("out/main/qrels-filled.txt") == graded("d00=0 d01=2")
    assert {row["assessor"] for row in table("out/main/judgments.csv")} == {"first"}


def test_a_model_uses_none_of_the_peoples_budget_or_queue(cli, write, tmp_path):
    settings = {"judging": {"cost": PRICES}, "pool": {"budget": {"money": 20}}}
    config = make_campaign(tmp_path, topics=1, docs=4, **settings)
    cli("judgments", "import", config, write("m", graded("d00=3 d01=0 d02=1 d03=0")), *AS_MODEL)
    assert "already judged" not in cli("plan", config).out
    assert "2 answers saved" in cli("judge", config, "--assessor", "first", stdin=b"1\n0\n1\n").err
    track = campaign.run(config).tracks[0]
    assert (track.effort.cost.money, track.model.cost, track.agreement.shared) == (20, near(4), 0)
    assert track.progress.team == 1


@pytest.mark.parametrize("source", ["none", "ledger", "import", "recorded"])
def test_without_a_persons_grade_a_campaign_runs_on_the_models(cli, write, tmp_path, source):
    labels = write("model", graded("d00=3 d01=0 d02=1"))
    write("people", graded("d00=-1"))
    judging = {"ledger": "judgments.db" if source in ("ledger", "import") else None}
    judging |= {"recorded": "people" if source == "recorded" else None}
    judging |= {"model_labels": [] if source == "import" else "model"}
    config = make_campaign(tmp_path, judging=judging)
    if source == "import":
        cli("judgments", "import", config, labels, *AS_MODEL)
    result = campaign.run(config)
    assert result.findings()[0].startswith("No person has given a grade yet")
    runs = tmp_path / "runs"
    with pytest.warns(campaign.InputNotice):
        assert result.tracks[0].scores["map"] == campaign.evaluate(labels, runs, "map")["map"]
    assert result.tracks[0].effort.cost.hours == 0
    result.save("out")
    assert (judged("out/main/qrels.txt"), judged("out/main/qrels-filled.txt")) == (
        "",
        labels.read_text(),
    )
    cli("replay", "out")


def test_samples_and_fractions_become_their_rounded_mean(cli, write, tmp_path):
    write("one", graded("d00=3 d01=0 d01=1 d02=1.4 d03=-1") + graded("d00=2", "03"))
    write("two", graded("d04=0 d04=1 d04=0"))
    write("people", graded("d00=0 d05=1"))
    judging = {"ledger": None, "recorded": "people", "model_labels": ["one", "two"]}
    config = make_campaign(tmp_path, judging=judging)
    cli("run", config, "--out", "out")
    assert judged("out/main/qrels.txt") == graded("d00=0 d05=1")
    expected = graded("d00=0 d01=1 d02=1 d04=0 d05=1") + graded("d00=2", "03")
    assert judged("out/main/qrels-filled.txt") == expected
    summary = json.loads(Path("out/results.json").read_text())["tracks"][0]["judging"]
    assert (summary["judgments"], summary["model_labels"]["added"]) == (2, 4)


def test_a_simulation_is_not_changed_by_them(write, tmp_path):
    write("model", graded("d00=3 other=1"))
    judging = {"ledger": None, "truth": "truth.txt", "cost": {"per_judgment": 1}}
    plain = campaign.run(make_campaign(tmp_path, judging=judging)).tracks[0]
    judging["model_labels"] = "model"
    track = campaign.run(make_campaign(tmp_path, judging=judging)).tracks[0]
    assert (grades(track), track.effort.cost) == (grades(plain), plain.effort.cost)
    assert track.model.added == 1


def test_any_export_keeps_them_a_models(cli, write, tmp_path):
    config = make_campaign(tmp_path)
    cli("judgments", "import", config, write("m", graded("d00=3 d00=2")), *AS_MODEL)
    assignments_of(config).answer("first", (0, "d01"), 1, 1)
    for options in ([], ["--current"]):
        export = write("export.csv", cli("judgments", "export", config, *options).out)
        copy = make_campaign(tmp_path / f"copy{len(options)}")
        cli("judgments", "import", copy, export)
        track = campaign.run(copy).tracks[0]
        assert (grades(track), track.model.filled.grade[0]) == ({("1", "d01"): 1}, 3)


def test_a_faulty_file_gets_its_line(cli, write, tmp_path):
    write("model", graded("d00=3 d01=high"))
    config = make_campaign(tmp_path, judging={"model_labels": "model"})
    assert "model:2: the grade `high`" in cli("check", config, code=1).out
