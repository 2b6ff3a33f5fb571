"""The reference for measures, made from their registry."""

import campaign.scoring.measures  # noqa: F401 (fills the registry)
from campaign.scoring.registry import DEFINITIONS, Definition


def measure_rows() -> list[tuple[str, str, str]]:
    """(names, parameters, definition)."""
    return [(_names(each), _parameters(each), each.summary) for each in DEFINITIONS]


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
