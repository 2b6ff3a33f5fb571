"""What every kind of plugin has in common: its record in the results, and its refusals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaign.core.problems import InputError, quoted, refusal


@dataclass(frozen=True)
class Plugin:
    kind: str
    """`file`, or for a function registered from Python: `measure`, `strategy`, `assessor model`."""
    name: str
    """A file's is without its folder, so that results show no local path."""
    sha256: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def plain_spelling(name: str) -> str:
    """Names that differ only in case, or in `-` against `_`, read as the same name."""
    return name.strip().casefold().replace("-", "_")


def check_name(kind: str, name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        remedy = "Give one in brackets after the decorator."
        raise refusal("plugin", f"a plugin's {kind} has no name", remedy)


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
