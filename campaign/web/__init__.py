"""The judging pages."""
