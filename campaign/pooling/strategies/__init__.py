"""The built-in strategies. Importing a module registers its own. k is a rank from 1."""

from campaign.pooling.strategies import bandits, fixed, samples, weighted

__all__ = ["bandits", "fixed", "samples", "weighted"]
