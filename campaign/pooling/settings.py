"""A strategy as a config chooses it."""

from typing import Any

import campaign.pooling.strategies  # noqa: F401 (fills the registry)
from campaign.core.settings import Name, Settings
from campaign.pooling.strategy import strategy


class StrategySettings(Settings):
    """Written as a name, or as `{name: rbp-a, p: 0.5}`."""

    name: Name = "depth"
    parameters: dict[str, Any] = {}

    @classmethod
    def expand(cls, given: Any) -> Any:
        given = {"name": given} if isinstance(given, str) or callable(given) else given
        if not isinstance(given, dict):
            return given
        own, parameters = cls.split_parameters(given)
        name = strategy.resolve(own.get("name", "depth"))
        return {**own, "name": name, "parameters": strategy.checked(name, parameters, ["name"])}

    @property
    def label(self) -> str:
        written = ", ".join(f"{key}={value}" for key, value in self.parameters.items())
        return f"{self.name}({written})" if written else self.name
