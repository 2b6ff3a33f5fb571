"""Published campaigns, and their published scores."""

import json
import re

import pytest
from helpers import ROOT, column, near, table

import campaign


def save_track(write, tmp_path, settings):
    result = campaign.run(write("c.yaml", json.dumps({"tracks": [settings]})))
    result.save(tmp_path / "out")
    return result.tracks[0]


@pytest.fixture(scope="module")
def round1(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("round1")
    campaign.run(ROOT / "configs" / "trec-covid-r1.yaml").save(out)
    return out / "round1"


def test_round_1_depth_study(round1):
    of_map, of_bpref = (
        table(round1 / "studies.csv", study="depth", measure=m) for m in ("map", "bpref")
    )
    assert column(of_map, "judgments") == [1238, 2299, 3308, 5169, 6959]
    assert column(of_map, "relevant") == [517, 871, 1178, 1604, 1951]
    assert column(of_map, "tau") == pytest.approx([0.8754, 0.9172, 0.9464, 0.9779, 1], abs=0.001)
    assert column(of_bpref, "tau") == pytest.approx([0.902, 0.932, 0.9425, 0.9667, 1], abs=0.001)
    assert column(of_map, "mean_score") == near([0.1466, 0.1534, 0.1541, 0.1530, 0.1501])
    assert column(of_bpref, "mean_score") == near([0.4494, 0.4141, 0.3960, 0.3625, 0.3371])
    assert (round1 / "qrels.txt").read_text().count(" -1\n") == 6


@pytest.mark.parametrize(
    ("measure", "mean", "worst"),
    [("map", -0.0117, [0.2515, 0.2023]), ("bpref", 0.0074, [0.4916, 0.4784])],
)
def test_round_1_leave_out(round1, measure, mean, worst):
    rows = table(round1 / "leave-out.csv", measure=measure)
    change = {row["run"]: float(row["left_out"]) - float(row["full"]) for row in rows}
    assert len(change) == 56
    assert sum(change.values()) / 56 == near(mean)
    assert min(change, key=change.get) == "xj4wang_run1"
    (row,) = (row for row in rows if row["run"] == "xj4wang_run1")
    assert [float(row["full"]), float(row["left_out"])] == near(worst)


@pytest.mark.parametrize(("name", "runs"), [("trec-covid-r1", 143), ("trec-covid-r2", 136)])
def test_official_scores(data, write, tmp_path, name, runs):
    measures = ["map", "bpref", "P@5", "nDCG@10"]
    settings = {
        "runs": {"table": str(data / name / "runs.tsv")},
        "judging": {"recorded": str(data / name / "qrels.txt")},
        "compat": "trec_eval-9",
        "measures": measures,
        "studies": {"depth": {}},
    }
    track = save_track(write, tmp_path, settings)
    official = table(data / name / "official-scores.csv")
    assert len(official) == runs
    for measure in measures:
        ours = {run: f"{value:.4f}" for run, value in track.scores[measure].items()}
        assert ours == {row["run"]: f"{float(row[measure]):.4f}" for row in official}
    assert (track.pool.depth, track.pool.basis) == (7, "coverage")
    if name == "trec-covid-r2":  # against its own depth-7 pool, depth 2 would seem enough
        assert track.findings["depth"].safe_levels[0].level.level == "5"


def test_pooled_runs_are_inferred_from_their_judged_shares(data, write, tmp_path):
    folder = data / "trec-covid-r1"
    settings = {
        "runs": str(folder / "runs"),
        "judging": {"truth": str(folder / "qrels.txt")},
        "studies": {},
    }
    track = save_track(write, tmp_path, settings)
    assert (track.pool.depth, track.pool.basis) == (7, "inferred")
    inferred = {track.run_metadata[at].name for at in track.pool.contributors}
    lines = (line.split("\t") for line in (folder / "runs.tsv").read_text().splitlines())
    assert {cells[1] for cells in lines if cells[4] == "yes"} <= inferred
    assert track.effort.pooled == pytest.approx(6959, rel=0.02)


@pytest.mark.parametrize(
    ("expected", "options", "qrels", "run"),
    [
        ("out.test", "", "qrels.test", "results.test"),
        ("out.test", "", "qrels.test.with-comments", "results.test"),
        ("out.comment.test", "", "qrels.comment.test", "results.comment.test"),
        ("out.test.a", "-m all_trec", "qrels.test", "results.test"),
        ("out.test.aq", "-m all_trec -q", "qrels.test", "results.test"),
        ("out.test.aqc", "-m all_trec -q -c", "qrels.test", "results.trunc"),
        ("out.test.aqcM", "-m all_trec -q -c -M100", "qrels.test", "results.trunc"),
        ("out.test.aql", "-m all_trec -mrelstring.20 -q -l2", "qrels.rel_level", "results.test"),
        (
            "out.test.meas_params",
            "-q -miprec_at_recall..10,.20,.25,.75,.50 -m P.5,7,3 -m recall.20,2000 "
            "-m Rprec_mult.5.0,0.2,0.35 -mutility.2,-1,0,0 -m 11pt_avg..25,.5,.75 "
            "-mndcg.1=3,2=9,4=4.5 -mndcg_cut.10,20,23.4 -msuccess.2,5,20",
            "qrels.test",
            "results.test",
        ),
    ],
)
def test_trec_eval_10_line_for_line(data, cli, expected, options, qrels, run):
    folder = data / "trec_eval-test"
    options = [*options.split(), "--compat", "trec_eval-10", "--format", "trec"]
    ours = cli("eval", folder / qrels, folder / run, *options).out.splitlines()
    theirs = (folder / expected).read_text().splitlines()
    theirs = [
        line for line in theirs if not re.match(r"(G|binG|Rndcg|ndcg_rel|relstring\S*)\s", line)
    ]
    # trec_eval drops the residual's tail, and scales graded RBP by uninitialised variables.
    exempt = ("rbp_resid", "rbp") if qrels == "qrels.rel_level" else ("rbp_resid",)
    assert [line.rsplit("\t", 1)[0] for line in ours] == [
        line.rsplit("\t", 1)[0] for line in theirs
    ]
    assert [line for line in ours if not line.startswith(exempt)] == [
        line for line in theirs if not line.startswith(exempt)
    ]


def test_clef_tar_replays_with_repair(data):
    track = campaign.run(ROOT / "configs" / "clef-tar2017.yaml").tracks[0]
    assert (len(track.scores.runs), len(track.scores.topics)) == (27, 30)
    assert track.effort.unjudged == 0
    assert [n.file.rsplit("/", 1)[1] for n in track.notices if n.kind == "excused-duplicate"] == [
        "sis.TMAL30Q_BM25.res.gz"
    ]


def test_check_finds_the_oddities_of_clef_tar(data, cli):
    rows = cli("check", data / "clef-tar2017" / "runs", "--format", "csv", code=1).rows

    def about(kind):
        return " ".join(row["file"] + row["cause"] for row in rows if row["kind"] == kind)

    assert "ECNU/run2" in about("crlf")
    assert "amc.run" in about("spaces")
    assert "8 files share the tag `UW`" in about("shared-tag")
    assert "8 runs have identical rankings: IIIT/run1" in about("identical")
    assert "IIIT/run1" in about("missing-topics")
    assert "sis.AL30Q_BM25.res.gzconstant scores" in about("ties")
    assert [row["kind"] for row in rows if row["severity"] == "error"] == ["duplicate"]
