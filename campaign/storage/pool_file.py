"""The file that `pool -o` and `plan -o` write."""

import re
from pathlib import Path

from campaign.core.problems import refusal
from campaign.formats.source import read_source


def refuse_to_replace_non_pool(output: Path, given: Path | None) -> None:
    """`given` is an input that could pass for a pool."""
    if not output.is_file():
        return
    lines = read_source(output).data.splitlines()
    if (given and output.samefile(given)) or not all(re.fullmatch(rb"\S+ \S+", x) for x in lines):
        raise refusal("output", "the file exists and is not a pool", "Choose another.", str(output))
