import pytest
from helpers import source

from campaign.core.problems import InputError
from campaign.formats.qrels import format_qrels, parse_qrels
from campaign.formats.source import read_source


def read(text):
    return format_qrels(parse_qrels(source(text))[0]).decode()


@pytest.mark.parametrize(
    "text",
    [
        "1 Q0 b 0.0\n1 0.5 a 2.0\n",
        "1 a 2\n1 b 0\n",
        "query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t0\n",
        "Our judgments of 2024\n\ntopic doc grade\n1 a 2\n1 b 0\n",
        "label,docno,qid\n2,a,1\n0,b,1\n",
        '"qid";"docid";"grade"\n"1";"a";2\n"1";"b";0\n;;\n',
        "Thema Runde Dokument Note\n1 0 a 2\n1 0 b 0\n",
        "1 0 a 2 first\n1 0 b 0 second\n",
        "1 a 2 1 0.5\n1 b 0 0 1\n",
        '{"1": {"a": 2, "b": 0}}',
    ],
)
def test_layouts(text):
    assert read(text) == "1 0 a 2\n1 0 b 0\n"


@pytest.mark.parametrize(
    "text", ["1 5 6 7\n\n2 8\n3 9 10\n", "1\n 5 6\n 7\n /\n2\n8\n /\n3\n9 10 /\n"]
)
def test_lists_of_relevant_documents(text):
    assert read(text) == "1 0 5 1\n1 0 6 1\n1 0 7 1\n2 0 8 1\n3 0 10 1\n3 0 9 1\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 0 a 1\n1 0 b\n1 0 c 1\n", "file:2: the line has 3 fields, not 4"),
        ("1 0 a 1\n1 0 b 0.5\n", "file:2: the grade `0.5` is not a whole number"),
        ("1 0 a yes\n", "file:1: the grade `yes`"),
        ("1 0 a 1e99\n", "up to 1,000,000"),
        ("1 1 a 1\n1 2 a 0\n", "subtopic"),
        ("1 Q0 a 1 2.5 tag\n", "swapped"),
        ("1 0 a\n1 0 b\n", "no grade"),
        ("1 0 a 1 12\n1 0 b 0 30\n", "header row"),
        ("1 a 1 1 7\n", "not a probability"),
        ("1 a\n1 b\n", "2 fields"),
        ("# nothing\n", "no data"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("file", "topics", "pairs"),
    [
        ("qrels/TREC-CAsT-2019.qrels.gz", 173, 29_350),
        ("qrels/prels.web.1-50.txt.gz", 50, 13_118),
        ("qrels/qrels-sample-ct.2018.txt.gz", 50, 41_218),
        ("qrels/qrels.adhoc.51-100.txt.gz", 50, 89_179),
        ("qrels/qrels.backgroundlinking18.txt.gz", 50, 8508),
        ("qrels/qrels.microblog2011.txt.gz", 49, 60_129),
        ("qrels/qrels.web.201-250.txt.gz", 50, 14_474),
        ("classic/adi/ADI.REL", 35, 170),
        ("classic/cacm/qrels.text", 52, 796),
        ("classic/cisi/CISI.REL", 76, 3114),
        ("classic/cran/cranqrel", 225, 1837),
        ("classic/med/MED.REL", 30, 696),
        ("classic/npl/rlv-ass", 93, 2083),
        ("classic/npl-trec/qrels", 93, 2083),
        ("classic/time/TIME.REL", 83, 324),
    ],
)
def test_published_qrels(data, file, topics, pairs):
    qrels, _ = parse_qrels(read_source(data / file))
    assert (len(qrels.judged_topics), len(qrels.pairs)) == (topics, pairs)
    assert (qrels.grade > 0).any()
    assert (qrels.probability is not None) == ("prels" in file)
    assert (qrels.stratum is not None) == ("sample" in file)


def test_published_subtopic_qrels(data):
    with pytest.raises(InputError, match="subtopic qrels"):
        parse_qrels(read_source(data / "qrels/qrels.web.201-250.ndeval.txt.gz"))
