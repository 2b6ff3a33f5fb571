"""The parameters that measures take, each checked in one place."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from campaign.scoring.labels import Gains

_LARGEST = 10**9


def _number(value: Any, low: float = -_LARGEST, high: float = _LARGEST) -> float:
    number = float(value)
    if not low <= number <= high:
        raise ValueError
    return number


def _count(value: Any) -> int:
    number = _number(value, 1)
    if number != math.floor(number):
        raise ValueError
    return int(number)


def _persistence(value: Any) -> float:
    return _number(value, 1e-9, 1 - 1e-9)


def _one_of(*choices: object) -> Callable[[Any], object]:
    return lambda value: choices[choices.index(value)]


def _weights(values: Any) -> tuple[float, ...]:
    first, second, third, fourth = map(_number, values)
    return first, second, third, fourth


def _levels(values: Any) -> tuple[float, ...]:
    first, *rest = (_number(value, 0, 1) for value in values)
    return first, *rest


def gains_of(listed: Mapping[Any, Any]) -> Gains:
    pairs = {int(_number(grade, 0)): _number(gain, 0) for grade, gain in dict(listed).items()}
    return Gains(tuple(sorted(pairs.items())))


PARAMETERS: dict[str, tuple[Callable[[Any], object], str]] = {
    "cutoff": (_count, f"a whole number from 1 to {_LARGEST:,}"),
    "rel": (_count, f"a whole number from 1 to {_LARGEST:,}"),
    "documents": (_count, f"a whole number from 1 to {_LARGEST:,}"),
    "judged_only": (_one_of(False, True), "True or False"),
    "recall": (lambda value: _number(value, 0, 1), "a number from 0 to 1"),
    "levels": (_levels, "a list of numbers from 0 to 1"),
    "multiple": (lambda value: _number(value, 1e-9), "a number above 0"),
    "beta": (lambda value: _number(value, 0), "a number from 0"),
    "beta_squared": (lambda value: _number(value, 0), "a number from 0"),
    "p": (_persistence, "a number between 0 and 1"),
    "weights": (_weights, "four numbers"),
    "gains": (gains_of, "grades with gains of 0 or more, as in `ndcg.1=1,2=3`"),
    "dcg": (_one_of("log2", "exp-log2"), "'log2' or 'exp-log2'"),
}
"""For each name: a function that checks and converts a value, and what it must be, in words."""
