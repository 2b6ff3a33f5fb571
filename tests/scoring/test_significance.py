import json
import math
from itertools import permutations, product

import numpy as np
import pytest
from helpers import column, graded, near, ranked
from scipy import stats

from campaign.core.choices import SignificanceTest
from campaign.core.problems import InputError
from campaign.core.randomness import generator
from campaign.scoring.significance import (
    TESTS,
    Criterion,
    Preserved,
    discriminative_power,
    holm,
    mean_intervals,
    pair_tests,
    preserved,
    run_pairs,
    significant_signs,
)

every_test = pytest.mark.parametrize("test", list(TESTS))


def field(runs, topics, spread=0.15, seed=0):
    """Scores with effects of run and topic. Later runs are better."""
    random = np.random.default_rng(seed)
    noise = random.normal(0, 0.1, (runs, topics))
    return np.linspace(0, spread, runs)[:, None] + random.random(topics) + noise


def p_values(scores, test, trials=None, seed=0):
    return pair_tests(np.array(scores, float), Criterion(test, 0.05, "none", trials), seed).p


def test_the_command_line_offers_every_test():
    assert list(TESTS) == list(SignificanceTest)


def test_t_agrees_with_scipy_even_for_nearly_parallel_runs():
    scores = field(8, 20)
    scores[1] = scores[0] + np.random.default_rng(1).normal(2e-8, 1e-7, 20)
    first, second = run_pairs(8)
    expected = stats.ttest_rel(scores[first], scores[second], axis=1).pvalue
    assert p_values(scores, "t") == pytest.approx(expected, rel=1e-6)


def test_exact_randomisation_agrees_with_scipy_on_tied_scores():
    tenths = np.random.default_rng(2).integers(0, 6, (6, 12))
    expected = [
        stats.permutation_test(
            (tenths[a] - tenths[b],), np.sum, permutation_type="samples", n_resamples=np.inf
        ).pvalue
        for a, b in zip(*run_pairs(6), strict=True)
    ]
    assert p_values(tenths / 10, "randomisation", 2**12) == pytest.approx(expected)


def test_randomisation_by_hand():
    # Of the sums ±1 ±2 ±3 ±4, those at least 8 from zero are ±8 and ±10.
    assert p_values([[0, 2, 3, 4], [1, 0, 0, 0]], "randomisation") == [4 / 16]


def test_sampled_randomisation_nears_the_exact_test():
    scores = field(6, 16)
    exact = p_values(scores, "randomisation", 2**16)
    assert p_values(scores, "randomisation", 20_000) == pytest.approx(exact, abs=0.012)


def test_randomisation_flips_topics_beyond_one_word_of_bits():
    scores = np.zeros((2, 130))
    scores[0, [0, 64, 129]] = 1
    assert p_values(scores, "randomisation") == pytest.approx([2 / 8], abs=0.015)


def test_bootstrap_follows_its_definition_draw_for_draw():
    scores, trials = field(5, 15), 3000
    draws = generator(0, "bootstrap").integers(15, size=(trials, 15))
    expected = []
    for a, b in zip(*run_pairs(5), strict=True):
        gaps = scores[a] - scores[b]
        resampled = stats.ttest_1samp((gaps - gaps.mean())[draws], 0, axis=1).statistic
        extreme = np.sum(np.abs(resampled) >= abs(stats.ttest_1samp(gaps, 0).statistic))
        expected.append((extreme + 1) / (trials + 1))
    assert p_values(scores, "bootstrap", trials) == pytest.approx(expected)


def test_bootstrap_by_hand():
    # Centred, the differences are -1, 0 and 1, and t is 3.46. Samples such as (1, 1, 0) have
    # t = 2 and (0, 0, 0) has none, which leaves (1, 1, 1) and (-1, -1, -1): 2 of 27. That is
    # below 3 of 27, the least that three topics give in general.
    assert p_values([[0.1, 0.2, 0.3], [0, 0, 0]], "bootstrap") == pytest.approx([1 / 9])
    # Centred, they are -1, -1, -1 and 3, and t is 1. Samples with one or two 3s fall short.
    expected = 1 - 4 * 0.25 * 0.75**3 - 6 * 0.25**2 * 0.75**2
    assert p_values([[0, 0, 0, 0.4], [0, 0, 0, 0]], "bootstrap") == pytest.approx(
        [expected], abs=0.015
    )


