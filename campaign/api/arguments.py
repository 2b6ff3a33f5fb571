"""A call's arguments, checked as the command line checks its options."""

import inspect
from collections.abc import Iterable, Mapping
from enum import StrEnum
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np

from campaign.core.problems import InputError, quoted, refusal, suggestion
from campaign.formats.memory import items_of, offers

_LARGEST = 10**9


def bad_argument(name: str, value: object, wanted: str) -> InputError:
    return refusal("setting", f"`{name}` cannot be {quoted(repr(value))}", f"Give {wanted}.")


def explained(kind: str, error: ValueError) -> InputError:
    """From an error whose first sentence is the cause, and whose others are the remedy."""
    cause, _, remedy = str(error).partition(". ")
    return refusal(kind, cause if remedy else cause.removesuffix("."), remedy)


def whole_number(name: str, value: object, lowest: int = 1, highest: int = _LARGEST) -> int:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise bad_argument(name, value, "a whole number")
    if not lowest <= cast(float, value) <= highest or value % 1:
        raise bad_argument(name, value, f"a whole number from {lowest:,} to {highest:,}")
    return int(cast(float, value))


def seed(value: object) -> int:
    return whole_number("seed", value, 0, 2**63 - 1)


def optional_count(name: str, value: object) -> int | None:
    return None if value is None else whole_number(name, value)


def probability(name: str, value: object) -> float:
    if not 0 < (share := number(name, value)) < 1:
        raise bad_argument(name, value, "a number between 0 and 1")
    return share


def one_or_more(value: object) -> list[Any]:
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return list(cast(Iterable[object], value)) if several else [value]


def choice[Choice: StrEnum](kind: type[Choice], name: str) -> Choice:
    if not isinstance(name, str) or name not in list(kind):
        raise refusal("setting", f"{quoted(name)} is not a choice", suggestion(str(name), kind))
    return kind(name)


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


def measure_list(measures: object) -> list[Any]:
    """Names and functions, from one measure or several. An ir_measures object is its name."""

    def is_named(each: object) -> bool:
        return isinstance(each, str) or offers(each, "calc_aggregate")

    def is_measure(each: object) -> bool:
        return is_named(each) or (callable(each) and not inspect.isbuiltin(each))

    listed = [measures] if is_measure(measures) else items_of(measures)
    if not listed or not all(map(is_measure, listed)):
        wanted = 'names such as ["map", "P@10"], functions, or measures of ir_measures'
        raise bad_argument("measures", measures, wanted)
    return [str(each) if is_named(each) else each for each in listed]
