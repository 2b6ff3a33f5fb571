import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, SMALL, column, table

import campaign


@pytest.fixture
def swept(write):
    def config(vary, **track):
        track = {"runs": SMALL, "measures": ["map"], "studies": {"depth": {"depths": [1]}}, **track}
        return write(
            "sweep.yaml", json.dumps({"sweep": {"vary": vary, "seeds": [1, 2]}, "tracks": [track]})
        )

    return config


def test_each_cell_is_the_campaign_with_those_settings(cli, swept, run_track):
    vary = {"pool.depth": [3, 9], "judging.assessors.0.miss": [0, 0.5]}
    config = swept(vary, judging={"assessors": [{"model": "flip"}]})
    cli("run", config, "--out", "one", "--jobs", 1)
    cli("run", config, "--out", "two", "--jobs", 2)
    assert Path("one/sweep.csv").read_bytes() == Path("two/sweep.csv").read_bytes()
    assert len(table("one/sweep.csv")) == 8 * 2
    alone = run_track(
        2, runs=SMALL, pool={"depth": 9}, judging={"assessors": [{"miss": 0.5}]}, measures="map"
    )
    cell = table(
        "one/sweep.csv", seed="2", **{"pool.depth": "9", "judging.assessors.0.miss": "0.5"}
    )
    assert column(cell, "mean_score") == [
        alone.scores.overall.mean(),
        alone.studies.rows[0].mean_score,
    ]


def test_an_interrupted_sweep_resumes_unless_an_input_changed(swept, tiny, tmp_path):
    config = swept({"pool.depth": [1, 2, 3]}, runs="tiny/runs", judging={"truth": "tiny/qrels.txt"})
    whole = campaign.sweep(config, tmp_path / "whole", jobs=1)

    def interrupted():
        def stop(step, done, total):
            if (step, done) == ("Running cells", 4):
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            campaign.sweep(config, tmp_path / "out", jobs=1, progress=stop)

    interrupted()
    assert not (tmp_path / "out").exists()
    resumed = campaign.sweep(config, tmp_path / "out", jobs=1)
    assert resumed.resumed == 4
    assert (tmp_path / "out/sweep.csv").read_bytes() == (tmp_path / "whole/sweep.csv").read_bytes()
    assert (whole.resumed, list(tmp_path.glob(".*"))) == (0, [])
    for file in ("qrels.txt", "runs/new.txt"):
        interrupted()
        with (tiny / file).open("a") as changed:
            changed.write("1 0 more 0\n" if file == "qrels.txt" else "1 Q0 TIDE-1 1 1 new\n")
        assert campaign.sweep(config, tmp_path / "out", jobs=1).resumed == 0


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"pool.dept": [1]}, "Did you mean `depth`?"),
        ({"pool.depth": [1, 0]}, "with pool.depth = 0"),
        ({"measures.5": ["map"]}, "leads to no setting"),
        ({"pool.depth": list(range(1, 200)), "pool.runs_per_group": list(range(1, 200))}, "limit"),
        ({"exclude_topics": [list(range(1, 13))]}, "no topic is left"),
    ],
)
def test_bad_sweeps(cli, swept, vary, message):
    assert message in cli("run", swept(vary), "--jobs", 2, code=1).err


def test_a_plugin_works_everywhere_a_built_in_does(swept, tiny, tmp_path):
    def command(*words):
        plugin = ROOT / "examples" / "plugin.py"
        line = [sys.executable, "-m", "campaign", "--plugin", plugin, *words]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    printed = command(
        "eval",
        tiny / "qrels.txt",
        tiny / "runs/north-bm25.txt",
        "-m",
        "hit_rr@3",
        "--format",
        "csv",
    )
    assert float(printed.split(",")[-1]) == pytest.approx((4 / 3 + 4 / 3 + 1) / 3)
    studies = {
        "strategies": {"names": [{"name": "popular", "top": 2}], "budgets": [4], "trials": 1}
    }
    config = swept(
        {"pool.budget": [5]}, pool={"strategy": "popular"}, measures=["hit_rr"], studies=studies
    )
    command("run", config, "--out", "out", "--jobs", "2")
    rows = table(tmp_path / "out/sweep.csv", seed="1", measure="hit_rr")
    assert [(row["strategy"], row["judgments"]) for row in rows] == [
        ("popular", "60"),
        ("popular(top=2)", "48"),
    ]
    assert "popular" in command("strategies")


def test_a_broken_plugin_gets_its_line(cli, write):
    assert (
        "mine.py:2: the plugin failed"
        in cli("--plugin", write("mine.py", "\n1 / 0\n"), "measures", code=1).err
    )
