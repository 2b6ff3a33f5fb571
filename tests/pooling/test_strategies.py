"""Each strategy on a small case worked by hand, and what all of them promise."""

import random
from dataclasses import replace

import numpy as np
import pytest
from candidates import candidates_of, labelled
from helpers import SMALL, grades, random_campaign, ranked, run_text, table

import campaign
from campaign.formats.qrels import parse_qrels
from campaign.formats.source import read_source
from campaign.pooling.strategy import start, strategy

BUILT_IN = """depth take-n borda comb-sum comb-mnz rrf rbp-a rbp-b ntcir uniform stratified rbp-c
move-to-front max-mean max-mean-ns thompson ucb hedge""".split()  # noqa: SIM905


def order(name, runs, relevant="", seed=0, **parameters):
    candidates = candidates_of(*map(ranked, runs), seed=seed)
    chooser, docs = start(name, parameters, candidates), []
    while len(proposed := chooser.propose(1)):
        docs.append(candidates.pairs.docs[proposed[0]])
        chooser.observe(labelled(proposed, [docs[-1] in relevant.split()]))
    return " ".join(docs)


def orders(name, runs, relevant, first):
    return {" ".join(order(name, runs, relevant, seed).split()[:first]) for seed in range(12)}


SCORED = [
    "1 Q0 a 1 9 A\n1 Q0 b 2 5 A\n1 Q0 c 3 1 A\n",
    "1 Q0 b 1 4 B\n1 Q0 d 2 3.25 B\n1 Q0 a 3 1 B\n",
    "1 Q0 d 1 2 C\n1 Q0 b 2 1 C\n",
]


@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        ("take-n", {}, [-1, -1, -3, -1]),
        # Rank sums 7.5, 5, 10.5 and 7, taken from the 11.5 of a document that no run has.
        ("borda", {}, [4, 6.5, 1, 4.5]),
        ("comb-sum", {}, [1, 1.5, 0, 1.75]),
        ("comb-mnz", {}, [1, 3, 0, 3.5]),
        ("rrf", {"c": 1}, [1 / 2 + 1 / 4, 1 / 3 + 1 / 2 + 1 / 3, 1 / 4, 1 / 3 + 1 / 2]),
        ("rbp-a", {"p": 0.5}, [0.625, 1, 0.125, 0.75]),
    ],
)
def test_priorities_of_a_b_c_d(name, parameters, expected):
    assert strategy.functions[name](candidates_of(*SCORED), **parameters) == pytest.approx(expected)


def test_ntcir_counts_runs_and_then_ranks():
    assert order("ntcir", ["a b c", "b d a", "d b"]) == "b d a c"


def test_depth_under_a_budget_goes_rank_by_rank():
    assert orders("depth", ["z y", "x w"], "", 2) == {"z x", "x z"}


TWINS = ["s x", "s x", "y z"]


def test_rbp_methods():
    # With p = 0.6, s weighs 0.8, x 0.48 and y 0.4. Judging s cuts the twins' residual to 0.6.
    assert order("rbp-a", TWINS, p=0.6) == "s x y z"
    assert order("rbp-b", TWINS, "s", p=0.6) == "s y x z"
    # C then gives x 0.48 × 0.6 × 0.7³ = 0.099 if s is relevant, or 0.008 if not; y has 0.05.
    assert order("rbp-c", TWINS, "s", p=0.6) == "s x y z"
    assert order("rbp-c", TWINS, "", p=0.6) == "s y x z"


def test_hedge():
    # g is 1, 0.5 and, unretrieved, 0.104. After s, the runs that were wrong weigh 0.1^0.448.
    assert order("hedge", TWINS, "s").startswith("s x")
    assert order("hedge", TWINS, "").startswith("s y")
    chooser = start("hedge", {}, candidates_of(*map(ranked, TWINS)))
    chooser.observe(labelled([0], [1]))
    assert chooser.weights()[0] == pytest.approx([1, 1, 0.356], abs=0.001)


RIVALS = ["g1 g2 g3 g4 g5", "p1 p2 p3 p4"]


@pytest.mark.parametrize("name", ["move-to-front", "max-mean-ns"])
def test_leaving_a_run_at_its_first_miss(name):
    assert orders(name, RIVALS, "g1 g2 g4", 4) == {"g1 g2 g3 p1", "p1 g1 g2 g3"}


def test_max_mean_forgives_a_miss():
    # After two hits and a miss the mean is 3/5, still above an untried run's 1/2.
    assert orders("max-mean", RIVALS, "g1 g2 g4", 4) == {"g1 g2 g3 g4", "p1 g1 g2 g3"}


