"""Counts, lists and names in a sentence, worded as the messages about bad input word them."""

from campaign.core.problems import counted as counted
from campaign.core.problems import listing as listing
from campaign.core.problems import quoted as quoted
