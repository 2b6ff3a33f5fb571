"""Textbook values, and the small cases on which evaluation tools disagree."""

import pytest
from helpers import column, graded, near, ranked

from campaign.judging.cost import Meter, Tariff
from campaign.judging.usage import Usage

TEN_RELEVANT = graded(" ".join(f"r{n}=1" for n in range(10)))
FIVE_FOUND = ranked("r0 r1 a b r2 r3 c r4 d e")
VECTOR = graded("a=2 b=0 c=1 d=-1 e=0 f=1 g=1"), ranked("a x b d c e f")


def test_textbook_ranking(score):
    measures = "set_P", "set_recall", "F1", "P@5", "AP", "11pt_avg"
    assert score(TEN_RELEVANT, FIVE_FOUND, *measures) == near([0.5, 0.5, 0.5, 0.6, 0.3892, 0.4508])


def test_textbook_curves(cli, write):
    files = write("qrels", TEN_RELEVANT), write("run", FIVE_FOUND)
    raw = [
        r for r in cli("curves", *files, "--raw", "-q", "--format", "csv").rows if r["topic"] == "1"
    ]
    assert column(raw, "rank") == [1, 2, 5, 6, 8]
    assert column(raw, "recall") == near([0.1, 0.2, 0.3, 0.4, 0.5])
    assert column(raw, "precision") == near([1, 1, 3 / 5, 4 / 6, 5 / 8])
    interpolated = cli("curves", *files, "--format", "csv").rows
    assert column(interpolated, "precision") == near([1, 1, 1, 4 / 6, 4 / 6, 5 / 8, 0, 0, 0, 0, 0])


def test_averaged_raw_curve(cli, write):
    qrels = write("qrels", graded("a=1 b=1") + graded("c=1", "2"))
    run = write("run", ranked("a x b") + ranked("y c", "2"))
    rows = cli("curves", qrels, run, "--raw", "--format", "csv").rows
    assert column(rows, "recall") == near([0.25, 0.75, 1])
    assert column(rows, "precision") == near([0.5, 0.5, 0.5])


def test_textbook_cutoffs(score):
    qrels = graded(" ".join(f"r{n}=1" for n in range(33)))
    run = ranked("r0 a r1 r2 b r3 c r4 d r5 e f r6")
    assert score(qrels, run, "P@3", "P@10", "recall@13") == near([0.667, 0.6, 0.212], 3)


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], 0.5), (["--compat", "trec_eval-9"], 2 / 3), (["--compat", "trec_eval-10"], 2 / 3)],
)
def test_interpolation_at_a_recall_between_hits(score, options, expected):
    run = ranked("a x b y z c")
    assert score(graded("a=1 b=1 c=1"), run, "IPrec@0.7", options=options) == near(expected)


def test_f_takes_beta_and_trec_eval_its_square(score):
    precision, recall = 3 / 7, 3 / 4
    expected = 5 * precision * recall / (4 * precision + recall)
    assert score(*VECTOR, "SetF(beta=2)", "set_F.4") == near([expected, expected])


def test_cost_of_a_large_campaign():
    usage = Usage.zeros()
    usage.judgments, usage.seconds = 800_000, 800_000 * 30
    cost = Meter(Tariff()).price(usage)
    assert (cost.hours, cost.days, cost.money) == (near(6666.7, 1), near(952.4, 1), None)


@pytest.mark.parametrize(
    ("measure", "options", "expected"),
    [
        ("map", "", 0.4571),
        ("Rprec", "", 0.25),
        ("bpref", "", 0.375),
        ("infAP", "", 0.5),
        ("ndcg", "", 0.7638),
        ("ndcg_cut_5", "", 0.6702),
        ("set_F", "", 0.5455),
        ("set_F.4", "", 0.6522),
        ("11pt_avg", "--compat trec_eval-9", 0.4675),
        ("11pt_avg", "--compat trec_eval-10", 0.5584),
        ("map", "-J", 0.5667),
        ("AP'", "", 0.5667),
        ("map", "-J -M5", 0.4167),
        ("rbp", "", 0.1594),
        ("rbp_resid", "", 0.6412),
        ("unj_5", "", 0.4),
        ("Judged@5", "", 0.6),
        ("judged@10", "", 0.8),
        ("bpref-10", "", (1 + 13 / 14 + 12 / 14) / 4),
        ("RBP(p=0.5,rel=1)", "", 0.5 * (1 + 0.5**4 + 0.5**6)),
    ],
)
def test_trec_eval_vector(score, measure, options, expected):
    assert score(*VECTOR, measure, options=options.split()) == near(expected)


def test_residual_keeps_its_tail_when_all_is_judged(score):
    assert score(graded("a=1 b=0"), ranked("a b"), "rbp_resid") == near(0.81)


def test_close_gains_are_sorted_rightly(score):
    qrels, run = graded("a=1 b=2"), ranked("b a")
    assert score(qrels, run, "ndcg.1=0.5,2=0.9") == near(1)
    assert score(qrels, run, "ndcg", options=["--gains", "1=0.9,2=0.5"]) == near(0.8785)


def test_ties_go_to_the_later_id(score, cli):
    run = "1 Q0 a 1 1 t\n1 Q0 b 2 1 t\n"
    assert score(graded("a=1 b=0"), run, "AP", "nDCG") == near([0.5, 0.6309])
    assert cli("pool", "run", "--depth", 1).out == "1 b\n"


def test_ids_compare_as_bytes(score):
    assert score(graded("10=1 9=0"), "1 Q0 10 1 1 t\n1 Q0 9 2 1 t\n", "AP") == 0.5


