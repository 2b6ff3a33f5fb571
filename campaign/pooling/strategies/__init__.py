"""The built-in strategies. Importing a module registers its own. k is a rank from 1."""

from campaign.pooling.strategies import active, bandits, fixed, samples, weighted
from campaign.pooling.strategy import strategy

__all__ = ["active", "bandits", "fixed", "samples", "weighted"]

strategy.seal()
