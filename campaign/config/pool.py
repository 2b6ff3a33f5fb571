"""How a track is pooled."""

from typing import Literal

from campaign.core.settings import Count, Settings


class PoolSettings(Settings):
    strategy: Literal["depth"] = "depth"
    depth: Count | None = None
    runs_per_group: Count | None = None
