"""Runs and qrels as tables: each is read rightly or refused, and never gives another number."""

import csv
import io
import random

import pytest
from helpers import graded, in_order, random_campaign, ranked

from campaign.core.problems import InputError
from campaign.formats.qrels import parse_qrels
from campaign.formats.runs import RunRules, parse_run
from campaign.formats.source import read_source
from campaign.formats.times import parse_times

QRELS, RUN = graded("a=1 b=0 c=0"), ranked("a b c")


def lines(text):
    return text.replace(" / ", "\n") + "\n"


@pytest.fixture
def evaluated(cli, write):
    def run(qrels=QRELS, run=RUN, *, measure="map", code=0):
        files = write("qrels", qrels), write("run", run)
        outcome = cli("eval", *files, "-m", measure, "--format", "csv", code=code)
        return outcome.err if code else (float(outcome.rows[0]["value"]), outcome.err)

    return run


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_an_empty_grade_does_not_take_the_next_cell(evaluated, delimiter):
    text = "topic,docid,grade,seconds,comment / 1,a,1,12,fine / 1,b,,30,page broken"
    relevant, notices = evaluated(lines(text).replace(",", delimiter), measure="num_rel")
    assert relevant == 1
    assert "qrels:3" in notices


@pytest.mark.parametrize(
    "qrels",
    [
        "topic,docid,assessor,grade,seconds / 1,a,Assessor 1,1,3 / 1,b,Assessor 1,0,9",
        ",Topic ID,Doc ID,Relevance / 0,1,b,0 / 1,1,a,1",
        'qid,note,docno,label / 1,"two\nlines, and ""quotes""",a,1 / 1,,b,0',
        "qid,docid,rank,score,label / 1,a,2,0.5,1 / 1,b,1,0.9,0",
        "qid,docid,label,relevance / 1,a,1,1 / 1,b,0,0",
        "topic docid grade comment / 1 a 1 page is fine / 1 b 0",
        "topic\tdocid\tgrade / 1 a 1 / 1 b 0",
        "topic\t\tdocid\tgrade / 1\t\t\ta\t\t1 / 1\t\t\tb\t\t0",
        "# docid qid grade / a 1 1 / b 1 0",
        "sep=; / Judged in 2024;; / ;; / topic;doc;grade / 1;a;1,0 / 1;b;0,0",
        "topic,doc,grade / 1,a,1 / topic,doc,grade / 1,b,0",
        "topic doc grade / 1 a 1 / topic doc grade / 1 b 0",
        "0,1,2,3 / 1,0,a,1 / 1,0,b,0",
        '1\t0\t"a"\t1 / 1\t0\t"b"\t0',
        "0001 a L2 / 0001 b L0",
        "1 alice a 1 / 1 bob b 0",
        "qid,docno,human_label / 1,a,1 / 1,b,0",
        "V1,V2,V3,V4 / 1,0.5,a,1 / 1,1,b,0",
        '"qid" "docno" "label" / "1" 1 "a" 1 / "2" 1 "b" NA',
    ],
)
def test_qrels_as_people_save_them(evaluated, qrels):
    assert evaluated(lines(qrels), measure="num_rel")[0] == 1
    assert evaluated(lines(qrels))[0] == 1


