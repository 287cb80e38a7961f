"""Statistics, as pure functions on arrays."""

from hoofbeats.stats.intervals import Estimate, difference_interval, mean_interval, ratio_interval

__all__ = ["Estimate", "difference_interval", "mean_interval", "ratio_interval"]
