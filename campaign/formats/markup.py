"""The text of a `<DOC>` record. Tags are stripped and not parsed: web pages break them freely."""

import html
import re

# A tag is a bare name, or has attributes as HTML writes them. So `a<b and c>d` is text.
_FLAGS = "nowrap|noshade|noresize|compact|checked|selected|disabled|border|async|defer|hidden"
_TAG = rf"</?[A-Za-z][\w:.-]*+(?:\s*+/?>|\s++(?:[\w:.-]++\s*+=|(?:{_FLAGS}|item\w+)\b)[^<>]*+>)"
_MARKUP = re.compile(
    r"<(?:docno|docid|docoldno)\s*+>[^<]*+"
    r"|<(dochdr|script|style)\b[^<>]*+(?<!/)>.*?(?:</\1\s*+>|(?P<open>\Z))"
    r"|<!--.*?(?:-->|(?P<open_comment>\Z))"
    r"|<!\[CDATA\[|\]\]>"
    rf"|<[!?][A-Za-z][^<>]*+>|{_TAG}",
    re.IGNORECASE | re.DOTALL,
)


def without_markup(body: str, *, whole: bool) -> str:
    """`whole` keeps what follows a comment or a script that is never closed."""

    def text_of(markup: re.Match[str]) -> str:
        unclosed = markup["open"] is not None or markup["open_comment"] is not None
        return re.sub(_TAG, " ", markup[0], flags=re.IGNORECASE) if unclosed else " "

    return html.unescape(_MARKUP.sub(text_of if whole else " ", body))
