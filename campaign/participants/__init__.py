"""Runs that nobody had to submit."""
