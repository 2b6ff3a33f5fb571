"""Blocks as Markdown."""

import re
from collections.abc import Iterable, Sequence

from campaign.render.blocks import Block, Bullets, Heading, Paragraph, printable

# An underscore inside a word is no markup, and run names are full of them.
_MARKUP = re.compile(r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])|^[-+]|(?<=^\d)\.(?= )")


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escaped(block.text)}"
    if isinstance(block, Paragraph):
        return _escaped(block.text)
    if isinstance(block, Bullets):
        return "\n".join(f"- {_escaped(item)}" for item in block.items)
    rule = "".join("|---" if at < block.text_columns else "|--:" for at in range(len(block.header)))
    return "\n".join([_row(block.header), f"{rule}|", *map(_row, block.rows)])


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"


def _escaped(text: str) -> str:
    if re.fullmatch(r"[-+]?[\d.,]+%?", text):
        return text
    text = printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MARKUP.sub(r"\\\g<0>", text)