def test_only_trec_eval_9_rounds_scores(score):
    files = graded("a=1 b=0"), "1 Q0 a 1 1.00000002 t\n1 Q0 b 2 1.00000001 t\n"
    assert score(*files, "AP") == 1
    assert score(*files, "AP", options=["--compat", "trec_eval-9"]) == 0.5


def test_negative_grades_are_unjudged_unless_mapped(score, cli):
    files = graded("a=1 b=-2 c=0"), ranked("b a")
    assert score(*files, "AP", "bpref") == [0.5, 1]
    assert "1 negative grade" in cli("eval", "qrels", "run").err
    assert score(*files, "bpref", options=["--map=-2=0"]) == 0


def test_bpref_without_nonrelevant_judgments(score, cli):
    assert score(graded("a=1 c=1"), ranked("b a"), "AP", "bpref") == [0.25, 0.5]
    assert "bpref is the same as recall" in cli("eval", "qrels", "run").err


def test_missing_and_unknown_topics(score, cli):
    files = graded("a=1") + graded("c=1", "2"), ranked("a") + ranked("a", "3")
    assert score(*files, "map") == 0.5
    notices = cli("eval", "qrels", "run").err
    assert "missing topic: 2" in notices
    assert "unknown topic, without judgments: 3" in notices
    assert score(*files, "map", options=["--compat", "trec_eval-9"]) == 1
    assert score(*files, "map", options=["--compat", "trec_eval-10", "-c"]) == 0.5
    assert "`-c`" in cli("eval", "qrels", "run", "--compat", "trec_eval-10", code=1).err


def test_a_topic_without_relevant_documents_counts(score):
    assert score(graded("a=1") + graded("c=0", "2"), ranked("a") + ranked("c", "2"), "map") == 0.5


def test_document_ids_keep_leading_zeros(score):
    assert score(graded("007=1 7=0"), ranked("7 007"), "AP") == 0.5


def test_odd_ids_are_kept_as_written(score, cli):
    ids = ["NA", "null", "a#b", "a,b", '"q', "é", "#c"]
    run = "# a comment\n" + ranked(" ".join(ids))
    assert score(graded(" ".join(f"{doc}=1" for doc in ids)), run, "AP") == 1
    assert cli("pool", "run", "--depth", 9).out.split()[1::2] == sorted(ids)


def test_a_repeated_qrels_line_counts_once(score):
    assert score(graded("a=1 a=1 b=1"), ranked("a"), "AP") == 0.5


def test_two_grades_for_a_pair(cli, write):
    files = write("qrels", graded("a=1 b=0 a=2")), write("run", ranked("a"))
    assert "line 1 and line 3" in cli("eval", *files, code=1).err


FAULTY = "1 Q0 a 1 1 t\n1 Q0 b 2 2 t\n1 Q0 a 3 3 t\n1 Q0 c 4 NaN t\n1 Q0 d 5 abc t\n1 Q0 e 6 t\n"


def test_every_fault_is_listed_at_once(cli, write):
    message = cli("eval", write("qrels", graded("a=1")), write("bad.run", FAULTY), code=1).err
    assert "bad.run:1: duplicate document" in message
    assert "line 1 and line 3" in message
    assert "bad.run:4: the score `NaN` is not a number (2 lines in all: 4, 5)" in message
    assert "bad.run:6: the line has 5 fields" in message


def test_skip_and_repair(cli, write):
    files = write("qrels", graded("a=1")), write("bad", FAULTY), write("good", ranked("b a"))
    skipped = cli("eval", *files, "-m", "AP", "--invalid", "skip", "--format", "csv")
    assert [(row["run"], row["value"]) for row in skipped.rows] == [("run", "0.5")]
    assert "skipped" in skipped.err
    repaired = cli(
        "eval", *files, "-m", "AP", "-m", "NumRet", "--invalid", "repair", "--format", "csv"
    )
    assert column(repaired.rows, "value") == [1, 2, 0.5, 2]
    assert repaired.err.count("Repaired") == 3


def test_no_topic_in_common(cli, write):
    message = cli(
        "eval", write("q", graded("a=1", "401")), write("r", ranked("a", "7")), code=1
    ).err
    assert "the run has 7; the qrels, 401" in message


@pytest.mark.parametrize("scores", [(1, 2), (5, 5)])
def test_scores_decide_over_ranks(score, cli, scores):
    files = graded("a=1 b=0"), "1 Q0 a 1 {} t\n1 Q0 b 2 {} t\n".format(*scores)
    assert score(*files, "AP") == 0.5
    assert "`order: rank`" in cli("eval", "qrels", "run").err
    assert score(*files, "AP", options=["--order", "rank"]) == 1


def test_harmless_oddities(score):
    run = "1 AF b 1 1 t more\r\n2 AF c 0 9 t more\r\n1 AF a 0 2 t more\r\n"
    assert score(graded("b=1") + graded("c=1", "2"), run, "AP") == 0.75


def test_three_column_qrels_under_a_comment(score):
    assert score("# qid docid relevance\n1 a 0\n1 b 1\n", ranked("a b"), "AP") == 0.5


def test_classic_qrels_list_relevant_pairs(score):
    assert score("01 17 0 0\n01 46 0 0.000000\n", ranked("17 5"), "AP") == 0.5


@pytest.mark.parametrize("spelling", ["756", "0756"])
def test_classic_ids_are_numbers(score, spelling):
    assert score("01 0756 0 0\n", ranked(spelling), "AP") == 1


def test_a_run_that_shares_no_document_gets_a_notice(cli, write):
    files = write("qrels", graded("doc1=1")), write("run", ranked("DOC1"))
    assert "no retrieved document is in the qrels" in cli("eval", *files).err