@pytest.mark.parametrize(("runs", "topics"), [(2, 8), (3, 5), (4, 3)])
def test_tukey_nears_the_enumeration_of_every_shuffle(runs, topics):
    tenths = np.random.default_rng(3).integers(0, 6, (runs, topics)) + np.arange(runs)[:, None]
    shuffles = np.array(list(product(*(permutations(topic) for topic in tenths.T.tolist()))))
    ranges, totals = np.ptp(shuffles.sum(axis=1), axis=1), tenths.sum(axis=1)
    first, second = run_pairs(runs)
    expected = (ranges >= np.abs(totals[first] - totals[second])[:, None]).mean(axis=1)
    assert p_values(tenths / 10, "tukey", 40_000) == pytest.approx(expected, abs=0.012)


def test_tukey_nears_the_studentised_range_and_takes_no_correction():
    scores = field(20, 60, spread=0.05)
    means, (first, second) = scores.mean(axis=1), run_pairs(20)
    error = math.sqrt(scores.var(axis=0, ddof=1).mean() / 60)
    expected = stats.studentized_range.sf(abs(means[first] - means[second])[:19] / error, 20, 1140)
    tests = pair_tests(scores, Criterion("tukey"), 0)
    assert tests.p[:19] == pytest.approx(expected, abs=0.03)
    assert np.array_equal(tests.p, tests.adjusted_p)


def test_holm_by_hand():
    adjusted = holm(np.array([0.04, 0.005, 0.03, 0.01, 0.9, 0.6]))
    assert adjusted == pytest.approx([0.12, 0.03, 0.12, 0.05, 1, 1])


@every_test
def test_false_positives_under_the_null(test):
    criterion = Criterion(test, 0.1, "holm", 399)
    fields = [field(4, 30, spread=0, seed=seed) for seed in range(400)]
    tests = [pair_tests(scores, criterion, seed) for seed, scores in enumerate(fields)]
    assert 0.04 < np.mean([each.signs.any() for each in tests]) < 0.135
    if test != "tukey":
        assert np.mean([each.p <= 0.1 for each in tests]) == pytest.approx(0.1, abs=0.025)


@every_test
def test_identical_runs_rounding_and_constant_differences(test):
    run = np.random.default_rng(4).random(30)
    scores = np.array([run, run, run + 0.1 + 0.2 - 0.3, run[::-1], run + 0.9])
    tests = pair_tests(scores, Criterion(test), 0)
    assert np.all(tests.p[tests.second < 4] == 1)
    assert tests.signs.tolist() == np.where(tests.second == 4, -1, 0).tolist()
    assert not significant_signs(np.zeros((3, 30)), Criterion(test), 0).any()


@every_test
def test_one_topic_or_one_run_shows_nothing(test):
    assert p_values([[0.1], [0.9]], test) == [1]
    assert [problem.kind for problem in Criterion(test).problems(2, 1)] == ["few-topics"]
    assert len(significant_signs(field(1, 20), Criterion(test), 0)) == 0


@every_test
@pytest.mark.parametrize("correction", ["holm", "none"])
def test_signs_that_stop_early_match_the_full_test(test, correction):
    scores, criterion = field(24, 30, spread=0.25), Criterion(test, correction=correction)
    signs = significant_signs(scores, criterion, 5)
    assert signs.dtype == np.int8
    assert 0.05 < discriminative_power(signs) < 0.95
    assert np.array_equal(signs, pair_tests(scores, criterion, 5).signs)


@pytest.mark.parametrize("test", ["randomisation", "bootstrap"])
def test_a_pair_depends_on_the_seed_and_not_on_other_runs(test):
    scores = field(40, 25)
    assert p_values(scores, test)[0] == p_values(scores[:2], test)[0]
    assert p_values(scores[:2], test) != p_values(scores[:2], test, seed=1)


def test_default_trials_let_a_pair_pass_holm():
    scores = field(40, 30, spread=0)
    scores[0] += 1
    criterion = Criterion("randomisation")
    assert criterion.trials_for(780, 30) == 780 * 20 - 1
    assert significant_signs(scores, criterion, 0).tolist() == [1] * 39 + [0] * 741


def test_hopeless_criteria_say_so():
    with pytest.raises(InputError, match=r"no pair can pass.*at least 15,599 trials"):
        significant_signs(field(40, 30), Criterion("bootstrap", trials=1000), 0)
    with pytest.raises(InputError, match="more trials than it makes unasked"):
        significant_signs(field(400, 30), Criterion("randomisation"), 0)
    assert Criterion("randomisation").problems(2, 5)[0].severity == "notice"
    assert not Criterion("randomisation").problems(2, 6)
    assert not Criterion("tukey").problems(1290, 7000)


@pytest.mark.parametrize(
    "mistake", [{"test": "tuky"}, {"correction": "hol"}, {"alpha": math.nan}, {"trials": 0}]
)
def test_a_bad_criterion_is_refused(mistake):
    with pytest.raises(InputError):
        Criterion(**mistake)