def test_max_mean_credits_every_run_that_has_the_document():
    assert orders("max-mean", ["s a", "s b c", "s d", "s e"], "s", 1) == {"s"}
    chooser = start("max-mean", {}, candidates_of(*map(ranked, ["s a", "b s", "c"])))
    chooser.observe(labelled([3], [1]))
    assert chooser.appeal(np.array([0]))[0] == pytest.approx([2 / 3, 2 / 3, 1 / 2])


def test_ucb_returns_to_the_neglected_run():
    # At t = 4 the bounds are 0.673 and 0.589; at t = 5 they are 0.567 and 0.634.
    assert orders("ucb", RIVALS, "g1", 6) == {"g1 p1 g2 g3 g4 p2", "p1 g1 g2 g3 g4 p2"}


def test_thompson_prefers_a_run_with_a_hit_two_times_in_three():
    texts = ["".join(ranked(docs, str(topic)) for topic in range(900)) for docs in ("a b", "c d")]
    candidates = candidates_of(*texts)
    chooser = start("thompson", {}, candidates)
    chooser.observe(labelled(candidates.pairs.offsets[:-1], [1] * 900))
    picks = candidates.pairs.docs.take(chooser.propose(900)).tolist()
    assert picks.count("b") / 900 == pytest.approx(2 / 3, abs=0.04)


@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [("uniform", {"rate": 0.25}, [5]), ("stratified", {"strata": [4], "rates": [1, 0.25]}, [4, 4])],
)
def test_samples_take_their_share_of_each_stratum(name, parameters, expected):
    candidates = replace(
        candidates_of(ranked(" ".join(f"d{n}" for n in range(20)))), budgeted=False
    )
    chooser = start(name, parameters, candidates)
    assert np.bincount(chooser.stratum[chooser.propose(99)]).tolist() == expected


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_strategy_is_rebuilt_from_its_judgments_and_ends_with_the_pool(name):
    draw = random.Random(4)
    candidates = candidates_of(
        *(run_text(run, "t") for run in random_campaign(draw, 5)[1].values())
    )
    live, pairs, given = start(name, {}, candidates), [], []
    while len(proposed := live.propose(3)):
        if len(pairs) in (30, 60):
            rebuilt = start(name, {}, candidates)
            rebuilt.observe(labelled(pairs, given))
            assert rebuilt.propose(3).tolist() == proposed.tolist()
        answers = [draw.choice([-1, 0, 0, 1, 2]) for _ in proposed]
        live.observe(labelled(proposed, answers))
        pairs, given = pairs + proposed.tolist(), given + answers
    assert sorted(pairs) == list(range(len(candidates)))


@pytest.fixture
def exported(cli, write):
    """Plain files of a small synthetic campaign, with a label for every pair to depth 20."""
    settings = "{topics: 8, groups: 5, runs: 8, length: 40, relevant: 30}"
    cli(
        "generate",
        write("g.yaml", f"tracks: [{{runs: {{synthetic: {settings}}}, pool: {{depth: 20}}}}]"),
        "--out",
        "g",
    )
    return {"runs": {"table": "g/main/runs.csv"}, "studies": {}}


@pytest.mark.parametrize("name", ["rbp-c", "move-to-front", "max-mean", "thompson", "ucb", "hedge"])
def test_a_strategy_sees_only_the_noisy_labels_that_it_paid_for(
    run_track, exported, write, tmp_path, name
):
    pool = {"depth": 20, "strategy": name, "budget": 15}
    noisy = {"truth": "g/main/qrels.txt", "assessors": [{"miss": 0.3, "false_alarm": 0.2}]}
    first = grades(run_track(pool=pool, judging=noisy, **exported))
    steps = [(row["topic"], row["docid"]) for row in table(tmp_path / "out/main/judgments.csv")]
    # A truth that holds the noisy labels where they were paid for, and the opposite elsewhere.
    lines = (line.split() for line in (tmp_path / "g/main/qrels.txt").read_text().splitlines())
    write(
        "other", "".join(f"{t} 0 {d} {first.get((t, d), int(g == '0'))}\n" for t, _, d, g in lines)
    )
    assert grades(run_track(pool=pool, judging={"truth": "other"}, **exported)) == first
    assert [(r["topic"], r["docid"]) for r in table(tmp_path / "out/main/judgments.csv")] == steps
    assert len(steps) == 8 * 15


