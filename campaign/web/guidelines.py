"""The track's guidelines, as the page shows them."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup


class Guidelines(NamedTuple):
    """The guidelines as safe HTML."""

    html: Markup
    version: str
    """Changes with the text, so that the page shows it again. Empty if there is no text."""


def rendered_guidelines(text: str) -> Guidelines:
    """From Markdown or plain text. Any HTML in it is shown as text."""
    if not text.strip():
        return Guidelines(Markup(), "")
    # In plain text, an indented paragraph is not code.
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "code"])
    blocks = markdown.parse(text)
    for block in blocks:
        block.attrs.pop("style", None)  # a table's alignment, which the security policy would block
        _adjust(block.children or [])
    html = markdown.renderer.render(blocks, markdown.options, {})
    return Guidelines(Markup(html), hashlib.sha256(html.encode(errors="replace")).hexdigest()[:16])


def _adjust(tokens: Sequence[Token]) -> None:
    for at, token in enumerate(tokens):
        if token.type == "link_open":
            token.attrs |= {"target": "_blank", "rel": "noreferrer"}
        # Plain text such as "0: off topic / 1: on topic" keeps its lines; a wrapped sentence flows.
        if token.type == "softbreak":
            following = "".join(each.content for each in tokens[at + 1 : at + 4])
            if not following[:1].islower():
                token.type = "hardbreak"
