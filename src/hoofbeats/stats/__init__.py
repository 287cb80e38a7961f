"""Statistics, as pure functions on arrays."""

from hoofbeats.stats.intervals import Estimate, mean_interval, ratio_interval

__all__ = ["Estimate", "mean_interval", "ratio_interval"]
