"""The generator, and its likeness to real campaigns."""

import json
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from helpers import ROOT, SMALL, column, table

import campaign


def test_trec8_like_matches_trec_8():
    """The figures were recomputed from the TREC-8 ad hoc runs and NIST's qrels."""
    tracks = [
        campaign.run(ROOT / "configs" / "trec8-like.yaml", seed=s).tracks[0].studies
        for s in range(1, 6)
    ]

    def means(study, measure, value):
        return np.mean(
            [[value(level) for level in t.levels_of(study, measure)] for t in tracks], axis=0
        )

    per_topic = means("depth", "map", lambda level: level.judgments / 50)
    assert per_topic == pytest.approx([30, 111, 203, 385, 912, 1737], rel=0.15)
    relevant = means("depth", "map", lambda level: level.relevant)
    assert relevant == pytest.approx([466, 1239, 1746, 2431, 3718, 4728], rel=0.15)
    taus = means("depth", "map", lambda level: level.tau)
    assert taus == pytest.approx([0.735, 0.892, 0.913, 0.945, 0.985, 1], abs=0.04)
    for measure, tau in (("map", 0.651), ("bpref", 0.812)):
        at_ten = means("reduction", measure, lambda level: level.tau * (level.level == "10")).sum()
        assert at_ten == pytest.approx(tau, abs=0.08)
    losses = [1 - r.left_out / r.full for t in tracks for r in t.left_out if r.measure == "map"]
    assert 0.004 < fmean(losses) < 0.016


def test_calibration_on_half_the_groups_predicts_the_whole_round(data, cli, write):
    folder = data / "trec-covid-r1"
    header, *lines = (folder / "runs.tsv").read_text().splitlines()
    half = sorted({line.split("\t")[2] for line in lines})[::2]
    write(
        "half.tsv",
        "\n".join([header, *(f"{folder}/{x}" for x in lines if x.split("\t")[2] in half)]),
    )
    track = {
        "runs": {"table": "half.tsv"},
        "pool": {"depth": 7},
        "judging": {"truth": str(folder / "qrels.txt")},
    }
    rows = cli(
        "calibrate",
        write("c.yaml", json.dumps({"tracks": [track]})),
        "--groups",
        56,
        "--format",
        "csv",
    ).rows
    assert column(rows[:10], "ratio") == pytest.approx([1] * 10, abs=0.15)
    levels = campaign.run("c-synthetic.yaml").tracks[0].studies.levels_of("depth", "map")
    assert [each.judgments for each in levels] == pytest.approx(
        [1238, 2299, 3308, 5169, 6959], rel=0.15
    )
    assert [each.relevant for each in levels] == pytest.approx(
        [517, 871, 1178, 1604, 1951], rel=0.15
    )


def test_calibrate_replaces_only_its_own_unedited_config(cli, tiny):
    for _ in range(2):
        cli("calibrate", tiny / "campaign.yaml", "-o", "twin.yaml")
    cli("run", "twin.yaml")
    Path("twin.yaml").write_text(Path("twin.yaml").read_text() + "# mine\n")
    assert "exists" in cli("calibrate", tiny / "campaign.yaml", "-o", "twin.yaml", code=1).err


def test_written_files_replay_to_the_same_scores(cli, write):
    field = SMALL["synthetic"] | {"tied": 0.5, "short": 0.5, "pooled": 5, "documents": 10**9}
    config = write(
        "c.yaml", json.dumps({"tracks": [{"runs": {"synthetic": field}, "pool": {"depth": 10}}]})
    )
    cli("run", config, "--out", "direct")
    cli("generate", config, "--out", "files")
    notices = cli("run", "files/campaign.yaml", "--out", "replayed").err
    assert "heavy ties" in notices
    assert (
        len({len(path.read_text().splitlines()) for path in Path("files/main/runs").iterdir()}) > 1
    )
    for name in ("scores.csv", "studies.csv", "qrels.txt"):
        assert Path("direct/main", name).read_text() == Path("replayed/main", name).read_text()
    assert Path("files/main/qrels.txt").read_text() == Path("direct/main/qrels.txt").read_text()


def test_likeness_within_groups_and_families_and_manual_uniques(run_track):
    field = {
        "topics": 20,
        "groups": 12,
        "runs": 24,
        "length": 100,
        "neural": 0.4,
        "manual": 0.2,
        "family_likeness": 0.5,
    }
    track = run_track(runs={"synthetic": field}, studies=["bias"])
    group, kind = (
        np.array([getattr(e, key) for e in track.run_metadata]) for key in ("group", "type")
    )
    siblings, family = group[:, None] == group, (kind[:, None] == "neural") == (kind == "neural")
    overlap = track.findings["bias"].overlap
    assert overlap[siblings & ~np.eye(24, dtype=bool)].mean() > overlap[family & ~siblings].mean()
    assert overlap[family & ~siblings].mean() > overlap[~family].mean()
    assert track.findings["bias"].groups[0].group in group[kind == "manual"]


def test_complete_truth_gives_the_share_found_and_the_true_error(run_track, cli, tmp_path):
    track = run_track(
        runs=SMALL, pool={"depth": 5}, measures="map", studies={"depth": {"depths": [5]}}
    )
    cli("generate", "c.yaml", "--out", "files")
    true = cli(
        "eval", "files/main/truth.txt", "files/main/runs", "-m", "map", "--format", "csv"
    ).rows
    error = np.sqrt(
        fmean((float(row["value"]) - track.scores["map"][row["run"]]) ** 2 for row in true)
    )
    (level,) = table(tmp_path / "out/main/levels.csv")
    relevant = len(Path("files/main/truth.txt").read_text().splitlines())
    assert float(level["score_error"]) == pytest.approx(error)
    assert float(level["relevant_share"]) == pytest.approx(track.effort.relevant / relevant)


def test_neural_latecomers_are_underrated():
    track = campaign.run(ROOT / "configs" / "neural-latecomers.yaml").tracks[0]
    neural = np.array([metadata.type == "neural" for metadata in track.run_metadata])
    seen, true = track.scores.overall[0], track.fullest_scores[0]
    assert true[neural].mean() > true[~neural].mean()
    assert seen[neural].mean() < seen[~neural].mean()


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"runs": 3}, "fewer `runs` than `groups`"),
        ({"documents": 100}, "too few"),
        ({"neural": 0.7, "manual": 0.7}, "more than 1"),
        ({"topics": 100_000}, "over the limit"),
        ({"noise": -1}, "does not fit"),
    ],
)
def test_bad_parameters(run_track, field, message):
    with pytest.raises(campaign.InputError, match=message):
        run_track(runs={"synthetic": field})
