"""The rule that parts a clinically specific family, which scores, from a category, which does not."""

from hoofbeats.grading.diagnosis.verdict import Relation, Verdict
from hoofbeats.grading.diagnosis.word_relations import with_implied
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import INCIDENTAL, SITES, UNIVERSAL, VAGUE, is_noun, term_set
from hoofbeats.vocabulary.mentions import Mention

# The most diseases that a family may span. docs/grading.md explains each case.
ANY_FAMILY = 30
NEAR_FAMILY = 70
NAMESAKE_FAMILY = 100
LARGEST_FAMILY = 300
LONG_NAMESAKE_FAMILY = 160
GOLD_SHARE = 10


def is_category(mention: Mention) -> bool:
    """Whether it could be said of almost any patient: "syndrome", "rare genetic disease", "type 1"."""
    specific = mention.terms - UNIVERSAL
    return not specific or (not mention.senses and all(term.isdigit() or len(term) == 1 for term in specific))


def grade_family(gold: Mention, family: Mention, reason: str, vocabulary: Vocabulary) -> Verdict:
    """For a prediction that contains the gold."""
    if _is_vague(family):
        return Verdict(Relation.TOO_BROAD, True, f"{reason}, which gives only an organ or a mechanism")
    size, limit = breadth(family, vocabulary), _limit(gold, family, vocabulary)
    if size <= limit:
        return Verdict(Relation.BROADER, True, reason)
    return Verdict(Relation.TOO_BROAD, size > 3 * limit, f"{reason}, which spans {size:,} diseases")


def _is_vague(family: Mention) -> bool:
    """A site with a lesion, such as "lung cancer", is judged by its size instead."""

    return family.terms <= VAGUE and (family.terms.isdisjoint(SITES) or not any(map(is_noun, family.terms)))


def _limit(gold: Mention, family: Mention, vocabulary: Vocabulary) -> int:
    """The nearer a family is to the gold, the larger it may be."""
    concepts = [vocabulary.concepts[curie] for curie, _ in gold.senses]
    limits = [ANY_FAMILY]
    if gold.concepts:
        limits.append(min(LARGEST_FAMILY, GOLD_SHARE * breadth(gold, vocabulary)))
    if any(curie in concept.parents for concept in concepts for curie in family.concepts) and family.noun:
        limits.append(NEAR_FAMILY)
    wordings = (gold.terms, *(term_set(name) for concept in concepts for name in concept.synonyms))
    if any(family.terms <= with_implied(wording) for wording in wordings):
        limits.append(LONG_NAMESAKE_FAMILY if len(family.terms) > 1 else NAMESAKE_FAMILY)
    return max(limits)


def breadth(mention: Mention, vocabulary: Vocabulary) -> int:
    """A name that is not listed spans no more diseases than have its rarest word in theirs."""
    if mention.concepts:
        return max(vocabulary.concepts[curie].breadth for curie in mention.concepts)
    return min((vocabulary.usage(term) or 0 for term in mention.terms - INCIDENTAL), default=0)
