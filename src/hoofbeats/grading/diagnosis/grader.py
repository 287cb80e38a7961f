"""Grades a pair of diagnoses by comparing their parts: disease, cause, company and asides."""

from collections.abc import Iterator

from hoofbeats.grading.diagnosis.causes import by_disease_and_cause
from hoofbeats.grading.diagnosis.company import Company
from hoofbeats.grading.diagnosis.families import is_category
from hoofbeats.grading.diagnosis.meaning import Meanings
from hoofbeats.grading.diagnosis.names import NameComparer
from hoofbeats.grading.diagnosis.short_forms import spell_out
from hoofbeats.grading.diagnosis.unrelated import Strangers
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary import Vocabulary, load_vocabulary
from hoofbeats.vocabulary.diagnoses import Diagnosis
from hoofbeats.vocabulary.mentions import Mention
from hoofbeats.vocabulary.phrases import LONGEST_NAME, Joint

# Raise this with any change that can alter a verdict, so that stored grades are made again.
RULES = 2


class DiagnosisGrader:
    """Says how a predicted diagnosis relates to the gold one."""

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        vocabulary = vocabulary or load_vocabulary()
        meanings = Meanings(vocabulary)
        self.version = f"rules-{RULES}+{vocabulary.version}"
        self._vocabulary = vocabulary
        self._read = vocabulary.read
        self._relate = NameComparer(vocabulary, meanings).relate
        self._company = Company(vocabulary, self._relate)
        self._strangers = Strangers(vocabulary, meanings)

    def grade(self, gold: str, prediction: str) -> Verdict:
        """A prediction that lists several diseases is graded on its first."""
        truth = self._read(gold.lstrip()[:LONGEST_NAME])
        answer = self._read(prediction.lstrip()[:LONGEST_NAME])
        return (
            _by_form(truth, answer)
            or self._by_parts(truth, answer)
            or self._by_short_forms(truth, answer)
            or self._by_lesser_parts(truth, answer)
            or self._strangers.verdict(truth.whole, answer.whole)
        )

    def _by_parts(self, truth: Diagnosis, answer: Diagnosis) -> Verdict | None:
        if verdict := self._as_wholes(truth, answer):
            return verdict
        verdict = by_disease_and_cause(truth, answer, self._relate, self._vocabulary)
        if verdict and verdict.is_match:
            verdict = self._company.weigh(verdict, truth, answer)
        if verdict is None or verdict.relation in (Relation.BROADER, Relation.TOO_BROAD):
            return self._by_asides(truth, answer, verdict)
        return verdict

    def _by_short_forms(self, truth: Diagnosis, answer: Diagnosis) -> Verdict | None:
        if found := spell_out(answer.whole, truth.whole):
            answer = self._read(found.text)
        elif found := spell_out(truth.whole, answer.whole):
            truth = self._read(found.text)
        else:
            return None
        verdict = _by_form(truth, answer) or self._by_parts(truth, answer)
        return verdict and verdict.doubted(f"only if “{found.short}” stands for “{found.meaning}”")

    def _as_wholes(self, truth: Diagnosis, answer: Diagnosis) -> Verdict | None:
        """Some names of one disease read as several parts, such as "X with Y"."""
        gold, prediction = truth.whole, answer.whole
        if gold is truth.main and prediction is answer.main:
            return None
        verdict = self._relate(gold, prediction)
        if verdict is None or (gold.concepts and prediction.concepts):
            return verdict
        if verdict.relation is Relation.SAME and gold.terms == prediction.terms:
            return verdict
        return None

    def _by_asides(self, truth: Diagnosis, answer: Diagnosis, so_far: Verdict | None) -> Verdict | None:
        """Brackets may give another name or the subtype meant, but may not slip in a second guess."""
        for aside in truth.asides:
            if aside.text == answer.main.text and aside.is_short_form:
                return Verdict(Relation.SAME, True, f"the gold itself gives “{aside.text}” as its short form")
        for aside in _other_names(answer)[:1]:
            verdict = self._relate(truth.main, aside)
            if verdict and verdict.is_match and (not so_far or verdict.relation is Relation.SAME):
                if answer.head.concepts and not so_far:
                    reason = f"the prediction is “{answer.head.text}”, and only its aside fits the gold"
                    return Verdict(Relation.DIFFERENT, False, reason)
                return verdict.doubted(f"that rests on the prediction's aside, “{aside.text}”")
        for aside in () if so_far else _other_names(truth):
            verdict = self._relate(aside, answer.main)
            if verdict and verdict.is_match:
                return verdict.doubted(f"that rests on the gold's aside, “{aside.text}”")
        return so_far

    def _by_lesser_parts(self, truth: Diagnosis, answer: Diagnosis) -> Verdict | None:
        """Whether naming a cause or a complication is enough depends on the case, which is not in view."""
        for joint, part in _lesser_parts(answer):
            verdict = self._relate(truth.head, part)
            if verdict and verdict.is_match:
                if joint is Joint.CAUSE and verdict.relation is not Relation.BROADER and not truth.cause:
                    reason = f"the prediction names the gold as the cause of “{answer.head.text}”"
                    return Verdict(Relation.NARROWER, False, reason)
                reason = f"the prediction is graded on “{answer.head.text}”, not on the later “{part.text}”"
                return Verdict(Relation.DIFFERENT, joint is Joint.OR and bool(answer.head.concepts), reason)
        for _, part in _lesser_parts(truth):
            verdict = self._relate(part, answer.head)
            if verdict and verdict.is_match:
                reason = f"the prediction fits the gold's “{part.text}”, but not its “{truth.head.text}”"
                return Verdict(Relation.DIFFERENT, False, reason)
        return None


def _by_form(truth: Diagnosis, answer: Diagnosis) -> Verdict | None:
    """What needs no knowledge of diseases."""
    gold, prediction = truth.whole, answer.whole
    if not prediction.text:
        return Verdict(Relation.DIFFERENT, True, "the prediction is empty")
    if answer.negated != truth.negated:
        side = "prediction" if answer.negated else "gold"
        return Verdict(Relation.DIFFERENT, answer.negated, f"the {side} denies a diagnosis, and states none")
    if gold.text == prediction.text:
        unmatched = [part.text for joint, part in truth.others if (joint, part) not in answer.others]
        doubt = f"the gold goes on to “{unmatched[0]}”" if unmatched else ""
        return Verdict(Relation.SAME, True, "the same name").doubted(doubt)
    if is_category(prediction) and not gold.terms <= prediction.terms:
        return Verdict(Relation.TOO_BROAD, True, f"“{prediction.text}” names no particular disease")
    if not gold.terms:
        return Verdict(Relation.DIFFERENT, False, "the gold names no disease")
    return None


def _other_names(diagnosis: Diagnosis) -> list[Mention]:
    """A short form adds only its ambiguity to a name that is understood without it."""
    return [aside for aside in diagnosis.asides if not (aside.is_short_form and diagnosis.head.senses)]


def _lesser_parts(diagnosis: Diagnosis) -> Iterator[tuple[Joint, Mention]]:
    if diagnosis.cause:
        yield Joint.CAUSE, diagnosis.cause
    yield from diagnosis.others
