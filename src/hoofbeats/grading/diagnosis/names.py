"""Relates two names, each of one disease."""

from hoofbeats.grading.diagnosis.distinct import Distinctions
from hoofbeats.grading.diagnosis.kinds import Kinds
from hoofbeats.grading.diagnosis.meaning import Meanings
from hoofbeats.grading.diagnosis.variants import by_resemblance, by_spacing, by_spelling
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.grading.diagnosis.word_relations import contrast, is_turned, negations
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import is_designator, term_set
from hoofbeats.vocabulary.mentions import Mention

_SIDES = term_set("left right")


class NameComparer:
    def __init__(self, vocabulary: Vocabulary, meanings: Meanings) -> None:
        self._vocabulary = vocabulary
        self._meanings = meanings
        self._distinctions = Distinctions(vocabulary, meanings)
        self._kinds = Kinds(vocabulary, meanings)

    def relate(self, gold: Mention, prediction: Mention) -> Verdict | None:
        """None where nothing ties the names together and nothing sets them against each other."""
        if self._meanings.may_be_related(gold, prediction):
            verdict = (
                self._by_identity(gold, prediction)
                or by_spacing(gold, prediction)
                or by_spelling(gold, prediction)
                or self._distinctions.verdict(gold, prediction)
                or self._kinds.by_hierarchy(gold, prediction)
                or _by_contrast(gold, prediction)
                or by_resemblance(gold, prediction)
                or self._kinds.by_wording(gold, prediction)
                or self._kinds.by_organism(gold, prediction)
            )
        elif is_turned(gold.terms, prediction.terms):
            verdict = _by_contrast(gold, prediction)
        else:
            verdict = None
        if verdict is None and not (gold.is_curated and prediction.is_curated):
            verdict = by_spacing(gold, prediction) or self._by_filing(gold, prediction)
        return verdict and verdict.doubted(gold.doubt or prediction.doubt)

    def _by_identity(self, gold: Mention, prediction: Mention) -> Verdict | None:
        for concept in gold.concepts:
            if concept in prediction.concepts:
                verdict = Verdict(Relation.SAME, True, f"both are names of {self._vocabulary.label(concept)}")
                if gold.concepts != prediction.concepts and not (gold.doubt or prediction.doubt):
                    return verdict.doubted("another disease shares one of the names")
                return verdict
        return None

    def _by_filing(self, gold: Mention, prediction: Mention) -> Verdict | None:
        filed = self._vocabulary.filed_under
        for concept in (*filed(gold), *gold.concepts):
            if concept in filed(prediction) or concept in prediction.concepts:
                return Verdict(Relation.SAME, False, f"ICD-10-CM files both under {self._vocabulary.label(concept)}")
        return None


def _by_contrast(gold: Mention, prediction: Mention) -> Verdict | None:
    """Acute against chronic decides only between names that are otherwise alike."""
    clash = contrast(gold.terms, prediction.terms)
    if not clash:
        return None
    ours, theirs = clash
    if theirs not in negations(ours) and all(map(is_designator, gold.terms & prediction.terms)):
        return None
    reason = f"the gold says {gold.quote({ours})} where the prediction says {prediction.quote({theirs})}"
    verdict = Verdict(Relation.DIFFERENT, True, reason)
    return verdict.doubted("only the side differs" if gold.terms ^ prediction.terms == _SIDES else "")
