"""`init` accounts for every file, and hides no fault."""

import csv
import gzip
import shutil

import pytest
from helpers import graded, ranked, table


@pytest.fixture
def past(tiny):
    (tiny / "campaign.yaml").unlink()
    return tiny


def groups(folder):
    with (folder / "runs.tsv").open(encoding="utf-8") as file:
        return {row["file"]: row["group"] for row in csv.DictReader(file, delimiter="\t")}


@pytest.mark.parametrize("layout", ["table", "folder", "flat", "linked"])
def test_the_config_runs(cli, past, write, tmp_path, layout):
    write("tiny/scores.csv", "run,map\nnorth-bm25,0.5\n")
    write("tiny/runs/README", "Sent by mail.")
    if layout != "table":
        (past / "runs.tsv").unlink()
    if layout == "flat":
        for run in list((past / "runs").glob("*.txt")):
            shutil.move(run, past / f"{run.stem} #1")
    if layout == "linked":
        (past / "runs").symlink_to(shutil.move(past / "runs", tmp_path / "elsewhere"))
        (past / "runs" / "loop").symlink_to(past)
    printed = cli("init", past).out
    assert all(name in printed for name in ("scores.csv", "README", "qrels.txt", "topics.txt"))
    assert "topics: topics.txt" in (past / "campaign.yaml").read_text()
    cli("run", past / "campaign.yaml", "--out", "out")
    rows = table("out/main/scores.csv", measure="map")
    assert (len(rows), len({row["group"] for row in rows})) == (4, 3)


@pytest.mark.parametrize("with_table", [True, False])
@pytest.mark.parametrize("folder", ["runs/", ""])
@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(ranked("a b").encode())[:-9],
        "1 Q0 a 1 2.0\n1 Q0 b 2 1.0\n",
        "",
        ranked("a b c") + "3 Q0 broken\n",
    ],
    ids=["truncated", "five columns", "empty", "one line"],
)
def test_a_faulty_run_is_named_and_fails_the_check(cli, past, write, with_table, folder, content):
    if not with_table:
        (past / "runs.tsv").unlink()
    name = "east" if folder else "east.run"
    write(f"tiny/{folder}{name}", content)
    assert name in cli("init", past).err
    assert "invalid: fail" in (past / "campaign.yaml").read_text()
    assert name in cli("check", past / "campaign.yaml", code=1).out


def test_a_run_that_the_table_lacks_fails_the_check(cli, past, write):
    write("tiny/runs/east.txt", (past / "runs" / "north-rm3.txt").read_text())
    assert "east.txt" in cli("init", past).out
    assert "does not list" in cli("check", past / "campaign.yaml", code=1).out


def test_a_run_that_comes_later_fails_the_check(cli, past, write):
    (past / "runs.tsv").unlink()
    cli("init", past)
    cli("check", past)
    write("tiny/runs/east.txt", ranked("a"))
    assert "east.txt" in cli("check", past, code=1).out


def test_a_new_run_may_be_named_beside_a_table(cli, tiny, write):
    late = write("late.txt", ranked("zzz"))
    assert "zzz" in cli("pool", late, "--table", tiny / "runs.tsv", "--depth", 1).out


@pytest.mark.parametrize(("name", "option"), [("qrels", "qrels"), ("topics", "topics")])
def test_the_user_chooses_between_two_files(cli, past, name, option):
    shutil.copy(past / f"{name}.txt", past / f"{name}-old.txt")
    assert f"`--{option} FILE`" in cli("init", past, code=1).err
    assert not (past / "campaign.yaml").exists()
    assert f"{name}-old.txt" in cli("init", past, f"--{option}", f"{name}.txt").out
    assert "-old" not in (past / "campaign.yaml").read_text()


def test_faulty_qrels_are_still_the_qrels(cli, past, write):
    write("tiny/qrels.txt", graded("a=1 b=0 a=0"))
    assert "qrels.txt:3: topic `1`, document `a` has two grades" in cli("init", past).err
    assert "two grades" in cli("check", past / "campaign.yaml", code=1).out


@pytest.mark.parametrize(
    "expected",
    [
        {"runs/TEAM_EN_Run.3.dat": "TEAM", "runs/TEAM_EN_Run.4.dat": "TEAM", "runs/Z-1.dat": "Z"},
        {"input.uog-a": "uog", "input.run1": ""},
        {"runs/north/1.txt": "north", "runs/south/final/bm25.txt": "south"},
    ],
)
def test_groups_are_proposed_from_the_names(cli, write, tmp_path, expected):
    for at, name in enumerate(expected):
        write(f"new/{name}", ranked("a b", tag=f"tag{at}"))
    assert "campaign plan" in cli("init", "new").out
    assert groups(tmp_path / "new") == expected
    cli("check", "new/campaign.yaml")


def test_nothing_is_overwritten(cli, tiny, tmp_path):
    assert "exists" in cli("init", tiny, code=1).err
    (tiny / "campaign.yaml").unlink()
    (tiny / "runs.tsv").write_text("my notes")
    assert "no `file` or `run` column" in cli("init", tiny).err
    assert (tiny / "runs.tsv").read_text() == "my notes"
    (tmp_path / "empty").mkdir()
    assert "no run file" in cli("init", "empty", code=1).err