@pytest.mark.parametrize(
    ("qrels", "message"),
    [
        ("query,docid,rating / red shoes,a,1", "qrels:2: the topic id `red shoes` holds a space"),
        ("red shoes\ta\t1 / red hats\tb\t0", "qrels:1: the topic id `red shoes` holds a space"),
        ("topic,docid,grade / 1,a,1 / ,b,1", "qrels:3: the topic id is empty"),
        ("topic,docid,seconds / 1,a,12", "qrels:1: no column is named as the grade"),
        ("topic,docid,grade,label / 1,a,1,0", "`grade` and `label`, and they differ"),
        ("qid,docid,passage_id,grade / 1,a,a-1,1", "`docid` and `passage_id`"),
        ("topic,docid,grade / 1,a,1 / 1,b", "qrels:3: the line has 2 fields, not 3"),
        ("topic docid grade seconds / 1 a 1 12 / 1 b  30", "qrels:3: the row has 3 cells"),
        ("1 a 1 12 / 1 b 0 30", "in the second column or the third"),
        ("1,a,1,12,fine / 1,b,0,30,broken", "in the second column or the third"),
        ("0,1,a,1 / 1,1,b,0", "topics or row numbers"),
        ("qid,docno,relevance_label,score / 1,a,1,0", "`relevance_label` and `score`"),
        ("1 a 1 12 0.9", "not always 0, 1 or 2"),
        ("1,a,1 / topic,doc,grade / 1,b,0", "qrels:1: this row stands above the header"),
        ('topic,doc,grade,note / 1,a,1,"good / 1,b,0,', "qrels:2: a quote opens a cell"),
        ('topic,doc,grade,note / 1,b,0,"bad / 1,a,1,is 5"', "qrels:2: a quote opens a cell"),
    ],
)
def test_doubtful_qrels_are_refused(evaluated, qrels, message):
    assert message in evaluated(lines(qrels), code=1)


@pytest.mark.parametrize(
    "run",
    [
        ",qid,docno,rank,score / 0,1,a,0,2.0 / 1,1,b,1,1.0",
        "qid,query,docno,score / 1,red shoes 2,b,1 / 1,red shoes 2,a,2",
        "qid\tquery\tdocno\tscore / 1\tred shoes\tb\t1 / 1\t\ta\t2",
        "qid,comment,docno,score / 1,,b,1 / 1,best one,a,2",
        "qid,docid,docno,rank,score / 1,7,b,1,1 / 1,8,a,0,2",
        "qid,docid,rank,distance / 1,a,1,0.1 / 1,b,2,0.5",
        "qid;docid;score / 1;b;9,5 / 1;a;10,25",
        "qid\tdocid\tscore / 1\tb\t0,5 / 1\ta\t0,75",
        "1 a 3.0 / 1 b 1.0 / 1 c 2.0",
        "1 a 3e0 / 1 b 1e0 / 1 c 2e0",
        "Query ID,Doc ID,Score / 1,a,2 / 1,b,0 / 1,c,1",
        "#qid docid score / 1 a 2 / 1 b 0 / 1 c 1",
        "1 a 1 / 1 b 4 / 1 c 9",
        "qid Q0 docno rank RSV tag / 1 Q0 a 0 3.5 x / 1 Q0 b 0 2.5 x",
        "qid,docno,rank,bm25_score / 1,a,1,3.5 / 1,b,2,2.5",
        "qid,docno,bm25_score,ce_score,score / 1,a,1,2,3 / 1,b,2,1,2",
        "1 Q0 a 1 7 x / 1 Q0 b 2.5 3 x / 1 Q0 c 2.5 3 x",
        "1 Q0 a 0.9 0.9 x / 1 Q0 b 0.5 0.5 x",
        "<SYSDESC>BM25 run 2</SYSDESC> / 0001 0 a 1 2.0 x / 0001 0 b 2 1.0 x",
        "<SYSDESC>BM25, / with feedback</SYSDESC> / 1 0 a 1 2.0 x",
    ],
)
def test_runs_as_people_save_them(evaluated, run):
    assert evaluated(run=lines(run))[0] == 1


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ("1 Q0 a 0.9 1 x / 1 Q0 b 0.5 2 x / 1 Q0 c 0.1 3 x", "run:1: the rank `0.9` is not"),
        ("1 Q0 a 1.5 1 x / 1 Q0 b 1 2 x / 1 Q0 c 0.5 3 x", "changed places"),
        ("qid,docid,rank,score / 1,a,-0.2,0 / 1,b,-3.1,1", "changed places"),
        ("qid,docid,distance / 1,a,0.1 / 1,b,0.5", "run:1: no column is named as a score or a"),
        ("Thema Dokument Wert / 1 a 0.5", "no column is named as the topic"),
        ("1 a 0.1 / 1 b 0.5 / 1 c 0.7", "as ranks or distances do"),
        ("1 a 1.0 / 1 b 2.0", "as ranks or distances do"),
        ("1 a 9 / 1 b 1 / 1 c 4", "ranks or scores"),
        ("qid,docid,score,Score / 1,a,2,1", "they differ"),
        ("qid,docid,score,tag / 1,a,2,5,x", "run:2: the row has 5 cells"),
        ("qid\tdocid\tscore / 1\ta\t1,200 / 1\tb\t950", "`1,200` is not a number"),
        ("qid,docid,score / 1,a, / 1,b,1", "run:2: the score is empty"),
        ("qid docid score note / 1 1 5 2 x / 2 1 6 1 y", "the row has 5 cells"),
        ("qid,docno,rank,ce_score / 1,b,1,0.5 / 1,a,2,0.9", "named like a score"),
        ("qid,docno,rank,scores / 1,b,0,0.5 / 1,a,0,0.9", "named like a score"),
        ("1 a 1 2.5 / 1 b 2 1.5", "four columns need names"),
        ('{"qid": 1, "docno": "a"} / {"qid": 1, "docno": "b"}', "JSON Lines"),
        ("0,1,a,1,2.0,x / 1,1,b,2,1.0,x", "topics or row numbers"),
        ("0 1 Q0 7 1 2.0 x / 1 1 Q0 8 2 1.0 x", "shifted"),
    ],
)
def test_doubtful_runs_are_refused(evaluated, run, message):
    assert message in evaluated(run=lines(run), code=1)


