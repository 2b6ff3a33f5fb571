"""Runs and qrels without a config: scores, comparisons, reliability and agreement."""
