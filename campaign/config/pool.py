"""How a track is pooled."""

from pydantic import Field

from campaign.core.settings import Count, OneOrMore, Settings
from campaign.judging.limits import Budget, StoppingRules
from campaign.pooling.settings import StrategySettings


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
