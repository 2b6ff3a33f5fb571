"""The output folder, and users' text within it."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from helpers import graded, ranked, table


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def test_the_same_seed_gives_the_same_bytes_for_any_jobs(cli):
    for jobs in (1, 3):
        cli("demo", "--out", f"jobs{jobs}", "--jobs", jobs)
    cli("demo", "--out", "other", "--seed", 8)
    assert contents("jobs1") == contents("jobs3")
    assert table("other/adhoc/scores.csv") != table("jobs1/adhoc/scores.csv")


@pytest.fixture
def run_tiny(cli, tiny):
    return lambda out="out", code=0: cli("run", tiny / "campaign.yaml", "--out", out, code=code)


def test_the_manifest_records_what_went_in(run_tiny, tiny, tmp_path):
    run_tiny()
    text = Path("out/manifest.json").read_text()
    manifest = json.loads(text)
    assert (
        manifest["inputs"]["qrels.txt"]
        == hashlib.sha256((tiny / "qrels.txt").read_bytes()).hexdigest()
    )
    assert len(manifest["inputs"]) == 7
    assert manifest["config"]["tracks"][0]["studies"]["depth"]["depths"] == [1, 2, 3]
    assert str(tmp_path) not in text


def test_a_folder_of_someone_elses_is_left_alone(run_tiny, write):
    write("out/manifest.json", '{"name": "an app"}')
    before = contents("out")
    assert "did not write" in run_tiny(code=1).err
    assert "is a file" in run_tiny("out/manifest.json", code=1).err
    assert contents("out") == before


def test_running_again_keeps_added_files_and_refuses_edited_ones(run_tiny, write):
    run_tiny()
    note = write("out/tiny/notes.txt", "mine")
    Path("out/empty").mkdir(0o700)
    mode = Path("out/empty").stat().st_mode
    run_tiny()
    assert note.read_text() == "mine"
    assert Path("out/empty").stat().st_mode == mode
    edited = write("out/report.md", "my edits")
    assert "report.md changed" in run_tiny(code=1).err
    assert edited.read_text() == "my edits"


def test_two_configs_do_not_share_a_default_folder(cli, tiny, tmp_path):
    other = shutil.copytree(tiny, tmp_path / "elsewhere" / "tiny")
    for _ in range(2):
        cli("run", tiny / "campaign.yaml")
    assert Path("results/tiny/report.md").exists()
    assert "another config" in cli("run", other / "campaign.yaml", code=1).err


def test_output_never_replaces_an_input(run_tiny, cli, write):
    run_tiny()
    config = write("c.yaml", "tracks: [{runs: tiny/runs, judging: {recorded: out/tiny/qrels.txt}}]")
    assert "replace the input" in cli("run", config, "--out", "out", code=1).err


def test_users_text_stays_text(cli, write):
    write("qrels", graded("a=1 b=0"))
    write("runs/1", ranked("a b", tag="=SUM(A1)"))
    write("runs/2", ranked("b a", tag="[red]x|<b>y</b>"))
    config = 'name: "a\\e[2Jb"\ntracks: [{runs: runs, judging: {recorded: qrels}}]'
    printed = cli("run", write("c.yaml", config), "--out", "out").out
    assert "[red]x|<b>y</b>" in printed
    assert "\x1b" not in printed
    assert table("out/main/scores.csv")[0]["run"] == "'=SUM(A1)"
    assert r"\[red\]x\|&lt;b&gt;y&lt;/b&gt;" in Path("out/report.md").read_text()
