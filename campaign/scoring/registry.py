"""What a measure is, and the registry that names, help and the reference page come from."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Literal

import numpy as np

from campaign.core.arrays import Floats, Ints
from campaign.core.plugins import check_name, checked_numbers, name_taken, plain_spelling
from campaign.core.problems import quoted

Total = Literal["mean", "sum", "geometric mean"]

_GEOMETRIC_FLOOR = 1e-5


@dataclass(frozen=True, eq=False)
class Definition:
    formula: Callable[..., Floats]
    """From Hits, and keyword parameters, to (runs, topics)."""
    name: str
    aliases: Mapping[str, Mapping[str, object]]
    """Other names, with any parameters that they imply."""
    at: str | None
    """The parameter that `@x` sets."""
    series: str | None
    """trec_eval's name for this measure at several values of `at`, as in `map_cut.5,10`."""
    defaults: tuple[float, ...]
    """The values that the series name stands for alone."""
    needs_at: bool
    dotted: Callable[[str], Mapping[str, object]] | None
    """Reads trec_eval's parameters, the `4` of `set_F.4`."""
    total: Total
    estimates: str | None
    modelled: bool
    """It needs the relevance model, and so all the runs and their pool."""
    plugin: Callable[..., Floats] | None = None
    """A user's own function, which `formula` calls and checks."""

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.formula).parameters)[1:]

    @property
    def summary(self) -> str:
        return " ".join((self.formula.__doc__ or "").split())


DEFINITIONS: list[Definition] = []
BUILT_IN: list[Definition] = []
_RESERVED: dict[str, str] = {}
"""A pattern for each spelling that a plugin may not take, with the name that it stands for."""


def seal_measures(also_reserved: Iterable[str]) -> None:
    """What is registered so far is built in. All that follows is a plugin's."""

    def reserve(name: str, owner: str, suffix: str = "") -> None:
        # Parameters may follow any name, as in `P@10`, `P.10`, `P(rel=2)` and `P'`.
        _RESERVED.setdefault(f"{re.escape(plain_spelling(name))}{suffix}([@.('′].*)?", owner)

    BUILT_IN[:] = DEFINITIONS
    for each in BUILT_IN:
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
        check_name("measure", spelling)
        for pattern, owner in _RESERVED.items():
            if re.fullmatch(pattern, plain_spelling(spelling)):
                raise name_taken("measure", spelling, owner)

    def register(formula: Formula) -> Formula:
        plugin = formula if BUILT_IN else None
        names: dict[str, Mapping[str, object]] = {alias: {} for alias in aliases}
        names.update(implied)
        DEFINITIONS[:] = [each for each in DEFINITIONS if each.name != name]
        DEFINITIONS.append(
            Definition(
                _checked(name, plugin) if plugin else formula,
                name,
                names,
                at,
                series,
                defaults,
                needs_at,
                dotted,
                total,
                estimates,
                modelled,
                plugin,
            )
        )
        return formula

    return register


def _checked(name: str, formula: Callable[..., Floats]) -> Callable[..., Floats]:
    @wraps(formula, updated=())
    def checked(hits: Any, **arguments: object) -> Floats:
        values, who = formula(hits, **arguments), f"the measure {quoted(name)}"
        each = "a score for each run and topic, as `hits.sum` does"
        return checked_numbers(values, hits.matches.length.shape, who, each)

    return checked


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
        # A sample that drew only topics which are left out takes each of the others once.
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
