"""Notices reach a program as warnings. A command prints those same warnings."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from campaign.core.problems import InputNotice, Problem
from campaign.render.notices import digest

_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
"""A warning names the line of the caller's own code."""


def warn(notices: Iterable[Problem]) -> None:
    """Of many notices of one kind, only the first few are given."""
    warn_that(*digest(notices))


def warn_that(*lines: str) -> None:
    for line in lines:
        warnings.warn(line, InputNotice, skip_file_prefixes=(_PACKAGE,))
