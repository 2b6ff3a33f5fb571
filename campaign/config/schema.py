"""The JSON Schema of a config: pydantic's, widened to the shorthands that people write."""

from typing import Any

from pydantic import TypeAdapter

from campaign.config.models import Campaign
from campaign.core.registry import Registry
from campaign.judging.models import assessor_model
from campaign.judging.presets import PRESETS
from campaign.pooling.strategy import strategy

Schema = dict[str, Any]


def config_schema() -> Schema:
    schema: Schema = _widened(Campaign.model_json_schema())
    groups = schema["$defs"]
    _add_parameters(groups["StrategySettings"], "name", strategy)
    _add_parameters(groups["AssessorSettings"], "model", assessor_model)
    groups["AssessorSettings"]["properties"]["preset"] = {"enum": list(PRESETS)}
    studies = groups["Studies"]["properties"]
    for study in studies.values():
        study["anyOf"].append({"type": "boolean"})
    shorthands = {
        "Runs": groups["Runs"]["properties"]["files"],
        "BaselineGrid": {"type": "string"},
        "StrategySettings": {"enum": list(strategy.functions)},
        "Budget": {"type": "number"},
        "Studies": {"type": "array", "items": {"enum": list(studies)}},
    }
    for name, shorthand in shorthands.items():
        groups[name] = {"anyOf": [groups[name], shorthand]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _add_parameters(group: Schema, key: str, registry: Registry[Any]) -> None:
    group["properties"][key] = {"enum": list(registry.functions)}
    for name in registry.functions:
        for parameter in registry.parameters(name).values():
            has_hint = parameter.annotation is not parameter.empty
            described = TypeAdapter(parameter.annotation).json_schema() if has_hint else {}
            options = group["properties"].setdefault(parameter.name, {"anyOf": []})["anyOf"]
            options += [] if (widened := _widened(described)) in options else [widened]


def _widened(node: Any) -> Any:
    """A list may be written as its only item, and an editor reads the id `51` as a number."""
    if isinstance(node, list):
        return list(map(_widened, node))
    if not isinstance(node, dict):
        return node
    node = {key: _widened(value) for key, value in node.items()}
    if node.get("type") == "string" and "enum" not in node:
        return {**node, "type": ["string", "number"]}
    return {"anyOf": [node, node["items"]]} if node.get("type") == "array" else node
