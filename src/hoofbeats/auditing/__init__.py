"""Finds what is wrong with a benchmark, with no model, and names the rows."""
