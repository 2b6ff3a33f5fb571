"""A user's own measures, strategies and assessor models."""

import runpy
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import campaign.pooling.strategies  # built-ins register first, so that a user's can replace them
import campaign.scoring.measures  # noqa: F401
from campaign.core.problems import refusal
from campaign.judging.models import assessor_model
from campaign.pooling.strategy import strategy
from campaign.scoring.registry import DEFINITIONS, Definition, measure

__all__ = ["Extensions", "assessor_model", "load_plugin", "measure", "strategy"]

_REGISTRIES: list[dict[str, Any]] = [strategy.functions, assessor_model.functions]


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
            [{name: f for name, f in functions.items() if foreign(f)} for functions in _REGISTRIES],
        )

    def install(self) -> None:
        names = {definition.name for definition in self.measures}
        DEFINITIONS[:] = [each for each in DEFINITIONS if each.name not in names] + self.measures
        for functions, extra in zip(_REGISTRIES, self.functions, strict=True):
            functions.update(extra)
