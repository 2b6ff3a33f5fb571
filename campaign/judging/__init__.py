"""Assessors, and what their work costs."""
