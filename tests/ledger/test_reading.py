"""Documents as an assessor reads them: their layout and their highlights."""

import gzip
import html
import re
import time

import pytest

from campaign.core.topics import Topic
from campaign.formats.documents import parse_documents
from campaign.formats.source import read_source
from campaign.ledger.documents.highlight import highlighted
from campaign.ledger.documents.html_text import is_html
from campaign.ledger.documents.readable import readable

HIGHLIGHTS = {
    "english": ("the rising of tides", "The tide rises in the bay.", "tide rises"),
    "a German stop word": ("war crimes", "War crime trials", "War crime"),
    "french": (
        "la pêche de la morue",
        "La peche à la morue et les pêches de l'Atlantique sont en crise.",
        "peche morue pêches",
    ),
    "german": ("die Häuser der Stadt", "Das Haus ist in der Stadt, die alt ist.", "Haus Stadt"),
    "russian": ("книги о войне", "Эта книга о войнах и о мире.", "книга войнах"),  # noqa: RUF001
    "arabic": ("التلوث في المدن", "يزداد تلوث الهواء في المُدن إلى حد كبير", "تلوث المُدن"),
    "hindi": ("भारत की नदियाँ", "भारत में नदियाँ हैं और गंगा की धारा", "भारत नदियाँ"),
    "chinese": ("人工智能的影响", "我们的研究表明人工智能对就业的影响很大。", "人工智能 影响"),
    "a particle within a word": ("世界和平", "我和你都爱和平。", "和平"),
    "japanese": ("東京のラーメン", "私は東京でおいしいラーメンの店を見た。", "東京 ラーメン"),
    "korean": ("기후 변화", "기후가 빠르게 변화하고 있다", "기후 변화"),
    "thai": ("น้ำท่วม", "เกิดน้ำท่วมในเมือง", "น้ำท่วม"),
    "two scripts": ("COVID疫苗", "新的covid疫苗和Covid检测", "covid疫苗 Covid"),
    "no words": ("?", "Anything at all.", ""),
}


@pytest.mark.parametrize("case", HIGHLIGHTS)
def test_content_words_are_marked_in_any_script(case):
    title, text, marked = HIGHLIGHTS[case]
    stretches = highlighted(text, Topic("1", title))
    assert stretches[1::2] == marked.split()
    assert "".join(stretches) == text


WRAPPED = "The first edition of the scheme was published\nin 1876, and the eighteenth edition in\n"
TABLE = "year    books on loan     books returned\n1970    a few hundred     about half"
LAYOUTS = {
    "blank lines": ("Title\r\n \r\n\r\n\r\n\t\r\n   Body\n\n\n", "Title\n\nBody"),
    "wrapped": (WRAPPED + "London.", WRAPPED.replace("\n", " ") + "London."),
    "an indent": (WRAPPED + "1971.\n   Next.", WRAPPED.replace("\n", " ") + "1971.\n   Next."),
    "chinese": ("气候变化" * 8 + "\n影响农业", "气候变化" * 8 + "影响农业"),
    "a page": (
        "<!DOCTYPE html><html><title>Tides</title><style>p {}</style><script>a<b</script>"
        "<p title='a>b'>Ebb &amp;\n<b>fl</b>ow<!-- x --><ul><li>one<li>two</ul><img alt='A map'>",
        "Tides\n\nEbb & flow\n\n• one\n• two\n\n[A map]",
    ),
    "signs in a page": ("<p>if a<b it is safe, if c>d not</p>", "if a<b it is safe, if c>d not"),
    "a table": ("<table><tr><th>a<th>b<tr><td>1<td>2</table>", "a | b\n1 | 2"),
    "an open comment": ("<p>one</p><!-- two", "one\n\n<!-- two"),
    "code in a page": ("<p>x</p><pre>if a:\n    b &lt; c</pre>", "x\n\nif a:\n    b < c"),
}
UNCHANGED = [
    TABLE,
    "Bring all of the following things along:\n- a map of the whole coast and its tides\n- boots",
    "Write <b>bold</b> or include <stdio.h> &amp; so on.",
    "",
]


@pytest.mark.parametrize("case", LAYOUTS)
def test_text_is_laid_out_for_reading(case):
    text, expected = LAYOUTS[case]
    assert readable(text) == expected


@pytest.mark.parametrize("text", UNCHANGED)
def test_tables_lists_and_talk_of_tags_stay(text):
    assert readable(text) == text


@pytest.mark.parametrize("piece", ["<a ", "<!--", "<script>", '<a b="', "<pre>", " ", "a\n", "<p>"])
def test_a_huge_broken_page_takes_no_long_time(piece):
    start = time.process_time()
    for opening in ("", "<p>"):
        highlighted(readable(opening + piece * 50_000), Topic("1", "a b"))
    assert time.process_time() - start < 5


def test_real_documents_lose_no_words(data):
    files = [data / "classic/cisi/CISI.ALL", data / "classic/cacm/cacm.all"]
    texts = [each.text for file in files for each in parse_documents(read_source(file)).documents]
    with gzip.open(data / "trec-dl2020/passages.tsv.gz", "rt", encoding="utf-8") as passages:
        texts += [line.partition("\t")[2] for line in passages]
    for text in texts:
        if is_html(text):
            words = re.findall(r"\w+", html.unescape(re.sub(r"<[^<>]*>", " ", text)))
            assert [word for word in words if word not in readable(text)] == []
        else:
            assert "".join(readable(text).split()) == "".join(text.split())
