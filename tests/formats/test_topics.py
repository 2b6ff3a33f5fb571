import json

import pytest
from helpers import source

from campaign.core.problems import InputError
from campaign.formats.source import read_source
from campaign.formats.topics import parse_topics


def read(text):
    return [topic.as_dict() for topic in parse_topics(source(text))]


@pytest.mark.parametrize(
    "text",
    [
        "<top>\n<num> Number: 7\n<title> Topic: tidal\npower\n<desc> Description:\nHow?\n</top>",
        "<top><num>7</num><title>tidal power</title><desc>How?</desc></top>",
        "<top> <num> 7 <title> tidal power <desc> How?",
        "<top>\n<num>7</num>\n<EN-title>tidal power</EN-title>\n<EN-desc>How?</EN-desc></top>",
        "<TOPIC>\n<NUM>7</NUM>\n<TITLE>tidal power</TITLE>\n<DESC>How?</DESC>\n</TOPIC>",
        '<?xml version="1.0"?>\n<!DOCTYPE inex_topic SYSTEM "topic.dtd">\n<inex_topic topic_id="7">'
        "<title>tidal power</title><description>How?</description></inex_topic>",
        "<topics><!-- <topic> --><topic number='7'><query>tidal <b>power</b></query>"
        "<question><![CDATA[How?]]></question></topic></topics>",
        ".I 007\r\n.T\r\ntidal power\r\n.W\r\nHow?\r\n",
        '{"query_id": 7, "title": "tidal power", "description": "How?"}\n',
        '[{"id": "7", "title": "tidal power", "description": "How?"}]',
        "qid\ttitle\tdescription\n7\ttidal power\tHow?\n",
        'id,title,description\n7,"tidal power",How?\n',
    ],
)
def test_dialects_with_a_description(text):
    assert read(text) == [
        {"id": "7", "title": "tidal power", "description": "How?", "narrative": ""}
    ]


@pytest.mark.parametrize(
    "text",
    [
        "7\ttides: cost, risk\n",
        "# queries\n\n7:tides: cost, risk\n",
        "7 tides: cost, risk",
        "7,tides: cost, risk",
        "<DOC>\n<DOCNO> 7 </DOCNO>\ntides: cost, risk\n</DOC>",
        "<DOC><DOCNO>7</DOCNO><TEXT>tides: cost, risk</TEXT></DOC>",
        "<queries><query><qid>7</qid><content>tides: cost, risk</content></query></queries>",
        '{"_id": "7", "text": "tides: cost, risk"}',
        ".I 7\n.W\ntides: cost,\nrisk\n",
        "*FIND  7\n\ntides: cost, risk\n*STOP\n",
        "7\ntides: cost, risk\n/\n",
    ],
)
def test_dialects_with_only_a_query(text):
    assert [(topic["id"], topic["title"]) for topic in read(text)] == [("7", "tides: cost, risk")]


def test_text_that_looks_like_markup_is_kept():
    (topic,) = read("<top>\n<num> 1\n<title> the <table> tag, a < b, AT&T &amp; x?y&copy=1\n</top>")
    assert topic["title"] == "the <table> tag, a < b, AT&T & x?y&copy=1"


def test_only_a_spreadsheets_quotes_are_removed():
    topics = read('1\t"tidal power"\n2\t"night ""trains"""\n')
    assert [topic["title"] for topic in topics] == ['"tidal power"', 'night "trains"']


