"""Relates two names, each of one disease."""

from hoofbeats.grading.diagnosis.families import FAMILY_LIMIT, NAMED_FAMILY_LIMIT, breadth
from hoofbeats.grading.diagnosis.meaning import Containment, Meanings, with_implied
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.grading.diagnosis.word_relations import contrast
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import INCIDENTAL, term_set, word_terms
from hoofbeats.vocabulary.mentions import Mention
from hoofbeats.vocabulary.spelling import words

_CANCER_OR_CARCINOMA = term_set("cancer carcinoma")


def quote(mention: Mention, chosen: frozenset[str] | set[str]) -> str:
    """The writer's own words for some of a name's terms."""
    written = [word for word in words(mention.text) if not chosen.isdisjoint(word_terms(word))]
    return f"“{' '.join(written or sorted(chosen))}”"


class NameComparer:
    def __init__(self, vocabulary: Vocabulary, meanings: Meanings) -> None:
        self._vocabulary = vocabulary
        self._meanings = meanings

    def relate(self, gold: Mention, prediction: Mention) -> Verdict | None:
        """None where nothing ties the names together and nothing sets them against each other."""
        if gold.terms == prediction.terms and gold.concepts == prediction.concepts and gold.terms:
            return Verdict(Relation.SAME, True, "the same name, apart from spelling and word order")
        verdict = (
            self._by_concept(gold, prediction)
            or self._by_contrast(gold, prediction)
            or self._by_containment(gold, prediction)
            or self._by_filing(gold, prediction)
        )
        return verdict and verdict.doubted(gold.doubt or prediction.doubt)

    def label(self, curie: str) -> str:
        return f"{self._vocabulary.concepts[curie].name} ({curie})"

    def _by_concept(self, gold: Mention, prediction: Mention) -> Verdict | None:
        for concept in gold.concepts:
            if concept in prediction.concepts:
                verdict = Verdict(Relation.SAME, True, f"both are names of {self.label(concept)}")
                is_shared = len(gold.concepts) != len(prediction.concepts)
                return verdict.doubted("another disease shares one of the names" if is_shared else "")
        if gold.terms ^ prediction.terms == _CANCER_OR_CARCINOMA and len(gold.terms & prediction.terms) > 0:
            return Verdict(Relation.SAME, True, "the same name, with “cancer” for “carcinoma”")
        if gold.concepts and prediction.concepts:
            for concept in prediction.concepts:
                if self._meanings.descends(gold, concept):
                    return self._broader(gold, prediction, Containment(concept, inferred=False))
            for concept in gold.concepts:
                if self._meanings.descends(prediction, concept):
                    return self._narrower(gold, prediction, Containment(concept, inferred=False))
        return None

    def _by_contrast(self, gold: Mention, prediction: Mention) -> Verdict | None:
        if clash := contrast(gold.terms, prediction.terms):
            ours, theirs = quote(gold, {clash[0]}), quote(prediction, {clash[1]})
            return Verdict(
                Relation.DIFFERENT, True, f"the gold says {ours} where the prediction says {theirs}"
            )
        return None

    def _by_containment(self, gold: Mention, prediction: Mention) -> Verdict | None:
        upward = self._meanings.covers(prediction, gold)
        downward = self._meanings.covers(gold, prediction)
        doubt = "the vocabulary lists them apart" if gold.concepts and prediction.concepts else ""
        if upward and downward:
            details = (gold.terms ^ prediction.terms) & INCIDENTAL
            reason = f"both are {self.label(upward.concept)}" if upward.concept else "the same disease"
            for side, mention in (("gold", gold), ("prediction", prediction)):
                if added := details & mention.terms:
                    reason += f"; the {side} adds only {quote(mention, added)}"
            if upward.inferred or downward.inferred:
                doubt = doubt or "one name may mean a subtype"
            return Verdict(Relation.SAME, True, reason).doubted(doubt)
        if upward:
            return self._broader(gold, prediction, upward).doubted(doubt)
        if downward:
            return self._narrower(gold, prediction, downward).doubted(doubt)
        return None

    def _by_filing(self, gold: Mention, prediction: Mention) -> Verdict | None:
        filed = self._vocabulary.filed_under
        for concept in (*filed(gold), *gold.concepts):
            if concept in filed(prediction) or concept in prediction.concepts:
                return Verdict(Relation.SAME, False, f"ICD-10-CM files both under {self.label(concept)}")
        return None

    def _broader(self, gold: Mention, prediction: Mention, how: Containment) -> Verdict:
        reason = self._containment_reason("gold", gold, prediction, how)
        size = breadth(prediction, self._vocabulary)
        is_named = prediction.terms <= with_implied(gold.terms)
        if size > (NAMED_FAMILY_LIMIT if is_named else FAMILY_LIMIT):
            return Verdict(Relation.TOO_BROAD, not is_named, f"{reason}, which spans {size:,} diseases")
        return Verdict(Relation.BROADER, not how.inferred, reason)

    def _narrower(self, gold: Mention, prediction: Mention, how: Containment) -> Verdict:
        reason = self._containment_reason("prediction", prediction, gold, how)
        return Verdict(Relation.NARROWER, not how.inferred, reason)

    def _containment_reason(self, side: str, specific: Mention, general: Mention, how: Containment) -> str:
        added = specific.terms - general.terms
        if added and general.terms < specific.terms:
            return f"the {side} adds {quote(specific, added)} to “{general.text}”"
        family = self.label(how.concept) if how.concept and general.concepts else f"“{general.text}”"
        return f"the {side}, “{specific.text}”, is a kind of {family}"
