"""Grades a pair of diagnoses by comparing their parts."""

from functools import lru_cache

from hoofbeats.grading.diagnosis.meaning import Meanings
from hoofbeats.grading.diagnosis.names import NameComparer
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary import Vocabulary, load_vocabulary

RULES = 1


class DiagnosisGrader:
    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        vocabulary = vocabulary or load_vocabulary()
        self.version = f"rules-{RULES}+{vocabulary.version}"
        self._read = lru_cache(maxsize=1 << 16)(vocabulary.read)
        self._names = NameComparer(vocabulary, Meanings(vocabulary))

    def grade(self, gold: str, prediction: str) -> Verdict:
        truth, answer = self._read(gold), self._read(prediction)
        if answer.negated and not truth.negated:
            return Verdict(Relation.DIFFERENT, True, "the prediction denies a diagnosis")
        verdict = self._names.relate(truth.main, answer.main)
        return verdict or Verdict(Relation.DIFFERENT, bool(truth.head.senses), "nothing relates the names")
