"""Relates two names, each of one disease."""

from hoofbeats.grading.diagnosis.families import grade_family
from hoofbeats.grading.diagnosis.meaning import Containment, Meanings, with_implied
from hoofbeats.grading.diagnosis.variants import by_resemblance, by_spelling
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.grading.diagnosis.word_relations import contrast
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import COURSE, INCIDENTAL
from hoofbeats.vocabulary.mentions import Mention

_CATEGORY_LENGTH = len("ICD10CM:A00")


class NameComparer:
    def __init__(self, vocabulary: Vocabulary, meanings: Meanings) -> None:
        self._vocabulary = vocabulary
        self._meanings = meanings

    def relate(self, gold: Mention, prediction: Mention) -> Verdict | None:
        """None where nothing ties the names together and nothing sets them against each other."""
        verdict = (
            self._by_identity(gold, prediction)
            or by_spelling(gold, prediction)
            or self._by_hierarchy(gold, prediction)
            or _by_contrast(gold, prediction)
            or by_resemblance(gold, prediction)
            or self._by_containment(gold, prediction, INCIDENTAL)
            or self._by_containment_but_for_course(gold, prediction)
            or self._by_filing(gold, prediction)
        )
        return verdict and verdict.doubted(gold.doubt or prediction.doubt)

    def _by_identity(self, gold: Mention, prediction: Mention) -> Verdict | None:
        for concept in gold.concepts:
            if concept in prediction.concepts:
                verdict = Verdict(Relation.SAME, True, f"both are names of {self._vocabulary.label(concept)}")
                if gold.concepts != prediction.concepts and not (gold.doubt or prediction.doubt):
                    return verdict.doubted("another disease shares one of the names")
                return verdict
        return None

    def _by_hierarchy(self, gold: Mention, prediction: Mention) -> Verdict | None:
        if gold.concepts and prediction.concepts:
            for concept in prediction.concepts:
                if self._meanings.descends(gold, concept):
                    return self._broader(gold, prediction, Containment(concept, self._dissent(prediction, gold)))
            for concept in gold.concepts:
                if self._meanings.descends(prediction, concept):
                    return _narrower(gold, prediction, Containment(concept, self._dissent(gold, prediction)))
        return None

    def _dissent(self, general: Mention, specific: Mention) -> str:
        """Mondo puts some diseases beneath others that clinicians hold apart; a second opinion finds many."""
        if general.terms <= with_implied(specific.terms):
            return ""
        if contrast(general.terms, specific.terms):
            return "their names contradict each other"
        above, below = ({code[:_CATEGORY_LENGTH] for code in self._meanings.codes(m)} for m in (general, specific))
        return "ICD-10-CM files them apart" if above and below and above.isdisjoint(below) else ""

    def _by_containment(self, gold: Mention, prediction: Mention, ignored: frozenset[str]) -> Verdict | None:
        upward = self._meanings.covers(prediction, gold, ignored)
        downward = self._meanings.covers(gold, prediction, ignored)
        if upward and downward:
            verdict = self._same(gold, prediction, upward).doubted(upward.doubt or downward.doubt)
        elif (upward or downward) and self._differ_in_course_alone(gold, prediction):
            verdict = self._same(gold, prediction, Containment(gold.senses[0].concept))
            return verdict.doubted("that may mark a subtype")
        elif upward:
            verdict = self._broader(gold, prediction, upward)
        elif downward:
            verdict = _narrower(gold, prediction, downward)
        else:
            return None
        return verdict.doubted("the vocabulary lists them apart" if gold.concepts and prediction.concepts else "")

    def _differ_in_course_alone(self, gold: Mention, prediction: Mention) -> bool:
        """Of a disease with no subtypes, "acute" or "congenital" mostly says what is always so."""
        return len(gold.senses) == len(prediction.senses) == 1 and all(
            concept == gold.senses[0].concept
            and rest <= COURSE | INCIDENTAL
            and not self._vocabulary.concepts[concept].breadth
            for concept, rest in (*gold.senses, *prediction.senses)
        )

    def _by_containment_but_for_course(self, gold: Mention, prediction: Mention) -> Verdict | None:
        if (gold.concepts and prediction.concepts) or not (course := (gold.terms ^ prediction.terms) & COURSE):
            return None
        verdict = self._by_containment(gold, prediction, INCIDENTAL | COURSE)
        side = gold if course & gold.terms else prediction
        return verdict and verdict.doubted(f"only one of them says {side.quote(course)}")

    def _by_filing(self, gold: Mention, prediction: Mention) -> Verdict | None:
        filed = self._vocabulary.filed_under
        for concept in (*filed(gold), *gold.concepts):
            if concept in filed(prediction) or concept in prediction.concepts:
                return Verdict(Relation.SAME, False, f"ICD-10-CM files both under {self._vocabulary.label(concept)}")
        return None

    def _same(self, gold: Mention, prediction: Mention, how: Containment) -> Verdict:
        reason = f"both are {self._vocabulary.label(how.concept)}" if how.concept else "the same disease"
        details = (gold.terms ^ prediction.terms) & (INCIDENTAL | COURSE)
        for side, mention in (("gold", gold), ("prediction", prediction)):
            if added := details & mention.terms:
                reason += f"; the {side} adds only {mention.quote(added)}"
        return Verdict(Relation.SAME, True, reason)

    def _broader(self, gold: Mention, prediction: Mention, how: Containment) -> Verdict:
        reason = _containment_reason("gold", gold, prediction, how)
        return grade_family(gold, prediction, reason, self._vocabulary).doubted(how.doubt)


def _by_contrast(gold: Mention, prediction: Mention) -> Verdict | None:
    if clash := contrast(gold.terms, prediction.terms):
        ours, theirs = gold.quote({clash[0]}), prediction.quote({clash[1]})
        return Verdict(Relation.DIFFERENT, True, f"the gold says {ours} where the prediction says {theirs}")
    return None


def _narrower(gold: Mention, prediction: Mention, how: Containment) -> Verdict:
    reason = _containment_reason("prediction", prediction, gold, how)
    return Verdict(Relation.NARROWER, True, reason).doubted(how.doubt)


def _containment_reason(side: str, specific: Mention, general: Mention, how: Containment) -> str:
    family = f"“{general.text}”" + (f" ({how.concept})" if how.concept and general.concepts else "")
    if general.terms < specific.terms:
        return f"the {side} adds {specific.quote(specific.terms - general.terms)} to {family}"
    return f"the {side}, “{specific.text}”, is a kind of {family}"
