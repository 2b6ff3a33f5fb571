"""The page's template."""

from campaign.render.blocks import Bullets, Cards, Heading, Paragraph, Table
from campaign.render.page import to_html


def test_every_text_is_escaped_once_and_loses_its_control_characters():
    text = "<i>'{{ 1 }}\"&\x01"
    blocks = [
        *(Heading(text, level) for level in (1, 2, 2)),
        Paragraph(text),
        Bullets([text]),
        Cards([(text, text, text)]),
        Table([text, text], [[text, text]], sortable=True),
    ]
    page = to_html(text, blocks)
    # The title, three headings, two links, a paragraph, a bullet, a card's three and four cells.
    assert page.count("&lt;i&gt;&#x27;{{ 1 }}&quot;&amp;\ufffd") == 15
    assert "<i>" not in page
