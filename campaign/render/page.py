"""Blocks as one HTML file that needs nothing else, and may load nothing else."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import TYPE_CHECKING

from campaign.render.blocks import Block, Cards, Heading, markup_text
from campaign.render.figures import Figure
from campaign.render.svg import to_svg

if TYPE_CHECKING:
    from jinja2 import Template

_ROWS_WITHOUT_SCROLLING = 30


def to_html(title: str, blocks: Iterable[Block | Cards | Figure]) -> str:
    numbered = list(enumerate(blocks))
    headings = {at: block for at, block in numbered if isinstance(block, Heading)}
    return _page().render(
        title=title,
        sections=groupby(numbered, lambda each: isinstance(each[1], Figure)),
        contents={at: list(_contents(at, headings)) for at in headings},
    )


def _contents(start: int, headings: Mapping[int, Heading]) -> Iterator[tuple[int, str]]:
    """What a heading links to: the tracks under the title, or the sections under a track."""
    level = headings[start].level
    for at, each in headings.items():
        if at > start and each.level <= level:
            return
        if at > start and each.level == level + 1 <= 3:
            yield at, each.text


@cache
def _page() -> Template:
    # Imported here, so that a command that writes no page does not wait for Jinja.
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup

    def shown(value: object) -> object:
        """Control characters are replaced, and quotes are spelt as in the charts."""
        if not isinstance(value, str) or isinstance(value, Markup):
            return value
        if value.isprintable() and "'" not in value and '"' not in value:
            return value  # autoescaping alone gives the same, and is faster
        return Markup(markup_text(value))

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.tests["a"] = lambda block, kind: type(block).__name__ == kind
    folder = files(__package__) / "templates"
    style, script = ((folder / name).read_text("utf-8") for name in ("page.css", "page.js"))
    constants = {
        "style": style,
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "rows_without_scrolling": _ROWS_WITHOUT_SCROLLING,
        "to_svg": to_svg,
    }
    return environment.get_template("page.html", globals=constants)