@pytest.mark.parametrize("run", ["1 Q0 a 9 1 x / 1 Q0 b 5 2 x / 1 Q0 c 1 3 x", None])
def test_whole_ranks_and_scores_are_read_as_trec_eval_does_with_a_notice(evaluated, run):
    value, notices = evaluated(run=lines(run or "1 Q0 a 3 1 x / 1 Q0 b 2 2 x / 1 Q0 c 1 3 x"))
    assert value == pytest.approx(1 / 3)
    assert "changed places" in notices
    assert not evaluated(run=lines("1 Q0 a 1 3 x / 1 Q0 b 2 2 x / 1 Q0 c 3 1 x"))[1]


@pytest.mark.parametrize("odd", ["Paris,_Texas", "a,b,c,d", "a;b", '"Heroes"', "x|y|1"])
@pytest.mark.parametrize("place", range(3))
def test_ids_with_separators_read_in_any_order_of_lines(evaluated, odd, place):
    topics = ["Rome", "Oslo"]
    topics.insert(place, odd)
    qrels = "".join(graded(f"{odd}=1", topic) for topic in topics)
    assert evaluated(qrels, "".join(ranked(odd, topic) for topic in topics)) == (1, "")


@pytest.mark.parametrize("spoiled", ["1.00E+05", "1E+05", "04-Mar", "Sep-02", "3/4/2021", "17.0"])
def test_ids_that_a_spreadsheet_changed_get_a_notice(evaluated, spoiled):
    assert "run:2: the id" in evaluated(run=ranked(f"a {spoiled}"))[1]
    assert "qrels:2: the id" in evaluated(graded(f"a=1 {spoiled}=1"))[1]
    assert not evaluated(run=ranked("a FT921-12 clueweb09-en0003 1.2.3 10.1/x 1e5"))[1]


def test_ids_that_lost_their_zeros_get_a_notice(evaluated):
    assert "leading zeros" in evaluated(graded("007=1 123=1"), ranked("7 123"))[1]
    assert "leading zeros" in evaluated(graded("7=1 123=1"), ranked("007 123"))[1]
    assert not evaluated(graded("007=1 7=0"), ranked("7 007 008"))[1]


def test_doubts_that_change_no_reading_get_a_notice(evaluated):
    assert "constant ranks" in evaluated(run=lines("qid,docno,rank / 1,a,0 / 1,b,0"))[1]
    assert "both topic `1` and topic `01`" in evaluated(QRELS + graded("d=1", "01"))[1]


def test_a_sample_with_longer_names(evaluated):
    text = "qid,docno,rel,inclusion_probability / 1,a,1,1 / 1,b,0,0.5 / 1,c,1,0.25"
    assert evaluated(lines(text), measure="statAP")[0] == pytest.approx((1 + 4 * 2 / 3) / 5)


