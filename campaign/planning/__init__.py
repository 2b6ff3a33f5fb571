"""What each pool depth will cost and buy, and the plan's page."""
