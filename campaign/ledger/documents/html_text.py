"""The text of a web page.

Patterns do this and not a parser: crawled pages are often broken, and whatever is not plainly
markup must stay, such as the words in `if a<b it is safe, if c>d not`.
"""

import html
import re

_PARAGRAPHS = (
    "address|article|aside|blockquote|center|dl|figure|footer|form|h[1-6]|header|hr|main|nav|ol|p"
    "|pre|section|table|title|ul"
)
_LINES = "br|caption|dd|div|dt|figcaption|option|tr"
_WITHIN_WORDS = "a|abbr|b|big|code|em|font|i|mark|s|small|span|strong|sub|sup|tt|u|wbr"

_PAGE = re.compile(r"<!doctype\s++html|</(?:html|body)\s*+>", re.IGNORECASE)
_STRUCTURE = re.compile(
    rf"</(?:{_PARAGRAPHS}|{_LINES}|{_WITHIN_WORDS}|li|td)>|<(?:br|p) ?/?>", re.I
)
_TAGS_OF_A_PAGE = 3
_HIDDEN = re.compile(
    r"(?:<!--.*?(?:-->|(?P<open_comment>\Z))"
    r"|<(?P<name>script|style)\b.*?(?:</(?P=name)\s*+>|(?P<open_element>\Z)))"
    r"|<(?:!doctype|\?xml|!\[if|!\[endif)[^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(
    r"<(?P<closing>/?)(?P<name>[A-Za-z][A-Za-z0-9:-]*+)"
    r"""(?P<attributes>\s(?:="[^"<]*+"|='[^'<]*+'|[^<>])*+)?/?>"""
)
_ALT = re.compile(r"""\salt\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""", re.IGNORECASE)
_PREFORMATTED = re.compile(r"(<pre\b.*?(?:</pre\s*+>|\Z))", re.IGNORECASE | re.DOTALL)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")


def is_html(text: str) -> bool:
    """Prose that mentions a tag or two is not."""
    tags = len(_STRUCTURE.findall(text))
    if tags and _TAG.match(text.lstrip()):
        return True
    return tags >= _TAGS_OF_A_PAGE or bool(_PAGE.search(text))


def html_text(page: str) -> str:
    """A line for each block, without tags, scripts, styles and comments."""
    parts = _PREFORMATTED.split(_HIDDEN.sub(_unless_unclosed, page))
    parts[::2] = [_flowing(part) for part in parts[::2]]
    parts[1::2] = [_TAG.sub(_in_place_of, part) for part in parts[1::2]]
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), "".join(parts))


def _unless_unclosed(hidden: re.Match[str]) -> str:
    """One that never ends would take the rest of the page with it."""
    if hidden["open_comment"] is None and hidden["open_element"] is None:
        return ""
    return hidden[0]


def _flowing(markup: str) -> str:
    text = _TAG.sub(_in_place_of, re.sub(r"\s+", " ", markup))
    return "\n".join(" ".join(line.split()).removeprefix("| ") for line in text.split("\n"))


def _in_place_of(tag: re.Match[str]) -> str:
    name, attributes = tag["name"].lower(), tag["attributes"] or ""
    if "=" not in attributes and len(attributes.strip(" /").split()) > 1:
        return tag[0]  # words between a less-than and a greater-than sign
    if name == "img" and (alt := _ALT.search(attributes)):
        described = "".join(alt.groups("")).strip()
        return f" [{described}] " if described else " "
    if re.fullmatch(_PARAGRAPHS, name):
        return "\n\n"
    if re.fullmatch(_WITHIN_WORDS, name):
        return ""
    if tag["closing"]:
        return "\n" if name == "div" else " "
    if re.fullmatch(_LINES, name):
        return "\n"
    return {"li": "\n• ", "td": " | ", "th": " | "}.get(name, " ")
