"""Measures against pytrec_eval, ir_measures and plain loops, on random runs and qrels."""

import math
import random

import ir_measures
import pytest
import pytrec_eval
from helpers import graded, in_order, qrels_text, random_campaign, ranked, run_text

from campaign.scoring.names import SETS, MeasureError, parse_measure

IR_MEASURES = """
    AP AP@5 AP(rel=2) P(rel=2)@10 R@7 RR Rprec Bpref infAP nDCG nDCG@10 Success@3 SetP SetR SetF
    SetAP SetRelP NumRel NumRet NumRet(rel=2) P(judged_only=True)@5 nDCG(judged_only=True)@5
    nDCG(gains={0:0,1:1,2:3,3:7,5:31})@10
"""
SHARED = set(SETS["all_trec"]) - {"rbp", "rbp_resid", "unj"}


@pytest.fixture
def scored(cli, write):
    def by_topic(qrels, runs, measures, *options):
        files = [write(name, run_text(run, name)) for name, run in runs.items()]
        named = [word for measure in measures for word in ("-m", measure)]
        text = qrels if isinstance(qrels, str) else qrels_text(qrels)
        rows = cli(
            "eval", write("qrels", text), *files, *named, *options, "-q", "--format", "csv"
        ).rows
        return {(row["run"], row["topic"], row["measure"]): float(row["value"]) for row in rows}

    return by_topic


@pytest.mark.parametrize("seed", range(24))
def test_all_trec_agrees_with_pytrec_eval(scored, seed):
    qrels, runs = random_campaign(random.Random(seed))
    level, condensed = 1 + seed % 2, seed % 3 == 0
    for docs in qrels.values():  # pytrec_eval crashes on a topic with no judgment
        docs["judged"] = 0
    options = ["--compat", "trec_eval-9", "-l", level, *["-J"] * condensed]
    ours = scored(qrels, runs, ["all_trec"], *options)
    peer = pytrec_eval.RelevanceEvaluator(qrels, SHARED, level, judged_docs_only_flag=condensed)
    compared = 0
    for name, run in runs.items():
        for topic, values in peer.evaluate(run).items():
            for measure, value in values.items():
                found = ours[name, topic, measure]
                if measure.startswith("gm_"):
                    found = math.log(max(found, 1e-5))
                if not math.isnan(value):  # its 0 / 0 when -J leaves nothing
                    assert found == pytest.approx(value, abs=1e-9), (name, topic, measure)
                    compared += 1
    assert compared > 1000


@pytest.mark.parametrize("seed", range(6))
def test_ir_measures_names(scored, seed):
    qrels, runs = random_campaign(random.Random(seed), runs=1, grades=(0, 0, 1, 2, 3, 5))
    names = IR_MEASURES.split()
    ours = scored(qrels, runs, names)
    for name in names:
        # Its names are Python expressions, and its own parser does not run on today's Python.
        for found in ir_measures.iter_calc([eval(name, vars(ir_measures))], qrels, runs["r0"]):
            assert ours["r0", found.query_id, name] == pytest.approx(found.value), name


def sampled_by_loops(ranking, grade, stratum, cutoff):
    """xinfAP, infNDCG and statAP, straight from their definitions."""

    def tally(docs, s):
        inside = [grade[doc] for doc in docs if stratum.get(doc) == s]
        return len(inside), sum(g >= 0 for g in inside), sum(g > 0 for g in inside)

    strata = set(stratum.values())
    weight = {s: tally(grade, s)[0] / max(tally(grade, s)[1], 1) for s in strata}
    relevant = sum(weight[stratum[doc]] for doc in grade if grade[doc] > 0)
    if not relevant:
        return 0, 0, 0
    xinf = stat = dcg = found = 0
    for k, doc in enumerate(ranking, 1):
        if grade.get(doc, 0) > 0:
            w = weight[stratum[doc]]
            stat += w * (1 + found) / k
            found += w
            if k <= cutoff:
                above = (tally(ranking[: k - 1], s) for s in strata)
                xinf += w * (1 + sum(m * (r + 1e-5) / (j + 3e-5) for m, j, r in above)) / k
                members, judged, _ = tally(ranking[:cutoff], stratum[doc])
                dcg += grade[doc] / math.log2(k + 1) * members / judged
    counts = {g: sum(weight[stratum[d]] for d in grade if grade[d] == g) for g in (3, 2, 1)}
    ideal = [g for g, count in counts.items() for _ in range(math.floor(count + 0.5))][:cutoff]
    best = sum(g / math.log2(k + 1) for k, g in enumerate(ideal, 1))
    return xinf / min(relevant, cutoff), dcg / best, stat / relevant


