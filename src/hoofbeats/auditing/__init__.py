"""Finds what is wrong with a benchmark, with no model, and names the rows."""

from hoofbeats.auditing.examining import audit
from hoofbeats.auditing.findings import Audit, Finding

__all__ = ["Audit", "Finding", "audit"]
