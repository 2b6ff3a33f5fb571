"""Encodings, and the text of topics and documents."""

import csv
import io
import json

import pytest
from helpers import ranked, source

from campaign.core.problems import InputError
from campaign.formats import pieces
from campaign.formats.documents import parse_documents
from campaign.formats.source import read_source
from campaign.formats.topics import parse_topics
from campaign.track.corpus import read_corpus


def shown(text):
    documents = parse_documents(source(text), whole=True).documents
    return {each.id: " ".join(each.text.split()) for each in documents}


def indexed(text):
    return {each.id: each.text.split() for each in parse_documents(source(text)).documents}


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("city", ["Zürich", "Москва", "Ávila"])
def test_a_stray_byte_is_refused_on_its_line(cli, write, start, city):
    qrels = start + f"1 0 {city} 1\n1 0 Bern 1\n".encode() + b"1 0 caf\xe9 0\n"
    files = write("qrels", qrels), write("run", ranked(f"{city} Bern"))
    assert "qrels:3: the file is UTF-8, but this line" in cli("eval", *files, code=1).err


def test_windows_1252_that_has_a_utf_8_sequence_by_chance(write):
    text = "1\t„groß“\n2\t«\xa0café\xa0» €\n"
    assert read_source(write("topics", text.encode("cp1252"))).text == text


@pytest.mark.parametrize(
    ("declared", "saved", "title"),
    [
        ("ISO-8859-2", "iso-8859-2", "Łódź"),
        ("windows-1251", "cp1251", "Москва"),
        ("Shift_JIS", "shift_jis", "東京の天気"),
        ("EUC-KR", "euc-kr", "서울"),
        ("Big5", "big5", "台北"),
        ("ISO-8859-1", "latin-1", "café"),
        ("ISO-8859-2", "utf-8", "Łódź"),
        ("UTF-8", "utf-16", "Łódź"),
        ("UTF-8", "cp1252", "café"),
    ],
)
def test_xml_declares_its_encoding(write, declared, saved, title):
    text = f"<?xml version='1.0' encoding='{declared}'?>\n<top><num>1<title>{title}</top>"
    assert parse_topics(read_source(write("t", text.encode(saved))))[0].title == title


def test_an_unknown_declared_encoding_is_refused(write):
    with pytest.raises(InputError, match="t:1: the text is not in `klingon`"):
        read_source(write("t", b'<?xml version="1.0" encoding="klingon"?><a>\xe9</a>'))


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("header", [["id", "text"], ["", "text", "id"], []])
def test_a_cell_keeps_its_line_breaks(delimiter, quoting, header):
    texts = {"d1": 'First line.\nAlso a "second", and\r\n\n# a third', "d2": "Other"}
    rows = [
        [at, t, doc] if len(header) == 3 else [doc, t] for at, (doc, t) in enumerate(texts.items())
    ]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([header, *rows])
    whole = {doc: " ".join(text.split()) for doc, text in texts.items()}
    assert {each.id: each.title for each in parse_topics(source(file.getvalue()))} == whole
    if header or delimiter == "\t":
        assert shown(file.getvalue()) == whole


def test_stray_quotes_in_a_tsv_corpus_join_no_documents():
    assert shown('a\t"one\nb\ttwo\nc\tthree"\n') == {"a": '"one', "b": "two", "c": 'three"'}


@pytest.mark.parametrize("header", ["query_id,query_text", "id,topic"])
def test_names_for_a_query(header):
    (topic,) = parse_topics(source(f"{header}\n7,tides\n"))
    assert (topic.id, topic.title) == ("7", "tides")


@pytest.mark.parametrize(
    "text", ["0,1\n7,a\n8,b", "Nummer,Anfrage\n7,a\n8,b", "0,7,a\n1,8,b\n2,9,c"]
)
def test_doubtful_topic_tables_are_refused(text):
    with pytest.raises(InputError, match=r"file:1: .* header"):
        parse_topics(source(text))


def test_a_field_that_holds_most_of_the_text_is_named(write):
    corpus = read_corpus([write("docs", "docno,passage_text,title\n1,the tide comes in,Tide\n")])
    assert "is in `passage_text`" in str(corpus.notices[0])


def test_a_query_is_no_header():
    topics = parse_topics(source("Rome\tquery about topic\nOslo\ttext of id\n"))
    assert [each.id for each in topics] == ["Rome", "Oslo"]


def test_a_large_file_is_not_cut_within_a_cell(write, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 50)
    text = "id\ttext\n" + "".join(f'd{n}\t"one\ntwo\nthree {n}"\n' for n in range(30))
    found = {}
    for piece in pieces.read_pieces(write("corpus", text)):
        found |= shown(piece.text)
    assert found == {f"d{n}": f"one two three {n}" for n in range(30)}


def test_each_piece_of_a_large_file_has_its_declared_encoding(write, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 60)
    docs = "".join(f"<DOC><DOCNO>{n}</DOCNO>Łódź</DOC>\n" for n in range(9))
    path = write("corpus", f'<?xml version="1.0" encoding="ISO-8859-2"?>\n{docs}'.encode("l2"))
    texts = [text for piece in pieces.read_pieces(path) for text in shown(piece.text).values()]
    assert texts == ["Łódź"] * 9


@pytest.mark.parametrize(
    ("text", "whole", "words"),
    [
        ('{"docid": "1", "title": "T", "segment": "body", "start": 0}', "T segment: body", "T"),
        ('{"id": "1", "text": "T", "meta": {"by": ["A", "B"]}}', "T meta: A B", "T"),
        ('{"id": "1", "text": "T", "label": "relevant"}', "T", "T"),
        ("id,abstract,authors\n1,T,A and B\n", "T authors: A and B", "T"),
        (".I 1\n.T\nT\n.A\nPerlis, A.\n.K\nalgol\n.X\n1 5 1\n", "T Perlis, A. algol", "T"),
        ("<DOC><DOCNO>1</DOCNO>T <!-- <b>open</b></DOC>", "T <!-- open", "T"),
    ],
)
def test_an_assessor_sees_all_of_a_document_and_baselines_their_fields(text, whole, words):
    assert (shown(text), indexed(text)) == ({"1": whole}, {"1": words.split()})


def test_a_document_with_only_unknown_fields_can_be_judged():
    assert shown(json.dumps({"docid": "1", "segment": "body"})) == {"1": "segment: body"}


@pytest.mark.parametrize(
    "text",
    ["if a<b it is safe, if c>d not", "a<b and c>d", "to <me@example.org>", "x <y, z> w", "1<2>3"],
)
def test_text_between_angle_brackets_is_kept(text):
    tags = "<F P=102><td nowrap><br/></F>"
    assert shown(f"<DOC><DOCNO>1</DOCNO>{tags}<TEXT>{text}</TEXT></DOC>") == {"1": text}
