"""A user's own measures, strategies and assessor models."""

import runpy
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from operator import or_
from pathlib import Path
from typing import Any, Self

import campaign.pooling.strategies  # built-ins register first, so that a user's can replace them
import campaign.scoring.measures  # noqa: F401
from campaign.core.problems import refusal
from campaign.core.registry import Registry
from campaign.judging.models import assessor_model
from campaign.pooling.strategy import strategy
from campaign.scoring.registry import DEFINITIONS, Definition, measure

__all__ = ["Extensions", "assessor_model", "load_plugin", "measure", "strategy"]

_REGISTRIES: list[Registry[Any]] = [strategy, assessor_model]
_Registered = tuple[list[Definition], list[dict[str, Any]]]


def load_plugin(path: Path) -> None:
    """Runs the file. Only the command line can ask for this, so a config never runs code."""
    try:
        runpy.run_path(str(path), run_name="plugin")
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        cause = f"the plugin failed with {type(error).__name__}: {error}"
        raise refusal("plugin", cause, "Check its path and its code.", str(path), line) from None


@dataclass(frozen=True)
class Extensions:
    """What has been registered beyond the built-ins, to be carried to another process."""

    measures: list[Definition]
    functions: list[dict[str, Any]]

    @classmethod
    def current(cls) -> Self:
        def foreign(function: Callable[..., object]) -> bool:
            return not function.__module__.startswith("campaign.")

        return cls(
            [definition for definition in DEFINITIONS if foreign(definition.formula)],
            [{name: f for name, f in each.functions.items() if foreign(f)} for each in _REGISTRIES],
        )

    @contextmanager
    def installed(self) -> Iterator[None]:
        """The built-ins and these, and no others: a worker may serve many users at once."""
        with _TURN:
            _TURN.wait_for(lambda: not _INSTALLED or _INSTALLED[0][0] is self)
            _INSTALLED.append((self, _registered()))
            if len(_INSTALLED) == 1:
                names = {definition.name for definition in self.measures}
                measures = [each for each in _BUILT_IN[0] if each.name not in names]
                functions = list(map(or_, _BUILT_IN[1], self.functions))
                _register(measures + self.measures, functions)
        try:
            yield
        finally:
            with _TURN:
                before = _INSTALLED.pop()[1]
                if not _INSTALLED:
                    _register(*before)
                    _TURN.notify_all()


def _registered() -> _Registered:
    return list(DEFINITIONS), [dict(registry.functions) for registry in _REGISTRIES]


def _register(measures: list[Definition], functions: list[dict[str, Any]]) -> None:
    DEFINITIONS[:] = measures
    for registry, own in zip(_REGISTRIES, functions, strict=True):
        registry.functions = own


_BUILT_IN = _registered()
_TURN = threading.Condition()
_INSTALLED: list[tuple[Extensions, _Registered]] = []
"""One entry for each call under way, with what was registered before it."""
