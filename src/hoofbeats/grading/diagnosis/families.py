"""The rule that parts a clinically specific family, which scores, from a category, which does not."""

from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import INCIDENTAL, SITES, VAGUE
from hoofbeats.vocabulary.mentions import Mention

FAMILY_LIMIT = 30
NAMED_FAMILY_LIMIT = 100


def is_vague(mention: Mention) -> bool:
    return mention.terms <= VAGUE


def breadth(family: Mention, vocabulary: Vocabulary) -> int:
    if family.concepts:
        return max(vocabulary.concepts[curie].breadth for curie in family.concepts)
    return min((vocabulary.usage(term) or 0 for term in family.terms - INCIDENTAL), default=0)