def test_a_row_that_is_commented_out_is_named(evaluated):
    relevant, notices = evaluated(lines("topic,doc,grade / 1,a,1 / #1,b,1"), measure="num_rel")
    assert (relevant, "qrels:3: the row starts with `#`" in notices) == (1, True)
    assert evaluated(lines("doc,topic,grade / a,1,1 / #b,1,1"), measure="num_rel")[0] == 2


@pytest.mark.parametrize(
    "text", ["2.5 / 30", "seconds / 2.5 / 30", "who;time;seconds / A B;9:30;2,5 / C;; / D;9:31;30"]
)
def test_judging_times(write, text):
    assert parse_times(read_source(write("times", lines(text)))).tolist() == [2.5, 30]


SPELLINGS = {
    "topic": ["qid", "Query ID", "query-id", "TOPIC", "topic_id", "Thema"],
    "doc": ["docno", "Doc ID", "doc_id", "Document", "corpus-id", "item"],
    "grade": ["grade", "Relevance", "label", "rel", "Rating", "verdict"],
    "score": ["score", "Score", "SIM", "similarity", "value"],
    "rank": ["rank", "Rank", "position"],
}
EXTRAS = {
    "seconds": lambda draw: draw.randint(1, 90),
    "assessor": lambda draw: draw.choice(["Assessor 1", "Assessor 2", "Zoë"]),
    "comment": lambda draw: draw.choice(["", "", "ok", "see 2", 'a "b", c; d', "two\nlines", "#1"]),
    "unused": lambda draw: "",
}


def in_a_dialect(draw, records):
    """Records with named fields as some program saves them, and whether that is plainly said."""
    columns = [*records[0], *draw.sample(sorted(EXTRAS), draw.randint(0, 3))]
    headed = draw.random() < 0.8
    # Without a header, nothing could tell a reader of another order.
    if headed:
        draw.shuffle(columns)
        draw.shuffle(records)
    header = [draw.choice(SPELLINGS.get(name, [name])) for name in columns]
    rows = [[each.get(n) if n in each else EXTRAS[n](draw) for n in columns] for each in records]
    if draw.random() < 0.3:
        header, rows = ["", *header], [[at, *row] for at, row in enumerate(rows)]
    delimiter, text = draw.choice(",;\t| "), io.StringIO()
    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    ending = draw.choice(["\n", "\r\n"])
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=ending)
    writer.writerows([header, *rows] if headed else rows)
    known = not {"Thema", "item", "verdict", "value"} & set(header)
    encoding = draw.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return text.getvalue().encode(encoding), headed and known and delimiter != " "


def read_or_refused(parse, path):
    try:
        return parse(read_source(path))
    except InputError as error:
        assert all(problem.file and problem.remedy for problem in error.problems)  # noqa: PT017
        return None


def grades_of(source):
    qrels = parse_qrels(source)[0]
    return dict(zip(qrels.pairs, qrels.grade.tolist(), strict=True))


def rankings_of(source):
    parsed = parse_run(source, RunRules())
    if errors := [problem for problem in parsed.problems if problem.severity == "error"]:
        raise InputError(*errors)
    topics = [parsed.run.topics[at] for at in parsed.run.topic]
    return list(zip(topics, parsed.run.docs.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_any_dialect_gives_the_clean_result_or_a_refusal(write, seed):
    draw = random.Random(seed)
    for _ in range(25):
        qrels, runs = random_campaign(draw, 1, draw.randint(1, 3), draw.randint(3, 30))
        grades = {(t, doc): grade for t, docs in qrels.items() for doc, grade in docs.items()}
        order = [(t, doc) for t, scores in runs["r0"].items() for doc in in_order(scores)]
        judged = [{"topic": t, "doc": doc, "grade": g} for (t, doc), g in grades.items()]
        retrieved = [{"topic": t, "doc": doc, "score": runs["r0"][t][doc]} for t, doc in order]
        if draw.random() < 0.5:
            retrieved = [{**each, "rank": at} for at, each in enumerate(retrieved)]
        for records, parse, clean in ((judged, grades_of, grades), (retrieved, rankings_of, order)):
            data, plain = in_a_dialect(draw, records)
            found = read_or_refused(parse, write("file", data))
            assert found == clean or (found is None and not plain), data
