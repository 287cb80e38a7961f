"""Joins benchmarks, models, graders and the study: the work behind `run`, `score` and `grade`."""
