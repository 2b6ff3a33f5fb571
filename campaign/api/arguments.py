"""A call's arguments, checked as the command line checks its options."""

from collections.abc import Mapping
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from campaign.core.problems import InputError, quoted, refusal
from campaign.formats.memory import items_of, offers

_LARGEST = 10**9


def bad_argument(name: str, value: object, wanted: str) -> InputError:
    return refusal("setting", f"`{name}` cannot be {quoted(repr(value))}", f"Give {wanted}.")


def whole_number(name: str, value: object, lowest: int = 1, highest: int = _LARGEST) -> int:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise bad_argument(name, value, "a whole number")
    if not lowest <= float(value) <= highest or not float(value).is_integer():
        raise bad_argument(name, value, f"a whole number from {lowest:,} to {highest:,}")
    return int(float(value))


def number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise bad_argument(name, value, "a number")
    return float(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, Integral | np.bool_):
        raise bad_argument(name, value, "True or False")
    return bool(value)


def mapping(name: str, value: Any, example: str) -> Mapping[Any, Any]:
    if value is not None and not offers(value, "items"):
        raise bad_argument(name, value, f"a dict, such as {example}")
    return {} if value is None else dict(value.items())


def path(name: str, value: object) -> Path:
    if not isinstance(value, str | PathLike):
        raise bad_argument(name, value, "the path of a file")
    return Path(value)


def measure_names(measures: object) -> list[Any]:
    """From one measure or several. An ir_measures object stands for the name that it prints."""

    def is_measure(each: object) -> bool:
        return isinstance(each, str) or callable(each) or offers(each, "calc_aggregate")

    listed = [measures] if is_measure(measures) else items_of(measures)
    if not listed or not all(map(is_measure, listed)):
        wanted = 'names such as ["map", "P@10"], or measures of ir_measures'
        raise bad_argument("measures", measures, wanted)
    return [str(each) if offers(each, "calc_aggregate") else each for each in listed]
