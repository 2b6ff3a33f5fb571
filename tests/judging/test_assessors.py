"""Assessor models, panels and agreement."""

from collections import Counter

import numpy as np
import pytest
from helpers import SMALL, graded, grades, near, ranked, table
from scipy.special import expit, logit
from scipy.stats import norm

import campaign
from campaign.core.judge import Judgments
from campaign.judging.agreement import agreement
from campaign.judging.merging import merged
from campaign.judging.presets import PRESETS


@pytest.fixture
def judge(run_track, write):
    """The grades that one assessor gives a topic's documents, seen in order."""

    def given(truth, pool=None, **assessor):
        docs = [f"d{n:05}" for n in range(len(truth))]
        write("run", ranked(" ".join(docs)))
        write("qrels", graded(" ".join(f"{d}={g}" for d, g in zip(docs, truth, strict=True))))
        judging = {"truth": "qrels", "complete": False, "assessors": [assessor]}
        track = run_track(runs="run", judging=judging, pool=pool or {}, studies={}, measures="map")
        return track.qrels.grade[track.qrels.judged]

    return given


TRUTH = np.tile([1, 0, 0, 0], 2500)


@pytest.mark.parametrize(
    ("assessor", "found", "passed"),
    [
        ({"miss": 0.2, "false_alarm": 0.1}, 0.8, 0.1),
        (
            {"model": "signal-detection", "discrimination": 2, "strictness": 0.5},
            norm.cdf(0.5),
            norm.cdf(-1.5),
        ),
        ({"matrix": [[0.7, 0.3], [0.4, 0.6]]}, 0.6, 0.3),
        ({"preset": "laboratory"}, 0.77, 0.27),
        ({"model": "random"}, 0.25, 0.25),
        ({"model": "optimistic"}, 1, 0.25),
        ({"model": "pessimistic"}, 0.25, 0),
        ({"model": "unenthusiastic"}, 0, 0),
    ],
)
def test_rates(judge, assessor, found, passed):
    said = judge(TRUTH, **assessor) > 0
    assert [said[TRUTH == 1].mean(), said[TRUTH == 0].mean()] == pytest.approx(
        [found, passed], abs=0.025
    )


@pytest.mark.parametrize("pool", [{}, {"strategy": "max-mean"}], ids=["at once", "one by one"])
@pytest.mark.parametrize(
    ("assessor", "truth", "expected"),
    [
        ({"model": "unenthusiastic", "alternating": True}, "2200", "0201"),
        # Patience lasts (1 + 3) / (1 + 8) of eight documents, so through the fourth.
        ({"model": "disgruntled"}, "10020100", "10020000"),
        ({"model": "lazy"}, "00000121", "00000000"),
        ({"model": "lazy"}, "01000110", "01000110"),
        ({"model": "lazy", "beta": 8}, "11121110", "11121111"),
        ({"model": "markovian", "inertia": 1}, "2002", "2112"),
    ],
)
def test_models_that_depend_on_the_order(judge, pool, assessor, truth, expected):
    assert "".join(map(str, judge(list(truth), pool, **assessor))) == expected


def test_fatigue_grows_towards_the_prior(judge):
    wrong = judge(TRUTH, model="fatigued", stamina=2000) != TRUTH
    tired = 1 - np.exp(-np.arange(len(TRUTH)) / 2000)
    expected = (tired * 2 * 0.25 * 0.75).reshape(5, -1).mean(axis=1)
    assert wrong.reshape(5, -1).mean(axis=1) == pytest.approx(expected, abs=0.03)


def test_highly_ranked_documents_are_passed_more_often(judge):
    said = judge([0] * 4000, model="rank-dependent", false_alarm=0.8, slope=0.7)
    expected = expit(logit(0.8) - 0.7 * np.log(np.arange(1, 4001) / 10))
    assert said.reshape(4, -1).mean(axis=1) == pytest.approx(
        expected.reshape(4, -1).mean(axis=1), abs=0.03
    )


