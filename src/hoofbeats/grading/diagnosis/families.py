"""The rule that parts a clinically specific family, which scores, from a category, which does not."""

from hoofbeats.grading.diagnosis.meaning import with_implied
from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import INCIDENTAL, UNIVERSAL, VAGUE, is_noun
from hoofbeats.vocabulary.mentions import Mention

SMALL_FAMILY = 30
CLOSE_FAMILY = 100
LARGEST_FAMILY = 300
GOLD_SHARE = 10


def is_category(mention: Mention) -> bool:
    """Whether it could be said of almost any patient: "syndrome", "rare genetic disease"."""
    return mention.terms <= UNIVERSAL


def grade_family(gold: Mention, family: Mention, reason: str, vocabulary: Vocabulary) -> Verdict:
    """For a prediction that contains the gold."""
    if family.terms <= VAGUE and not any(map(is_noun, family.terms)):
        return Verdict(Relation.TOO_BROAD, True, f"{reason}, which gives only an organ or a mechanism")
    size = _breadth(family, vocabulary)
    is_close = family.terms <= with_implied(gold.terms)
    is_mostly_gold = bool(gold.concepts) and size <= min(LARGEST_FAMILY, GOLD_SHARE * _breadth(gold, vocabulary))
    if size <= SMALL_FAMILY or is_mostly_gold or (is_close and size <= CLOSE_FAMILY):
        return Verdict(Relation.BROADER, True, reason)
    is_clear = size > (LARGEST_FAMILY if is_close else CLOSE_FAMILY)
    return Verdict(Relation.TOO_BROAD, is_clear, f"{reason}, which spans {size:,} diseases")


def _breadth(mention: Mention, vocabulary: Vocabulary) -> int:
    """A name that is not listed spans no more diseases than have its rarest word in theirs."""
    if mention.concepts:
        return max(vocabulary.concepts[curie].breadth for curie in mention.concepts)
    return min((vocabulary.usage(term) or 0 for term in mention.terms - INCIDENTAL), default=0)
