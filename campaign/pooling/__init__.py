"""Choosing what to judge."""