@pytest.mark.parametrize("model", ["random", "optimistic", "rank-dependent", "signal-detection"])
def test_a_label_does_not_depend_on_the_depth_or_the_strategy(run_track, model):
    shared = {"runs": SMALL, "judging": {"assessors": [{"model": model}]}, "studies": {}}
    deep = grades(run_track(pool={"depth": 50}, **shared))
    assert (
        grades(run_track(pool={"depth": 9, "strategy": "hedge", "budget": 9}, **shared)).items()
        <= deep.items()
    )


def judgments(rows, adjudications=()):
    """From a list of grades for each pair. Assessor n gives the nth."""
    flat = [(pair, who, grade) for pair, row in enumerate(rows) for who, grade in enumerate(row)]
    pair, who, grade = np.array(flat).T
    return Judgments(pair, who, grade, grade * 0.0, np.isin(np.arange(len(flat)), adjudications))


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("majority", [1, 2, 0, 2, 1, -1]),
        ("lowest", [0, 0, 0, 1, 1, -1]),
        ("highest", [2, 2, 2, 2, 1, -1]),
    ],
)
def test_merging(rule, expected):
    made = judgments([[0, 1, 2], [2, 0], [0, 2], [1, 2, 2], [-1, 1], [-1, -1]])
    assert merged(made, rule, 1).tolist() == expected


def test_a_ruling_stands():
    assert merged(judgments([[1, 1], [1, 2, 0]], adjudications=[4]), "adjudicator", 1).tolist() == [
        1,
        0,
    ]


def test_dawid_skene_finds_the_careful_assessors():
    random = np.random.default_rng(0)
    truth = random.random(3000) < 0.3
    made = judgments(
        (truth[:, None] ^ (random.random((3000, 5)) < [0.45, 0.45, 0.4, 0.05, 0.1])) * 1
    )
    right = {rule: np.mean(merged(made, rule, 1) == truth) for rule in ("majority", "dawid-skene")}
    assert right["majority"] < 0.88 < 0.93 < right["dawid-skene"]


