"""Measures, and the comparison of the rankings of runs that they give."""
