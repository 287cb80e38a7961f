"""Whether one name is a kind of the other, or each of the other."""

from hoofbeats.grading.diagnosis.families import grade_family
from hoofbeats.grading.diagnosis.meaning import Containment, Meanings
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.grading.diagnosis.word_relations import contrast, with_implied
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import COURSE, INCIDENTAL, SITES, VAGUE, is_designator, term_set
from hoofbeats.vocabulary.mentions import Mention

_CATEGORY_LENGTH = len("ICD10CM:A00")
_DETAILED_NAME = 3
_INHERITANCE = term_set("autosomal dominant recessive X-linked hereditary")
_INFECTION = term_set("infection virus")


class Kinds:
    def __init__(self, vocabulary: Vocabulary, meanings: Meanings) -> None:
        self._vocabulary = vocabulary
        self._meanings = meanings

    def by_hierarchy(self, gold: Mention, prediction: Mention) -> Verdict | None:
        """A loose synonym can put a name beneath a longer form of itself; the wording then decides."""
        if gold.concepts and prediction.concepts:
            for concept in () if gold.terms < prediction.terms else prediction.concepts:
                if self._meanings.descends(gold, concept):
                    return self._broader(gold, prediction, Containment(concept, self._dissent(prediction, gold)))
            for concept in () if prediction.terms < gold.terms else gold.concepts:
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

    def by_wording(self, gold: Mention, prediction: Mention) -> Verdict | None:
        return self._by_containment(gold, prediction, INCIDENTAL) or self._but_for_course(gold, prediction)

    def _by_containment(self, gold: Mention, prediction: Mention, ignored: frozenset[str]) -> Verdict | None:
        upward = self._meanings.covers(prediction, gold, ignored)
        downward = self._meanings.covers(gold, prediction, ignored)
        if upward and downward:
            verdict = self._same(gold, prediction, upward).doubted(upward.doubt or downward.doubt)
        elif (upward or downward) and self._differ_in_course_alone(gold, prediction):
            verdict = self._same(gold, prediction, Containment(None))
            return verdict.doubted("that may mark a subtype")
        elif upward:
            verdict = self._as_shortened(prediction, gold) or self._broader(gold, prediction, upward)
        elif downward:
            verdict = self._as_shortened(gold, prediction) or _narrower(gold, prediction, downward)
        else:
            return None
        if verdict.relation is Relation.TOO_BROAD:
            return verdict
        general, specific = (prediction, gold) if upward else (gold, prediction)
        return verdict.doubted(_listing_doubt(general, specific))

    def _as_shortened(self, short: Mention, full: Mention) -> Verdict | None:
        """An unlisted name that fits one listed disease alone is that disease, and not its family."""
        if short.concepts or not full.is_curated or len(short.text.split()) < 2 or not short.terms < full.terms:
            return None
        dropped = full.terms - short.terms
        is_numbered = any(term.isdigit() for term in short.terms) and dropped <= _INHERITANCE
        is_unique = 1 in map(self._vocabulary.usage, short.terms) and not any(map(is_designator, dropped))
        if not (is_numbered or is_unique):
            return None
        label = self._vocabulary.label(full.concepts[0])
        return Verdict(Relation.SAME, False, f"“{short.text}” looks like a shorter name for {label}")

    def _differ_in_course_alone(self, gold: Mention, prediction: Mention) -> bool:
        """Where no subtype goes by it, "acute" or "primary" mostly says what is usually so."""
        if gold.is_curated and prediction.is_curated:
            return False
        unshared = (gold.terms - with_implied(prediction.terms)) | (prediction.terms - with_implied(gold.terms))
        return bool(unshared) and unshared <= COURSE | INCIDENTAL

    def _but_for_course(self, gold: Mention, prediction: Mention) -> Verdict | None:
        course = (gold.terms ^ prediction.terms) & COURSE
        if not course or gold.noun != prediction.noun or (gold.concepts and prediction.concepts):
            return None
        verdict = self._by_containment(gold, prediction, INCIDENTAL | COURSE)
        side = gold if course & gold.terms else prediction
        return verdict and verdict.doubted(f"only one of them says {side.quote(course)}")

    def by_organism(self, gold: Mention, prediction: Mention) -> Verdict | None:
        """Cytomegalovirus colitis is a cytomegalovirus infection, whether or not a hierarchy says so."""
        how = Containment(None, "that rests on the organism alone")
        if self._is_infection_behind(prediction, gold):
            return self._broader(gold, prediction, how)
        return _narrower(gold, prediction, how) if self._is_infection_behind(gold, prediction) else None

    def _is_infection_behind(self, general: Mention, specific: Mention) -> bool:
        organism = general.terms - _INFECTION
        if len(general.terms) > 1 and general.noun in organism:
            return False
        if not organism or not specific.noun or not organism <= with_implied(specific.terms):
            return False
        return not organism <= VAGUE and not _INFECTION.isdisjoint(with_implied(general.terms))

    def _same(self, gold: Mention, prediction: Mention, how: Containment) -> Verdict:
        reason = f"both are {self._vocabulary.label(how.concept)}" if how.concept else "the same disease"
        details = (gold.terms ^ prediction.terms) & (INCIDENTAL | COURSE)
        for side, mention in (("gold", gold), ("prediction", prediction)):
            if added := details & mention.terms:
                reason += f"; the {side} adds only {mention.quote(added)}"
        return Verdict(Relation.SAME, True, reason)

    def _broader(self, gold: Mention, prediction: Mention, how: Containment) -> Verdict:
        reason = _containment_reason("gold", gold, prediction, how)
        verdict = grade_family(gold, prediction, reason, self._vocabulary)
        # A category scores nothing whether or not the gold lies within it.
        return verdict.doubted(how.doubt or self._may_be_detail(prediction, gold)) if verdict.score else verdict

    def _may_be_detail(self, general: Mention, specific: Mention) -> str:
        """A giant nevus of Ota is arguably just a nevus of Ota."""
        if specific.concepts or not general.is_curated or not SITES.isdisjoint(specific.terms - general.terms):
            return ""
        has_subtypes = any(self._vocabulary.concepts[curie].breadth for curie in general.concepts)
        return "" if has_subtypes else "that may be a detail and not a subtype"


def _listing_doubt(general: Mention, specific: Mention) -> str:
    if general.is_curated and specific.is_curated:
        return "the vocabulary lists them apart"
    if specific.is_curated and not general.concepts and len(general.terms - INCIDENTAL) >= _DETAILED_NAME:
        return f"“{general.text}” is not listed, and may be another name for it"
    return ""


def _narrower(gold: Mention, prediction: Mention, how: Containment) -> Verdict:
    reason = _containment_reason("prediction", prediction, gold, how)
    return Verdict(Relation.NARROWER, True, reason).doubted(how.doubt)


def _containment_reason(side: str, specific: Mention, general: Mention, how: Containment) -> str:
    family = f"“{general.text}”" + (f" ({how.concept})" if how.concept and general.concepts else "")
    if general.terms < specific.terms:
        return f"the {side} adds {specific.quote(specific.terms - general.terms)} to {family}"
    return f"the {side}, “{specific.text}”, is a kind of {family}"
