"""The reference for measures, strategies and assessor models, made from their registries."""

import inspect
from typing import Any

import campaign.scoring.measures  # noqa: F401 (fills the registry)
from campaign.core.registry import Registry
from campaign.scoring.registry import DEFINITIONS, Definition
lazy from campaign.config import schema
lazy from campaign.runtime.plugins import strategy


def measure_rows() -> list[tuple[str, str, str]]:
    """(names, parameters, definition)."""
    return [(_names(each), _parameters(each), each.summary) for each in DEFINITIONS]


def strategy_rows() -> list[tuple[str, str, str]]:
    return registry_rows(strategy)


def config_schema() -> dict[str, Any]:
    """The JSON Schema of a config."""
    return schema.config_schema()


def registry_rows(registry: Registry[Any]) -> list[tuple[str, str, str]]:
    """(name, settings with their defaults, definition)."""

    def setting(parameter: inspect.Parameter) -> str:
        if parameter.default in (None, inspect.Parameter.empty):
            return f"`{parameter.name}`"
        return f"`{parameter.name}` ({str(parameter.default).lower()})"

    return [
        (
            f"`{name}`",
            ", ".join(map(setting, registry.parameters(name).values())),
            " ".join((function.__doc__ or "").split()),
        )
        for name, function in registry.functions.items()
    ]


def _names(definition: Definition) -> str:
    value = "k" if definition.at == "cutoff" else "x"
    suffix = f"@{value}" if definition.needs_at else ""
    names = [f"{name}{suffix}" for name in dict.fromkeys((definition.name, *definition.aliases))]
    if definition.series:
        names.append(f"{definition.series}.{value}")
    return ", ".join(f"`{name}`" for name in names)


def _parameters(definition: Definition) -> str:
    own = [name for name in definition.parameters if name not in ("cutoff", definition.at)]
    return ", ".join(f"`{name}`" for name in own)
