"""Decides offline whether a predicted diagnosis is the gold one, and says why."""

from hoofbeats.grading.diagnosis.grader import DiagnosisGrader
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict

__all__ = ["DiagnosisGrader", "Relation", "Verdict"]