def test_agreement_on_krippendorffs_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011), where the ordinal α is 0.815."""
    coders = ["123321412---", "1233224125-3", "-3332342251-", "12332441251-"]
    rows = [
        (unit, who, int(g))
        for who, row in enumerate(coders)
        for unit, g in enumerate(row)
        if g != "-"
    ]
    assert agreement(*np.array(rows).T, 1).alpha == near(0.815, 3)


def test_kappa_and_overlap_by_hand(cli, write):
    # Both say yes to 20 and no to 15; they differ on 5 and 10. Chance agreement is 0.5.
    answers = [(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 10 + [(0, 0)] * 15
    files = [
        write(f"q{who}", graded(" ".join(f"d{n}={a[who]}" for n, a in enumerate(answers))))
        for who in (0, 1)
    ]
    row = cli("agreement", *files, "--format", "csv").rows[0]
    assert (float(row["kappa"]), float(row["overlap"])) == pytest.approx((0.4, 20 / 35))
    assert (
        cli("agreement", *files, "--matrix", "--format", "csv").out
        == "grade,0,1\n0,0.6,0.4\n1,0.2,0.8\n"
    )


def test_a_panel_shares_topics_and_adjudicates(run_track, tmp_path):
    people = [
        {"name": "a", "miss": 0.4, "topics": [3, 4]},
        {"name": "b", "miss": 0.4},
        {"name": "c"},
        {"name": "chair"},
    ]
    judging = {
        "assessors": people,
        "panel": {"overlap": 0.3, "adjudicator": "chair"},
        "cost": {"adjudication_seconds": 90},
    }
    track = run_track(runs=SMALL, judging=judging, studies={})
    by_pair, final = {}, grades(track)
    for row in table(tmp_path / "out/main/judgments.csv"):
        by_pair.setdefault((row["topic"], row["docid"]), []).append(
            (row["assessor"], int(row["grade"]))
        )
    assert {topic for (topic, _), made in by_pair.items() if made[0][0] == "a"} == {"3", "4"}
    sizes = Counter(map(len, by_pair.values()))
    assert 1 - sizes[1] / len(by_pair) == pytest.approx(0.3, abs=0.03)
    for pair, made in by_pair.items():
        assert len({name for name, _ in made}) == len(made)
        assert (made[-1][0] == "chair") == (len(made) > 1 and made[0][1] != made[1][1])
        assert made[-1][1] == final[pair]
    assert sizes[3]
    assert track.effort.cost.hours * 3600 == pytest.approx(
        30 * sizes[1] + 60 * sizes[2] + 150 * sizes[3]
    )
    assert track.agreement.shared == sizes[2] + sizes[3]


def test_the_noise_study(run_track):
    study = {"assessor_noise": {"rates": [0, 0.1, 0.5], "errors": "balanced", "trials": 30}}
    track = run_track(runs=SMALL, studies=study, measures="map")
    none, some, much = track.studies.levels
    assert (none.tau, none.winner_changes) == (1, 0)
    assert some.tau > much.tau
    assert some.winner_changes <= much.winner_changes
    assert much.relevant == pytest.approx(track.effort.relevant, rel=0.05)
    assert much.relevant_share == pytest.approx(none.relevant_share / 2, rel=0.1)


SETS = [("dl19", f"pairs/assessor-{n}.txt") for n in range(1, 9)] + [
    ("llmjudge", f"model-labelled/{name}.txt")
    for name in (
        "Olz-gpt4o",
        "RMITIR-llama70B",
        "TREMA-direct",
        "h2oloo-zeroshot2",
        "willia-umbrela1",
    )
]


@pytest.mark.parametrize(("folder", "file"), SETS)
def test_a_fitted_assessor_agrees_with_nist_as_the_real_one_does(
    data, cli, write, run_track, folder, file
):
    nist, real = data / "assessors" / folder / "nist.txt", data / "assessors" / folder / file
    lines = [line.split() for line in real.read_text().splitlines()]
    write("run", "".join(sorted({f"{topic} Q0 {doc} 0 0 t\n" for topic, _, doc, _ in lines})))
    judging = {
        "truth": str(nist),
        "assessors": [{"fit": {"reference": str(nist), "labels": str(real)}}],
    }

    def kappa(other):
        return float(cli("agreement", nist, other, "--format", "csv").rows[0]["kappa"])

    simulated = []
    for seed in range(5):
        run_track(seed, runs="run", judging=judging, pool={"depth": 9999}, studies={})
        simulated.append(kappa("out/main/qrels.txt"))
    assert np.mean(simulated) == pytest.approx(kappa(real), abs=0.03)


def test_the_llm_preset_is_its_sources_matrix(data, cli):
    folder = data / "assessors" / "llmjudge"
    files = folder / "nist.txt", folder / "model-labelled" / "willia-umbrela1.txt"
    rows = cli("agreement", *files, "--matrix", "--format", "csv").rows
    matrix = [[round(float(row[grade]), 3) for grade in "0123"] for row in rows]
    assert matrix == PRESETS["llm"].parameters["matrix"]


@pytest.mark.parametrize(
    ("judging", "message"),
    [
        ({"assessors": [{"model": "flip", "mis": 0.1}]}, "Did you mean `miss`?"),
        ({"assessors": [{"miss": 1.5}]}, "less than or equal to 1"),
        ({"assessors": [{"model": "perfect", "miss": 0.1}]}, "has no setting `miss`"),
        ({"assessors": [{"model": "confusion"}]}, "needs `matrix`"),
        ({"assessors": [{"matrix": [[0.5, 0.2], [0, 1]]}]}, "adding up to 1"),
        ({"assessors": [{"preset": "lab"}]}, "no preset"),
        ({"assessors": [{"topics": [1]}]}, "nobody has topic 2"),
        ({"assessors": [{"topics": [99]}]}, "has no topic 99"),
        ({"panel": {"overlap": 0.5}}, "needs 2 assessors"),
        ({"panel": {"adjudicator": "x"}}, "is no assessor"),
        ({"cost": {"seconds_per_word": 0.02}}, "lengths are unknown"),
        ({"cost": {"per_million_tokens": 3}}, "no tokens are counted"),
    ],
)
def test_bad_settings(run_track, judging, message):
    with pytest.raises(campaign.InputError) as error:
        run_track(runs=SMALL, judging=judging)
    assert message in str(error.value)
