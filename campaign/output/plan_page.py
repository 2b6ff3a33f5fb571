"""The page that `plan --html` writes."""

import re
from pathlib import Path

from campaign.output.inputs import Inputs
from campaign.output.output_file import OutputFile

# The product's mark: every version's plan opens with this policy, title and heading.
_MARK = re.compile(
    rb"<!doctype html>.*?"
    rb"""content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-.*?"""
    rb'<title>Pool plan</title>.*?<main>\s*<h2 id="s0">Plan for ',
    re.DOTALL,
)
_MARK_WITHIN = 1 << 16


def plan_page_file(path: Path, inputs: Inputs, force: bool) -> OutputFile:
    return OutputFile(path, inputs, force, _has_mark, "a page that `campaign plan` wrote")


def _has_mark(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_MARK.match(file.read(_MARK_WITHIN)))