@pytest.mark.parametrize("seed", range(8))
def test_sampled_measures_agree_with_their_definitions(scored, seed):
    draw = random.Random(seed)
    qrels, runs = random_campaign(draw, grades=(-1, -1, -1, 0, 0, 1, 2, 3))
    strata = {topic: {doc: draw.randint(1, 3) for doc in docs} for topic, docs in qrels.items()}
    text = "".join(
        f"{t} 0 {d} {strata[t][d]} {g}\n" for t, docs in qrels.items() for d, g in docs.items()
    )
    cutoff = 1000 if seed % 2 else 8
    names = [f"{name}@8" if cutoff == 8 else name for name in ("xinfAP", "infNDCG")] + ["statAP"]
    ours = scored(text, runs, names)
    for name, run in runs.items():
        for topic, scores in run.items():
            expected = sampled_by_loops(in_order(scores), qrels[topic], strata[topic], cutoff)
            assert [ours[name, topic, m] for m in names] == pytest.approx(expected)


def test_stat_ap_from_inclusion_probabilities(score):
    prels = "1 a 1 1 0.5\n1 b 0 1 1\n1 c 2 1 0.25\n"
    # The estimate of R is 2 + 4. a adds 2 * 1/1, and c adds 4 * (1 + 2)/4.
    assert score(prels, ranked("a b x c"), "statAP") == pytest.approx(5 / 6)


def test_estimators_are_exact_on_full_qrels(scored):
    qrels, runs = random_campaign(random.Random(1), runs=1, grades=(0, 1, 2))
    ours = scored(qrels, runs, ["AP", "nDCG", "infAP", "xinfAP", "statAP", "infNDCG"])
    for estimator in ("infAP", "xinfAP", "statAP"):
        assert ours["r0", "all", estimator] == pytest.approx(ours["r0", "all", "AP"], abs=1e-4)
    assert ours["r0", "all", "infNDCG"] == pytest.approx(ours["r0", "all", "nDCG"])


def test_a_condensed_measure_is_the_measure_of_the_condensed_run(scored):
    qrels, runs = random_campaign(random.Random(2), runs=1, grades=(-1, 0, 0, 1, 2))
    for topic in qrels:
        qrels[topic]["last"], runs["r0"][topic]["last"] = 0, -99
    kept = {
        t: {d: s for d, s in docs.items() if qrels[t].get(d, -1) >= 0}
        for t, docs in runs["r0"].items()
    }
    names = [m.name for m in parse_measure("all_trec")] + ["xinfAP", "infNDCG@5", "statAP", "RR@2"]
    primed = scored(qrels, runs, [f"{name}'" for name in names])
    assert list(primed.values()) == pytest.approx(list(scored(qrels, {"r0": kept}, names).values()))


def test_rankings_too_long_for_sixteen_bit_counts(score):
    size = 70_000
    qrels = graded(" ".join(f"d{n}={int(n == size - 1)}" for n in range(size)))
    run = ranked(" ".join(f"d{n}" for n in range(size)))
    assert score(qrels, run, "AP'", "bpref") == pytest.approx([1 / size, 0])


def test_exponential_gain_and_utility(score):
    files = graded("a=1 b=3 c=0 d=1"), ranked("a b c")
    expected = (1 + 7 / math.log2(3)) / (7 + 1 / math.log2(3) + 1 / 2)
    assert score(*files, "nDCG(dcg='exp-log2')") == pytest.approx(expected)
    assert score(*files, "utility(weights=(3,-1,-2,1),documents=10)") == 6 - 1 - 2 + 6


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("P.5,10", ["P_5", "P_10"]),
        ("ndcg_cut_10", ["ndcg_cut_10"]),
        ("NDCG@10", ["NDCG@10"]),
        ("success", ["success_1", "success_5", "success_10"]),
        ("iprec_at_recall..5,.125", ["iprec_at_recall_0.50", "iprec_at_recall_.125"]),
    ],
)
def test_names_expand_and_keep_their_spelling(text, names):
    assert [measure.name for measure in parse_measure(text)] == names


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("bperf", "Did you mean `bpref`?"),
        ("bpref_10", "Did you mean `bpref10`?"),
        ("P@0", "a whole number from 1"),
        ("P@2.5", "a whole number from 1"),
        ("R", "needs a cutoff"),
        ("RBP(p=1.5)", "between 0 and 1"),
        ("nDCG(rel=2)", "takes no `rel`"),
        ("AP(print('x'))", "unreadable"),
        ("utility.1,-1,0,1", "size of the corpus"),
        ("binG", "not offered"),
    ],
)
def test_bad_names_get_advice(text, advice):
    with pytest.raises(MeasureError) as error:
        parse_measure(text)
    assert advice in str(error.value)
