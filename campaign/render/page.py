"""Blocks as one HTML file that needs nothing else, and may load nothing else."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby

from campaign.render.blocks import Block, Bullets, Cards, Heading, Paragraph, Table, markup_text
from campaign.render.figures import Figure, HeatMap
from campaign.render.svg import to_svg

_ROWS_WITHOUT_SCROLLING = 30


def to_html(title: str, blocks: Iterable[Block | Cards | Figure]) -> str:
    style, script, script_hash = _assets()
    policy = (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src '{script_hash}'; img-src data:"
    )
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<link rel="icon" href="data:,">\n<title>{markup_text(title)}</title>\n'
        f"<style>{style}</style>\n</head>\n<body>\n<main>\n{''.join(_body(list(blocks)))}</main>\n"
        f"<script>{script}</script>\n</body>\n</html>\n"
    )


@cache
def _assets() -> tuple[str, str, str]:
    style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    return (
        style,
        script,
        f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}",
    )


def _body(blocks: list[Block | Cards | Figure]) -> Iterator[str]:
    headings = [(at, block) for at, block in enumerate(blocks) if isinstance(block, Heading)]
    for drawn, run in groupby(enumerate(blocks), lambda each: isinstance(each[1], Figure)):
        yield '<div class="figures">\n' * drawn
        for at, block in run:
            if isinstance(block, Heading):
                yield f'<h{block.level} id="s{at}">{markup_text(block.text)}</h{block.level}>\n'
                yield _contents(block, [each for each in headings if each[0] > at])
            else:
                yield f"{_block(block)}\n"
        yield "</div>\n" * drawn


def _contents(heading: Heading, later: list[tuple[int, Heading]]) -> str:
    """Links to the tracks under the title, and to the sections under a track."""
    links = []
    for at, each in later:
        if each.level <= heading.level:
            break
        if each.level == heading.level + 1 <= 3:
            links.append(f'<a href="#s{at}">{markup_text(each.text)}</a>')
    return f"<nav>{' '.join(links)}</nav>\n" if len(links) > 1 else ""


def _block(block: Paragraph | Bullets | Table | Cards | Figure) -> str:
    if isinstance(block, Paragraph):
        return f"<p>{markup_text(block.text)}</p>"
    if isinstance(block, Bullets):
        return f"<ul>{''.join(f'<li>{markup_text(item)}</li>' for item in block.items)}</ul>"
    if isinstance(block, Cards):
        card = "<div><dt>{}</dt><dd><b>{}</b><small>{}</small></dd></div>"
        cards = "".join(card.format(*map(markup_text, item)) for item in block.items)
        return f'<dl class="cards">{cards}</dl>'
    if isinstance(block, Table):
        return _table(block)
    wide = ' class="wide"' * isinstance(block, HeatMap)
    return f"<figure{wide}>{to_svg(block)}</figure>"


def _table(table: Table) -> str:
    kinds = [' class="text"' * (at < table.text_columns) for at in range(len(table.header))]
    name = "<button>{}</button>" if table.sortable else "{}"
    header = "".join(f"<th{kind}>{name}</th>" for kind in kinds).format(
        *map(markup_text, table.header)
    )
    row = f"<tr>{''.join(f'<td{kind}>{{}}</td>' for kind in kinds)}</tr>\n"
    body = "".join(row.format(*map(markup_text, cells)) for cells in table.rows)
    whole = f"<table><thead><tr>{header}</tr></thead><tbody>\n{body}</tbody></table>"
    if len(table.rows) <= _ROWS_WITHOUT_SCROLLING:
        return f'<div class="table">{whole}</div>'
    more = f'<p class="more">Scroll the table for all {len(table.rows):,} rows.</p>'
    return f'<div class="table long" tabindex="0">{whole}</div>{more}'
