"""Weighs what "with" and "and" add to two diagnoses that otherwise match."""

from hoofbeats.grading.diagnosis.causes import Relate
from hoofbeats.grading.diagnosis.families import ANY_FAMILY, breadth
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.diagnoses import Diagnosis
from hoofbeats.vocabulary.mentions import Mention
from hoofbeats.vocabulary.phrases import Joint


class Company:
    def __init__(self, vocabulary: Vocabulary, relate: Relate) -> None:
        self._vocabulary = vocabulary
        self._relate = relate

    def weigh(self, verdict: Verdict, truth: Diagnosis, answer: Diagnosis) -> Verdict:
        """`verdict` is on the main parts alone."""
        if truth.whole is truth.main and answer.whole is answer.main:
            return verdict
        wholes = self._relate(truth.whole, answer.whole)
        if wholes and wholes.relation is Relation.DIFFERENT:
            return wholes.doubted("they agree on the main disease")
        for joint, part in truth.others:
            if joint not in (Joint.OR, Joint.COMMA) and not self._is_among(part, answer):
                if joint is Joint.WITH and self._is_family(truth, answer):
                    reason = f"the prediction lacks “{part.text}”, which sets the gold apart within its family"
                    return wholes or Verdict(Relation.DIFFERENT, False, reason)
                if joint is Joint.AND and verdict.relation is Relation.SAME:
                    verdict = Verdict(Relation.BROADER, verdict.certain, verdict.reason)
                return verdict.doubted(f"the gold also has “{part.text}”")
        for joint, part in answer.others:
            if joint is Joint.WITH and not self._is_among(part, truth):
                return verdict.doubted(f"the prediction adds “{part.text}”")
        return verdict

    def _is_family(self, truth: Diagnosis, answer: Diagnosis) -> bool:
        """After a disease, "with" brings a complication; after a family, it says which member is meant."""
        size = breadth(truth.main, self._vocabulary)
        has_rival = any(joint is Joint.WITH for joint, _ in answer.others)
        return bool(truth.whole.concepts) or size > ANY_FAMILY or (has_rival and size > 0)

    def _is_among(self, part: Mention, diagnosis: Diagnosis) -> bool:
        verdicts = (self._relate(part, other) for _, other in diagnosis.others)
        return any(verdict and verdict.relation is Relation.SAME for verdict in verdicts)
