"""What every kind of plugin has in common: its name, its record in the results, its refusals."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from campaign.core.problems import InputError, quoted, refusal


@dataclass(frozen=True)
class Plugin:
    """A user's file or function, as a manifest records it."""

    kind: str
    """`file`, or for a function given from Python: `measure`, `strategy`, `assessor model`."""
    name: str
    """A file's is without its folder, so that results show no local path."""
    sha256: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


class UserFunction(NamedTuple):
    """A function as its author wrote it, with the kind and the name that it serves under."""

    kind: str
    name: str
    function: object


class Resolved[Meaning](str):
    """A name that has been looked up, and carries what it stands for.

    Settings hold these, so another process can run them without its own registries.
    """

    meaning: Meaning
    user_functions: tuple[UserFunction, ...]
    """Empty for a built-in."""

    @classmethod
    def of(
        cls, name: str, meaning: Meaning, user_functions: Iterable[UserFunction] = ()
    ) -> Resolved[Meaning]:
        resolved: Resolved[Meaning] = cls(name)
        resolved.meaning, resolved.user_functions = meaning, tuple(user_functions)
        return resolved


def function_name(function: object) -> str:
    """The name under which a function serves if it is not registered."""
    if isinstance(function, partial):
        return function_name(function.func)
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def distinct_functions(functions: Iterable[UserFunction]) -> list[UserFunction]:
    """Each once. Results tell functions apart by name, so two of one name are refused."""
    found: dict[tuple[str, str], UserFunction] = {}
    for each in functions:
        if found.setdefault((each.kind, each.name), each) != each:
            cause = f"two different functions are given as the {each.kind} {quoted(each.name)}"
            raise refusal("plugin", cause, "Define each with `def`, under a name of its own.")
    return list(found.values())


def plain_spelling(name: str) -> str:
    """Names that differ only in case, or in `-` against `_`, read as the same name."""
    return name.strip().casefold().replace("-", "_")


def check_name(kind: str, name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        remedy = "Give one in brackets after the decorator."
        raise refusal("plugin", f"a plugin's {kind} has no name", remedy)


def check_function(kind: str, function: Callable[..., object]) -> None:
    try:
        inspect.signature(function).bind_partial(None)
        fits = not inspect.isbuiltin(function)
    except TypeError, ValueError:
        fits = False
    if not fits:
        remedy = "Give a function of your own, whose first parameter takes the input."
        raise refusal("plugin", f"{quoted(function_name(function))} is no {kind}", remedy)


def name_taken(kind: str, name: str, built_in: str) -> InputError:
    cause = f"the name {quoted(name)} belongs to the built-in {kind} {quoted(built_in)}"
    return refusal("plugin", cause, "Give yours another name.")


def checked_numbers(returned: object, shape: tuple[int, ...], who: str, each: str) -> NDArray[Any]:
    """NumPy would stretch an array of another shape to fit, and give wrong numbers in silence."""
    try:
        array = np.asarray(returned)
    except ValueError, TypeError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        found = f"{quoted(type(returned).__name__)}, which is not an array of numbers"
    elif array.shape != shape:
        found = f"an array of shape {array.shape}"
    else:
        return array
    remedy = f"Return {each}: an array of shape {shape}."
    raise refusal("plugin", f"{who} returned {found}", remedy)