def test_missing_scores_are_refused():
    with pytest.raises(InputError, match="every run on every topic"):
        p_values([[0, math.nan], [1, 1]], "t")


def test_intervals_agree_with_scipy():
    scores = field(3, 12)
    expected = stats.t.interval(0.95, 11, scores.mean(axis=1), stats.sem(scores, axis=1))
    assert np.array(mean_intervals(scores)) == pytest.approx(np.array(expected))
    assert np.isnan(mean_intervals(scores[:, :1])).all()


def test_preserved_by_hand():
    full = np.array([1, -1, 1, 1, -1, 0, 1, 0], np.int8)
    cheap = np.array([1, -1, 1, 0, 0, -1, -1, 0], np.int8)
    found = preserved(full, cheap)
    assert found == Preserved(kept=3, lost=2, invented=1, reversed=1)
    assert (found.precision, found.recall, found.bias) == near((3 / 5, 3 / 6, 2 / 5))
    assert math.isnan(preserved(full, 0 * cheap).precision)


RANKS = {
    "good": [1, 1, 2, 1, 1, 1, 2, 1],
    "fair": [2, 1, 1, 3, 1, 2, 2, 1],
    "poor": [4, 5, 4, 3, 5, 4, 5, 4],
}


@pytest.fixture
def files(write):
    """Each topic has one relevant document, at the rank in RANKS, so that AP is 1 / rank."""
    for name, ranks in RANKS.items():
        rankings = (" ".join([*"abcd"[: rank - 1], "hit"]) for rank in ranks)
        write(f"runs/{name}.txt", "".join(ranked(r, t, name) for t, r in enumerate(rankings, 1)))
    return write("qrels", "".join(graded("hit=1 a=0", topic) for topic in range(1, 9))), "runs"


@pytest.mark.parametrize(("measure", "scale"), [("map", np.array), ("gm_map", np.log)])
def test_compare_tests_each_measure_on_its_own_scale(cli, files, measure, scale):
    rows = cli("compare", *files, "-m", measure, "--format", "csv").rows
    scores = {name: scale(1 / np.array(ranks)) for name, ranks in RANKS.items()}
    expected = [stats.ttest_rel(scores[r["run_a"]], scores[r["run_b"]]).pvalue for r in rows]
    assert column(rows, "p") == pytest.approx(expected)
    assert column(rows, "adjusted_p") == pytest.approx(holm(np.array(expected)))
    means = {
        r["run"]: r["value"] for r in cli("eval", *files, "-m", measure, "--format", "csv").rows
    }
    assert column(rows, "mean_a") == pytest.approx([float(means[r["run_a"]]) for r in rows])
    assert all(float(r["low_a"]) < float(r["mean_a"]) < float(r["high_a"]) for r in rows)


def test_compare_prints_a_leaderboard(cli, files):
    out = cli("compare", *files, "--test", "randomisation").out
    leaders = [line.split() for line in out.splitlines() if line[:1].isdigit()]
    assert [(row[1], row[-1]) for row in leaders] == [
        ("good", "3"),
        ("fair", "3"),
        ("poor", "none"),
    ]
    assert "exact" in out
    assert "Discriminative power: 66.7% (2 of 3 pairs)" in out


@pytest.mark.parametrize("baseline", ["poor", "runs/poor.txt"])
def test_a_baseline_narrows_the_family(cli, files, baseline):
    rows = json.loads(cli("compare", *files, "--baseline", baseline, "--format", "json").out)
    assert [(row["run_b"], row["significant"]) for row in rows] == [("poor", 1)] * 2
    assert min(column(rows, "adjusted_p")) == pytest.approx(2 * min(column(rows, "p")))
    assert "2 better than poor and 0 worse" in cli("compare", *files, "--baseline", baseline).out


def test_compare_scores_a_missing_topic_zero_under_compat(cli, files, write):
    write("runs/poor.txt", ranked("hit", tag="poor"))
    outcome = cli("compare", *files, "--compat", "trec_eval-9", "--format", "csv")
    assert column(outcome.rows, "mean_b")[-1] == 1 / 8
    assert "notice" in outcome.err


def test_compare_explains_what_it_cannot_do(cli, files, tiny):
    assert "only one run" in cli("compare", files[0], "runs/good.txt", code=1).err
    assert "Did you mean `poor`" in cli("compare", *files, "--baseline", "por", code=1).err
    assert "59 trials" in cli("compare", *files, "--test", "bootstrap", "--trials", 9, code=1).err
    assert "between 0 and 1" in cli("compare", *files, "--alpha", "nan", code=2).err
    outcome = cli("compare", tiny / "qrels.txt", tiny / "runs", "--test", "randomisation")
    assert "with 3 topics, no pair can pass" in outcome.err
