"""A user's own measures, strategies and assessor models."""

import hashlib
import runpy
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import campaign.pooling.strategies  # built-ins register first, so that their names are known
import campaign.scoring.names  # noqa: F401
from campaign.core.plugins import Plugin, UserFunction
from campaign.core.problems import InputError, refusal
from campaign.core.registry import Registry
from campaign.core.settings import Settings, user_functions
from campaign.judging.models import assessor_model
from campaign.pooling.strategy import strategy
from campaign.runtime.fingerprints import function_sha256
from campaign.scoring.registry import DEFINITIONS, measure
from campaign.studies.plugins import added_studies

__all__ = ["assessor_model", "measure", "plugin_files_loaded", "strategy"]

_REGISTRIES: list[Registry[Any]] = [strategy, assessor_model, added_studies]
"""A registry listed here has its plugins recorded, and unloaded with their file."""


@dataclass(frozen=True)
class _File:
    """A plugin file that has been run."""

    path: Path
    plugin: Plugin
    functions: list[object]
    """The registered functions that are written in it."""


_FILES: list[_File] = []


@contextmanager
def plugin_files_loaded(paths: Iterable[Path]) -> Iterator[None]:
    """Runs the files. Only the command line can ask for this, so a config never runs code."""
    files, measures = list(_FILES), list(DEFINITIONS)
    functions = [dict(registry.functions) for registry in _REGISTRIES]
    try:
        for path in paths:
            _load(path)
        yield
    finally:
        _FILES[:], DEFINITIONS[:] = files, measures
        for registry, before in zip(_REGISTRIES, functions, strict=True):
            registry.functions = before


def plugin_files() -> list[Path]:
    return [file.path for file in _FILES]


def plugins_in_use(*settings: Settings) -> list[Plugin]:
    """Each plugin file, and each other function that is registered or that `settings` hold."""
    from_files = [function for file in _FILES for function in file.functions]
    # Where a name has both, the function in the settings is the one that runs.
    functions = {(f.kind, f.name): f for f in (*_registered(), *user_functions(*settings))}
    return [
        *dict.fromkeys(file.plugin for file in _FILES),
        *(_record(f) for _, f in sorted(functions.items()) if f.function not in from_files),
    ]


def plugin_changes(recorded: Sequence[Plugin]) -> dict[str, str]:
    """By kind and name, the plugins that differ from those `recorded`, are missing, or are new."""
    # A function that a program registered may now come from a file.
    functions = _registered()
    loaded = [file.plugin for file in _FILES]
    now = [*loaded, *map(_record, functions)]
    changes = {}
    for plugin in recorded:
        renamed = any(plugin.sha256 == each.sha256 for each in loaded)
        if plugin not in now and not renamed:
            changes[str(plugin)] = "differs" if str(plugin) in map(str, now) else "is missing"
    for file in _FILES:
        gives = [f"{kind} {name}" for kind, name, f in functions if f in file.functions]
        known = [str(file.plugin), *gives]
        if not any(str(each) in known or each.sha256 == file.plugin.sha256 for each in recorded):
            changes[str(file.plugin)] = "is new"
    return changes


def _load(path: Path) -> None:
    before = [each.function for each in _registered()]
    try:
        runpy.run_path(str(path), run_name="plugin")
        plugin = Plugin("file", path.resolve().name if path.is_dir() else path.name, _sha256(path))
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        cause = f"the plugin failed with {type(error).__name__}: {error}"
        remedy = "Check its path and its code."
        if isinstance(error, InputError) and error.problems[0].kind == "plugin":
            cause, remedy = error.problems[0].cause, error.problems[0].remedy
        raise refusal("plugin", cause, remedy, str(path), line) from None
    added = [each.function for each in _registered() if each.function not in before]
    # The file's hash does not cover what it imports, so those functions are recorded on their own.
    own = [function for function in added if getattr(function, "__module__", None) == "plugin"]
    _FILES.append(_File(path, plugin, own))


def _sha256(path: Path) -> str:
    """Python also runs a folder, by its `__main__.py`."""
    file = path / "__main__.py" if path.is_dir() else path
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _registered() -> list[UserFunction]:
    return [
        *(function for definition in DEFINITIONS for function in definition.user_functions),
        *(function for registry in _REGISTRIES for function in registry.user_functions()),
    ]


def _record(own: UserFunction) -> Plugin:
    return Plugin(own.kind, own.name, function_sha256(own.function))
