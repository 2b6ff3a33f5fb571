import gzip

import pytest
from helpers import source

from campaign.core.problems import InputError
from campaign.formats.documents import parse_documents
from campaign.track.corpus import read_corpus

TWO_DOCUMENTS = {
    "trec": "<DOC>\n<DOCNO> 1 </DOCNO>\n<HEAD>Red</HEAD><TEXT>fox</TEXT>\n</DOC>\n"
    "<DOC>\n<DOCNO>2</DOCNO>\nhen\n</DOC>\n",
    "unclosed": "<doc><docno>1<text>Red fox\n<doc><docno>2<text>hen",
    "attribute": '<docs><DOC id="1" type="story">Red fox</DOC><DOC id=2>hen</DOC>end</docs>',
    "smart": ".I 001\r\n.T\r\nRed\r\n.A\r\nAesop\r\n.W\r\nfox\r\n.X\r\n1 5 1\r\n.I 2\r\n.W\r\nhen",
    "beir": '{"_id": "1", "title": "Red", "text": "fox", "metadata": {}}\n\n'
    '{"_id": "2", "title": null, "text": "hen"}\n',
    "pyserini": '{"id": 1, "contents": "Red fox"}\n{"id": 2, "contents": "hen"}',
    "array": '[{"doc_id": "1", "body": ["Red", "fox"]}, {"doc_id": "2", "body": "hen"}]',
    "tsv": "1\tRed\tfox\n2\then\n",
    "header": "id\ttext\turl\ttitle\n1\tfox\thttp\tRed\n2\then\n",
    "csv": 'docno,text\n1,"Red fox"\n2,hen\n',
    "npl": "\n1\nRed\nfox\n   /\n2\nhen\n   /\n",
    "time": "*TEXT 001 01/04/63 PAGE 020\n\nRed fox\n*TEXT 002 01/04/63 PAGE 021\nhen\n*STOP\n",
}


def words(text):
    return {doc.id: doc.text.split() for doc in parse_documents(source(text)).documents}


@pytest.mark.parametrize("form", TWO_DOCUMENTS)
def test_each_format(form):
    assert words(TWO_DOCUMENTS[form]) == {"1": ["Red", "fox"], "2": ["hen"]}


def test_a_web_page_keeps_only_its_text():
    page = "<DOCHDR>HTTP 200</DOCHDR><script>x<1</script><!-- no -->" + "<font size=2>" * 500
    text = f"<DOC><DOCNO>w</DOCNO>{page}fish &amp; chips, 1 < 2<!-- open</DOC>"
    assert words(text) == {"w": ["fish", "&", "chips,", "1", "<", "2"]}


def test_tsv_quotes_need_no_balance_and_a_document_may_be_long():
    found = words('"a"\t"fox ""hen\nb\t\nc\t' + '"" egg ' * 30_000)
    assert {doc: len(text) for doc, text in found.items()} == {"a": 2, "b": 0, "c": 60_000}


def test_only_the_classic_formats_have_numbers_for_ids(write):
    corpus = read_corpus([write("a", ".I 07\n.W\nred fox\n"), write("b", "08\then\n9\tegg\n")])
    assert dict(corpus.lengths) == {"7": 2, "08": 1, "9": 1}
    assert [corpus.lengths.get(doc) for doc in ("007", "8", "09")] == [2, None, None]


def test_positions_run_on_through_the_files_and_ignore_ids(write):
    first, second = write("a", "x\tone\nx\ttwo words\n"), write("b.gz", gzip.compress(b"y\tz\n"))
    corpus = read_corpus([first, second, first], by_position=True)
    assert dict(corpus.lengths) == {"1": 1, "2": 2, "3": 1}
    assert list(corpus.hashes) == [first, second]


def test_an_empty_document_is_kept_with_a_notice(write):
    corpus = read_corpus([write("a", "a\t\nb\tfox\n")])
    assert dict(corpus.lengths) == {"a": 0, "b": 1}
    assert "no text in 1 document: a" in str(corpus.notices[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tx\nb\ty\na\tz\n", "docs:3: document `a` is also on line 1. Keep one"),
        (".I 1\n.W\nx\n.I 01\n.W\ny\n", "docs:4: document `1` is also on line 1"),
        (".I\n.W\nx\n", "docs:1: the document's id is missing"),
        ("a\tx\nb\ty\nno tab here\nc\tz\nd\tz\n", "docs:3: the document's id is `no tab here`"),
        ("<DOC><DOCNO>a</DOCNO></DOC>\n<DOC>x</DOC>", "docs:2: the document's id is missing"),
        ("<DOC><DOCNO>a</DOCNO></DOC>\n\n<DOCNO>b</DOCNO>", "docs:3: this <DOCNO> has no <DOC>"),
        ('{"id": "a", "text": "x"}\n{"id": "b", "te', "docs:2: this is not valid JSON"),
        ('{"id": "a", "text": "x"}\n[1]', "docs:2: a document is not a JSON object"),
        ('{"id": "a", "words": "x"}', "docs:1: the document has no text field, only id, words"),
        ('{"id": "a", "text": {"en": "x"}}', "docs:1: `text` is not text"),
        ('{"id": "\\ud800", "text": "x"}', "docs:1: the document's id is `?`"),
        ("\nOnce upon a time\n", "docs:2: `Once upon a time` starts no document"),
        ("", "docs: there is no document in it"),
        (".I 1\n.A\nAesop\n", "docs: no document has any text"),
    ],
)
def test_bad_documents(write, text, message):
    with pytest.raises(InputError) as caught:
        read_corpus([write("docs", text)])
    assert message in str(caught.value)
    assert caught.value.problems[0].remedy


def test_the_problems_of_all_files_come_together(write):
    files = [write("a", "x\tone\n"), write("b", "prose"), write("c", "y\ttwo\nx\tthree\n")]
    with pytest.raises(InputError) as caught:
        read_corpus(files)
    assert len(caught.value.problems) == 2
    assert f"c:2: document `x` is also on line 1 of {files[0]}" in str(caught.value)


def test_npl_agrees_in_both_formats(data):
    own = read_corpus([data / "classic/npl/doc-text"], keep_words=False)
    trec = read_corpus([data / "classic/npl-trec/doc-text.trec"], keep_words=False)
    assert len(trec.lengths) == 11_429
    assert own.lengths.items() <= trec.lengths.items()
    assert set(trec.lengths) - set(own.lengths) == {"6984", "8139", "8143"}  # not in that copy
