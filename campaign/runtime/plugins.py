"""A user's own measures, strategies and assessor models."""

import hashlib
import runpy
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from operator import or_
from pathlib import Path
from typing import Any, Self

import campaign.pooling.strategies  # built-ins register first, so that their names are known
import campaign.scoring.measures  # noqa: F401
from campaign.core.plugins import Plugin
from campaign.core.problems import InputError, refusal
from campaign.core.registry import Registry
from campaign.judging.models import assessor_model
from campaign.pooling.strategy import strategy
from campaign.runtime.fingerprints import function_sha256
from campaign.scoring.names import SETS
from campaign.scoring.registry import BUILT_IN, DEFINITIONS, Definition, measure, seal_measures
from campaign.studies.plugins import added_studies

__all__ = ["Extensions", "assessor_model", "measure", "plugin_files_loaded", "strategy"]

_REGISTRIES: list[Registry[Any]] = [strategy, assessor_model, added_studies]
_Registered = tuple[list[Definition], list[dict[str, Any]]]


@dataclass(frozen=True)
class _File:
    path: Path
    plugin: Plugin
    functions: list[object]
    """The registered functions that are written in it."""


_FILES: list[_File] = []


@contextmanager
def plugin_files_loaded(paths: Iterable[Path]) -> Iterator[None]:
    """Runs the files. Only the command line can ask for this, so a config never runs code."""
    before = _registered()
    try:
        for path in paths:
            _load(path)
        yield
    finally:
        _FILES.clear()
        _register(*before)


def plugin_files() -> list[Path]:
    return [file.path for file in _FILES]


def plugins_in_use() -> list[Plugin]:
    """Each plugin file, and each function that was registered otherwise."""
    from_files = [function for file in _FILES for function in file.functions]
    functions = Extensions.current().named()
    return [
        *dict.fromkeys(file.plugin for file in _FILES),
        *(
            Plugin(kind, name, function_sha256(f))
            for kind, name, f in functions
            if f not in from_files
        ),
    ]


def plugin_changes(recorded: Sequence[Plugin]) -> dict[str, str]:
    """By kind and name, the plugins that differ from those `recorded`, are missing, or are new."""
    # A function that a program registered may now come from a file.
    functions = Extensions.current().named()
    loaded = [file.plugin for file in _FILES]
    now = loaded + [Plugin(kind, name, function_sha256(f)) for kind, name, f in functions]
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
    before = [function for _, _, function in Extensions.current().named()]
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
    added = [f for _, _, f in Extensions.current().named() if f not in before]
    # The file's hash does not cover what it imports, so those functions are recorded on their own.
    own = [function for function in added if getattr(function, "__module__", None) == "plugin"]
    _FILES.append(_File(path, plugin, own))


def _sha256(path: Path) -> str:
    """Python also runs a folder, by its `__main__.py`."""
    file = path / "__main__.py" if path.is_dir() else path
    return hashlib.sha256(file.read_bytes()).hexdigest()


@dataclass(frozen=True)
class Extensions:
    """What has been registered beyond the built-ins, to be carried to another process."""

    measures: list[Definition]
    functions: list[dict[str, Any]]

    @classmethod
    def current(cls) -> Self:
        return cls(
            [definition for definition in DEFINITIONS if definition not in BUILT_IN],
            [
                {n: f for n, f in each.functions.items() if each.is_plugin(n)}
                for each in _REGISTRIES
            ],
        )

    def named(self) -> list[tuple[str, str, object]]:
        """Each function as its author wrote it, after its kind and its name."""
        found: list[tuple[str, str, object]] = [
            ("measure", each.name, each.plugin) for each in self.measures
        ]
        for registry, functions in zip(_REGISTRIES, self.functions, strict=True):
            found += [(registry.kind, name, function) for name, function in functions.items()]
        return sorted(found, key=lambda entry: entry[:2])

    @contextmanager
    def installed(self) -> Iterator[None]:
        """The built-ins and these, and no others: a worker may serve many users at once."""
        with _TURN:
            _TURN.wait_for(lambda: not _INSTALLED or _INSTALLED[0][0] is self)
            _INSTALLED.append((self, _registered()))
            if len(_INSTALLED) == 1:
                built_in = [registry.built_in for registry in _REGISTRIES]
                _register(
                    BUILT_IN + self.measures, list(map(or_, built_in, self.functions, strict=True))
                )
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


seal_measures(also_reserved=SETS)
strategy.seal()
assessor_model.seal()

_TURN = threading.Condition()
_INSTALLED: list[tuple[Extensions, _Registered]] = []
"""One entry for each call under way, with what was registered before it."""
