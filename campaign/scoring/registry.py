"""What a measure is, and the registry that names, help and the reference page come from."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Literal

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.plugins import (
    UserFunction,
    check_function,
    check_name,
    checked_numbers,
    function_name,
    name_taken,
    plain_spelling,
)
from campaign.core.problems import quoted

Total = Literal["mean", "sum", "geometric mean"]

_GEOMETRIC_FLOOR = 1e-5


@dataclass(frozen=True, eq=False)
class Definition:
    """A formula, with its names and how its parameters are written."""

    formula: Callable[..., Floats]
    """From Hits, and keyword parameters, to (runs, topics)."""
    name: str
    aliases: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """Other names, with any parameters that they imply."""
    at: str | None = "cutoff"
    """The parameter that `@x` sets."""
    series: str | None = None
    """trec_eval's name for this measure at several values of `at`, as in `map_cut.5,10`."""
    defaults: tuple[float, ...] = ()
    """The values that the series name stands for alone."""
    needs_at: bool = False
    dotted: Callable[[str], Mapping[str, object]] | None = None
    """Reads trec_eval's parameters, the `4` of `set_F.4`."""
    total: Total = "mean"
    estimates: str | None = None
    modelled: bool = False
    """It needs the relevance model, and so all the runs and their pool."""
    user_functions: tuple[UserFunction, ...] = ()
    """For a plugin: the function that `formula` calls and checks."""

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.formula).parameters)[1:]

    @property
    def summary(self) -> str:
        return " ".join((self.formula.__doc__ or "").split())


DEFINITIONS: list[Definition] = []
_RESERVED: dict[str, str] = {}
"""A pattern for each spelling that a plugin may not take, with the name that it stands for."""


def seal_measures(also_reserved: Iterable[str]) -> None:
    """What is registered so far is built in. All that follows is a plugin's."""

    def reserve(name: str, owner: str, suffix: str = "") -> None:
        # Parameters may follow any name, as in `P@10`, `P.10`, `P(rel=2)` and `P'`.
        _RESERVED.setdefault(f"{re.escape(plain_spelling(name))}{suffix}([@.('′].*)?", owner)

    for each in DEFINITIONS:
        for name in (each.name, *each.aliases):
            reserve(name, each.name)
        if each.series:
            reserve(each.series, each.name, r"(_[\d.,]+)?")
        if each.dotted:
            reserve(each.name, each.name, r"_(p=|[\d._]).*")
    for name in also_reserved:
        reserve(name, name)


def measure[Formula: Callable[..., Floats]](
    name: str,
    *aliases: str,
    implied: Mapping[str, Mapping[str, object]] = {},
    at: str | None = "cutoff",
    series: str | None = None,
    defaults: tuple[float, ...] = (),
    needs_at: bool = False,
    dotted: Callable[[str], Mapping[str, object]] | None = None,
    total: Total = "mean",
    estimates: str | None = None,
    modelled: bool = False,
) -> Callable[[Formula], Formula]:
    """Register a formula. Its docstring is its entry in the reference.

    A plugin's name may be registered again, as a notebook's cell may be run again.
    """
    for spelling in (name, *aliases, *implied, *([series] if series else [])):
        _check_spelling(spelling)

    def register(formula: Formula) -> Formula:
        names = {**{alias: {} for alias in aliases}, **implied}
        definition = Definition(
            formula, name, names, at, series, defaults, needs_at, dotted, total, estimates, modelled
        )
        DEFINITIONS[:] = [each for each in DEFINITIONS if each.name != name]
        is_plugin = bool(_RESERVED)  # names are reserved once all the built-ins are in
        DEFINITIONS.append(_as_plugin(definition) if is_plugin else definition)
        return formula

    return register


def unregistered(formula: Callable[..., Floats]) -> Definition:
    """A user's function as a measure of the same name."""
    check_function("measure", formula)
    _check_spelling(name := function_name(formula))
    return _as_plugin(Definition(formula, name))


def _check_spelling(spelling: str) -> None:
    check_name("measure", spelling)
    for pattern, owner in _RESERVED.items():
        if re.fullmatch(pattern, plain_spelling(spelling)):
            raise name_taken("measure", spelling, owner)


def _as_plugin(definition: Definition) -> Definition:
    name, formula = definition.name, definition.formula

    @wraps(formula, updated=())
    def checked(hits: Any, **arguments: object) -> Floats:
        values, who = formula(hits, **arguments), f"the measure {quoted(name)}"
        each = "a score for each run and topic, as `hits.sum` does"
        return checked_numbers(values, hits.matches.length.shape, who, each)

    own = UserFunction("measure", name, formula)
    return replace(definition, formula=checked, user_functions=(own,))


@dataclass(frozen=True, eq=False)
class Measure:
    """A definition with its parameters, under the name that the user gave it."""

    name: str
    definition: Definition
    cutoff: int | None = None
    threshold: int | None = None
    """None follows the track."""
    condensed: bool = False
    arguments: Mapping[str, object] = field(default_factory=dict)
    trec_name: str | None = None
    """As trec_eval prints it, if it was named in trec_eval's way."""
    target: Measure | None = None
    """For an estimator: the measure that its definition says it estimates."""

    def is_plain(self, name: str) -> bool:
        """Whether this is the measure `name` with no parameters, however it was spelt."""
        changed = self.cutoff or self.threshold or self.condensed or self.arguments
        return self.definition.name == name and not changed

    def overall(self, by_topic: Floats) -> Floats:
        """Over the last axis, leaving out NaN, and adding in order as trec_eval does."""
        total = np.nancumsum(self.additive(by_topic), axis=-1)[..., -1]
        return self._from_total(total, np.count_nonzero(~np.isnan(by_topic), axis=-1))

    def resampled(self, by_topic: Floats, draws: Floats) -> Floats:
        """(samples, runs), where `draws` counts each topic in each sample."""
        if (kept := ~np.isnan(by_topic).all(axis=0)).all():
            return self._from_total(draws @ self.additive(by_topic).T, draws.shape[1])
        # If a sample drew only left-out topics, it counts each scored topic once instead.
        draws = np.where(draws[:, kept].any(axis=1, keepdims=True), draws[:, kept], 1)
        topics = draws.sum(axis=1, keepdims=True).astype(np.int64)
        return self._from_total(draws @ self.additive(by_topic[:, kept]).T, topics)

    def additive(self, by_topic: Floats) -> Floats:
        if self.definition.total == "geometric mean":
            return np.log(np.maximum(by_topic, _GEOMETRIC_FLOOR))
        return by_topic

    def _from_total(self, total: Floats, topics: Ints | int) -> Floats:
        if self.definition.total == "sum":
            return total
        return (
            np.exp(total / topics) if self.definition.total == "geometric mean" else total / topics
        )
