"""How a track is pooled."""

from typing import Any

from pydantic import Field

import campaign.pooling.strategies  # noqa: F401 (fills the registry)
from campaign.core.settings import Count, Name, OneOrMore, Settings
from campaign.judging.limits import Budget, StoppingRules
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


class PoolSettings(Settings):
    strategy: StrategySettings = Field(default_factory=StrategySettings)
    depth: Count | None = None
    runs_per_group: Count | None = None
    exclude_types: OneOrMore[str] = []
    budget: Budget | None = None
    stop: StoppingRules | None = None

    @property
    def is_whole(self) -> bool:
        """Every pair to the depth is judged, in the usual order."""
        return self.strategy.name == "depth" and not (self.budget or self.stop)