def test_unknown_and_nested_fields_are_kept():
    (topic,) = read(
        '<topic number="1" type="faceted"><query>q</query><subtopic number="1">a</subtopic>'
        '<subtopic number="2">b</subtopic><NARR><BACK>why</BACK><REL>what</REL></NARR></topic>'
    )
    assert topic["type"] == "faceted"
    assert topic["subtopic"] == [{"number": "1", "text": "a"}, {"number": "2", "text": "b"}]
    assert (topic["narrative"], topic["back"]) == ("why what", "why")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<top><num>1</top>\n<top><num>1</top>", "file:2: topic `1` is also on line 1"),
        ("<top><num>1</top>\n\n<top><title>x</top>", "file:3: the topic's id is missing"),
        (
            "<top>\n<num>1\n<title>a\n</top>\n<num>2\n<title>b\n</top>",
            "file:5: <num> stands outside",
        ),
        ('<!DOCTYPE t [<!ENTITY a "b">]><top><num>1<title>&a;</top>', "entity expansion"),
        ("<top><num>1</num>" + "\n<x>" * 5000, "limit of 100"),
        ("[" * 100_000, "nested too deeply"),
        ('{"id": 1}\n{"id": 2', "file:2: this is not valid JSON"),
        ("1 0 doc 1\n", "not an id and a query"),
        ("Our queries\n1\ta\n2\tb\n", "file:1: the line is not an id"),
        ("<html></html>", "no <top>"),
        ("\n", "no topic"),
    ],
    ids=range(11),
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("file", "count", "first", "title"),
    [
        ("topics/topics.adhoc.301-350.txt", 50, "301", "International Organized Crime"),
        ("topics/topics.adhoc.451-550.txt", 100, "451", "What is a Bengals cat?"),
        ("topics/topics.adhoc.51-100.txt", 50, "051", "Airbus Subsidies"),
        ("topics/topics.backgroundlinking18.txt", 50, "321", ""),
        ("topics/topics.clef-en.txt", 6, "C301", "Nestle Brands"),
        ("topics/topics.clef-fr.xml", 99, "251-AH", "Médecines douces"),
        ("topics/topics.core18.txt", 50, "321", "Women in Parliaments"),
        ("topics/topics.dl19-passage.txt", 43, "156493", "do goldfish grow"),
        ("topics/topics.fire12hi.176-225.txt", 50, "176", "वाई एस आर"),
        ("topics/topics.microblog2011.txt", 50, "MB001", "BBC World Service staff cuts"),
        ("topics/topics.mq.1-10000.txt", 10_000, "1", "after school program evaluation"),
        ("topics/topics.ntcir8zh.eval.txt", 73, "ACLIA2-CS-0002", "《千里走单骑》"),
        ("topics/topics.trec02ar-ar.txt", 50, "AR26", "مجلس"),
        ("topics/topics.web.201-250.txt", 50, "201", "raspberry pi"),
        ("topics/topics.www2.english.txt", 80, "0001", "Halloween picture"),
        ("trec-covid-r1/topics.xml", 30, "1", "coronavirus origin"),
        ("classic/adi/ADI.QRY", 35, "1", "What problems"),
        ("classic/cacm/query.text", 64, "1", "What articles"),
        ("classic/cisi/CISI.QRY", 112, "1", "What problems"),
        ("classic/cran/cran.qry", 225, "1", "what similarity"),
        ("classic/med/MED.QRY", 30, "1", "the crystalline"),
        ("classic/npl/query-text", 93, "1", "MEASUREMENT"),
        ("classic/npl-trec/query-text.trec", 93, "1", "MEASUREMENT"),
        ("classic/time/TIME.QUE", 83, "1", "KENNEDY"),
    ],
)
def test_published_topics(data, file, count, first, title):
    topics = parse_topics(read_source(data / file))
    assert (len(topics), topics[0].id) == (count, first)
    assert topics[0].title.startswith(title)
    assert all(bool(topic.title) == bool(title) for topic in topics)
    text = json.dumps([topic.as_dict() for topic in topics])
    assert not any(
        mark in text for mark in ("</", "<url", "Description:", '"Narrative ', "\\ufffd")
    )


def test_the_command_prints_json(cli, write):
    listed = json.loads(cli("topics", write("t", "051\tcafé\n".encode("latin-1"))).out)
    assert listed == [{"id": "051", "title": "café", "description": "", "narrative": ""}]
