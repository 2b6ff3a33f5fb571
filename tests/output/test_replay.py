import json
import shutil

import pytest
from helpers import SMALL, column, near, table
from people import make_campaign


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_replay_survives_an_edited_config_and_a_move(cli, tiny, tmp_path):
    config = tiny / "campaign.yaml"
    config.write_text(config.read_text().replace("    pool: {depth: 3}\n", ""))
    cli("run", config, "--out", tiny / "out", "--seed", 5)
    config.write_text("broken: [")
    moved = tiny.rename(tmp_path / "moved")
    before = contents(moved)
    said = cli("replay", moved / "out")
    assert "identical" in said.out
    assert "config file" in said.err
    assert contents(moved) == before
    shutil.move(moved / "out", tmp_path / "alone")
    assert "--config" in cli("replay", "alone", code=1).err
    cli("replay", "alone", "--config", moved / "campaign.yaml")


def test_a_changed_input_is_named(cli, tiny):
    cli("run", tiny / "campaign.yaml", "--out", "out")
    qrels = tiny / "qrels.txt"
    qrels.write_text(qrels.read_text() + "\n")
    assert "qrels.txt changed.\nThe results are identical" in cli("replay", "out").out
    qrels.write_text(qrels.read_text().replace("TIDE-1 2", "TIDE-1 0"))
    said = json.loads(cli("replay", "out", "--format", "json", code=1).out)
    assert said["changed_inputs"] == {"qrels.txt": "changed"}
    assert "tiny/scores.csv" in said["different"]
    (tiny / "runs" / "north-rm3.txt").unlink()
    assert "runs/north-rm3.txt: this input is missing" in cli("replay", "out", code=1).err


def test_a_folder_with_pdf_charts_replays(cli, tiny, tmp_path):
    cli("run", tiny / "campaign.yaml", "--out", "out", "--export", "pdf")
    assert list(tmp_path.glob("out/tiny/charts/*.pdf"))
    assert "identical" in cli("replay", "out").out


def test_sweeps_and_generated_folders_replay(cli, write):
    campaign = {"tracks": [{"runs": SMALL, "studies": {}}]}
    cli("generate", write("g.yaml", json.dumps(campaign)), "--out", "made")
    assert "identical" in cli("replay", "made").out
    sweep = write("s.yaml", json.dumps({**campaign, "sweep": {"vary": {"pool.depth": [2, 5]}}}))
    cli("run", sweep, "--out", "swept", "--jobs", 1, "--seed", 3)
    assert "identical" in cli("replay", "swept", "--jobs", 1).out
    assert "sweep" in cli("replay", "swept", "--timeline", code=1).err


@pytest.mark.parametrize("manifest", [None, "{", "[]", '{"tool": "campaign", "format": 1}'])
def test_another_folder_is_refused(cli, write, manifest):
    write("out/manifest.json" if manifest else "out/other", manifest or "")
    assert "campaign run" in cli("replay", "out", code=1).err


def test_a_timeline_ends_at_the_results(cli, tiny, tmp_path):
    cli("run", tiny / "campaign.yaml", "--out", "out")
    assert "Leaders by bpref" in cli("replay", "out", "--timeline").out
    rows = cli("replay", "out", "--timeline", "--format", "csv").rows
    last = {(row["run"], row["measure"]): row["value"] for row in rows}
    scores = table(tmp_path / "out/tiny/scores.csv")
    assert last.items() <= {(row["run"], row["measure"]): row["value"] for row in scores}.items()
    assert cli("replay", "out", "--at", 0, "--format", "csv").rows[-1]["judgments"] == "0"


def test_a_ledger_is_played_in_the_order_judged(cli, tmp_path, write):
    config = make_campaign(tmp_path)
    qrels = write("q", "3 0 d05 1\n2 0 d01 1\n1 0 d00 0\n1 0 d01 0\n")
    cli("judgments", "import", config, qrels, "--assessor", "first")
    cli("run", config, "--out", "out")
    assert "identical" in cli("replay", "out").out
    rows = cli("replay", "out", "--timeline", "--at", 2, "--format", "csv").rows
    assert [column(rows, name)[-1] for name in ("relevant", "hours")] == [2, near(1 / 60)]
    cli("judge", config, "--assessor", "first", stdin=b"1\n")
    assert "judgments.db changed" in cli("replay", "out", code=1).out
