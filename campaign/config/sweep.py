"""A sweep's cells: the config with each combination of settings, and each seed."""

import json
import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from pydantic import ValidationError

from campaign.config.loading import Config
from campaign.config.mistakes import explain
from campaign.config.models import Campaign
from campaign.core.plugins import function_name
from campaign.core.problems import InputError, quoted

MAX_CELLS = 10_000


@dataclass(frozen=True)
class Cell:
    settings: dict[str, str]
    """The varied settings and the seed, as the config wrote them."""
    config: Config


def sweep_cells(config: Config) -> list[Cell]:
    """Every cell is checked before any is run."""
    campaign, document = config.campaign, config.document
    assert campaign.sweep is not None
    vary, seeds = campaign.sweep.vary, list(dict.fromkeys(campaign.sweep.seeds)) or [campaign.seed]
    if len(seeds) * math.prod(map(len, vary.values())) > MAX_CELLS:
        raise document.refusal(("sweep",), f"over the limit of {MAX_CELLS:,} cells", "Vary less.")
    cells = []
    for values in product(*vary.values()):
        settings = dict(zip(vary, map(_written, values), strict=True))
        varied = _varied(config, dict(zip(vary, values, strict=True)), settings)
        for seed in seeds:
            seeded = replace(config, campaign=varied.model_copy(update={"seed": seed}))
            cells.append(Cell({**settings, "seed": str(seed)}, seeded))
    return cells


def _written(value: object) -> str:
    if callable(value):
        return function_name(value)
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, default=function_name)


def _varied(config: Config, values: dict[str, Any], written: dict[str, str]) -> Campaign:
    document = config.document
    assert isinstance(document.data, dict)
    tracks = document.data["tracks"]
    tracks = tracks if isinstance(tracks, list) else [tracks]
    for path, value in values.items():
        try:
            tracks = [_with(track, path.split("."), value) for track in tracks]
        except TypeError, ValueError, IndexError:
            cause = f"{quoted(path)} leads to no setting of the tracks"
            remedy = "Write that part of the track out in full, and count list items from 0."
            raise document.refusal(("sweep", "vary", path), cause, remedy) from None
    try:
        return Campaign.model_validate({"name": config.campaign.name, "tracks": tracks})
    except ValidationError as error:
        cell = ", ".join(f"{path} = {value}" for path, value in written.items())
        problems = (
            document.problem(("sweep", "vary"), f"with {cell}: {problem.cause}", problem.remedy)
            for problem in explain(error, Campaign, document)
        )
        raise InputError(*problems) from None


def _with(data: Any, path: list[str], value: Any) -> Any:
    """A copy, as YAML aliases share their data."""
    if not path:
        return value
    if isinstance(data, list):
        items = list(data)
        items[int(path[0])] = _with(items[int(path[0])], path[1:], value)
        return items
    keys = data or {}
    return {**keys, path[0]: _with({**keys}.get(path[0]), path[1:], value)}