def test_a_study_level_equals_the_track_with_that_strategy_and_budget(run_track):
    names = ["max-mean", {"name": "rbp-a", "p": 0.5}, "stratified"]
    study = {"strategies": {"names": names, "budgets": [5, 12.5], "trials": 2}}
    shared = {"runs": SMALL, "measures": ["xinfAP"]}
    rows = run_track(pool={"depth": 30}, studies=study, **shared).studies.rows
    assert [row.strategy for row in rows[::4]] == ["max-mean", "rbp-a(p=0.5)", "stratified"]
    for name, row in zip(names, rows[::4], strict=True):
        track = run_track(pool={"depth": 30, "strategy": name, "budget": 5}, studies={}, **shared)
        assert (row.judgments, row.relevant) == (60, track.effort.relevant)
        assert row.mean_score == pytest.approx(track.scores.overall.mean())


def test_an_adaptive_strategy_is_run_again_without_the_group(run_track, exported, write, tmp_path):
    settings = {**exported, "pool": {"depth": 20, "strategy": "max-mean", "budget": 10}}
    settings |= {"judging": {"truth": "g/main/qrels.txt"}, "measures": ["map"]}
    left_out = run_track(**settings | {"studies": ["leave_out"]}).studies.left_out
    lines = (tmp_path / "g/main/runs.csv").read_text().splitlines()
    write(
        "g/main/runs.csv",
        "\n".join(line.replace("yes", "no") if ",group2," in line else line for line in lines),
    )
    without = run_track(**settings).scores["map"]
    own = [row for row in left_out if row.group == "group2"]
    assert [row.left_out for row in own] == pytest.approx([without[row.run] for row in own])
    assert own


def test_a_sample_keeps_its_strata_and_probabilities(run_track, cli, exported, tmp_path):
    pool = {"depth": 20, "strategy": {"name": "stratified", "strata": 3, "rates": [1, 0.3]}}
    measures = ["xinfAP", "statAP", "infAP"]
    track = run_track(
        pool=pool, judging={"truth": "g/main/qrels.txt"}, measures=measures, **exported
    )
    sample, _ = parse_qrels(read_source(tmp_path / "out/main/sample.txt"))
    assert (
        len(sample.pairs) == track.candidates > track.effort.cost.judgments == sample.judged.sum()
    )
    assert (1 / sample.probability[sample.judged]).sum() == pytest.approx(track.candidates)
    named = [word for name in measures for word in ("-m", name)]
    rows = cli("eval", "out/main/sample.txt", "g/main/runs", *named, "--format", "csv").rows
    assert all(
        float(r["value"]) == pytest.approx(track.scores[r["measure"]][r["run"]]) for r in rows
    )


@pytest.mark.parametrize(
    ("name", "measure"), [("uniform", "infAP"), ("stratified", "xinfAP"), ("stratified", "statAP")]
)
def test_estimators_centre_on_the_full_pools_map(run_track, name, measure):
    field = {"synthetic": SMALL["synthetic"] | {"relevant": 150, "relevant_spread": 0.3}}
    study = {"strategies": {"names": [name], "budgets": [150], "trials": 40}}
    track = run_track(runs=field, pool={"depth": 100}, measures=["map", measure], studies=study)
    _, estimated = track.studies.levels
    assert estimated.mean_score == pytest.approx(track.scores.overall[0].mean(), abs=0.012)
    assert estimated.judgments < track.candidates / 2


def test_take_n_and_max_mean_on_trec_covid(run_track, data):
    folder = data / "trec-covid-r1"
    study = {
        "strategies": {
            "names": ["take-n", "max-mean"],
            "budgets": [20, 30, 50, 80, 120],
            "trials": 20,
        }
    }
    track = run_track(
        runs={"table": str(folder / "runs.tsv")},
        judging={"truth": str(folder / "qrels.txt")},
        measures=["map"],
        studies=study,
    )
    expected = [0.828, 0.867, 0.886, 0.929, 0.957, 0.836, 0.877, 0.897, 0.941, 0.963]
    assert [level.tau for level in track.studies.levels] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("pool", "message"),
    [
        ({"strategy": "maxmean"}, "Did you mean `max-mean`?"),
        ({"strategy": {"name": "rbp-a", "p": 2}}, "`p` does not fit"),
        ({"strategy": {"name": "hedge", "bta": 0.5}}, "Did you mean `beta`?"),
        ({"strategy": {"name": "stratified", "rates": [1]}}, "2 strata but 1 rates"),
        ({"budget": {"money": 5}}, "nothing has a price"),
        ({"stop": {"density_below": 0.1}}, "at_least"),
        ({"exclude_types": "nueral"}, "no run is of type"),
    ],
)
def test_bad_settings(run_track, pool, message):
    with pytest.raises(campaign.InputError) as error:
        run_track(runs=SMALL, pool=pool)
    assert message in str(error.value)
