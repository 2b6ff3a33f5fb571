"""The built-in measures. Importing a module registers its formulas.

For a topic, R and N count the judged relevant and non-relevant documents. For a hit, k is its rank,
and r and n count the judged relevant and non-relevant documents above it.
"""

from campaign.scoring.measures import expected, graded, incomplete, ranked, sets

__all__ = ["expected", "graded", "incomplete", "ranked", "sets"]
