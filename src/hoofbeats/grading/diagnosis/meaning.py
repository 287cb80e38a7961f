"""All that follows from a name: its place in the hierarchy, its other wordings and the terms that it implies."""

from functools import lru_cache
from typing import NamedTuple

from hoofbeats.grading.diagnosis.word_relations import implied_by
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.index import is_abbreviation
from hoofbeats.vocabulary.lexicon import GENERIC, INCIDENTAL, term_set
from hoofbeats.vocabulary.mentions import Mention


class Containment(NamedTuple):
    """How one name was found to cover another."""

    concept: str | None
    """The general name's concept, where the hierarchy showed it and not the wording alone."""
    inferred: bool
    """Whether a qualifier was matched only by the name of some ancestor."""


def with_implied(terms: frozenset[str]) -> frozenset[str]:
    return terms.union(*map(implied_by, terms))


class Meanings:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.wordings = lru_cache(maxsize=1 << 15)(self._wordings)

    def descends(self, specific: Mention, concept: str) -> bool:
        ancestors = self._vocabulary.ancestor_ids
        return any(concept == own or concept in ancestors(own) for own, _ in specific.senses)

    def covers(self, general: Mention, specific: Mention) -> Containment | None:
        """Whether everything that `general` says is also true of `specific`."""
        stated = with_implied(specific.terms)
        wordings = [wording for concept, _ in specific.senses for wording in self.wordings(concept)]
        unexplained = {}
        for concept, rest in general.senses:
            if self.descends(specific, concept):
                unexplained[concept] = rest.difference(INCIDENTAL, stated, *wordings)
                if not unexplained[concept]:
                    return Containment(concept, inferred=False)
        needed = general.terms - INCIDENTAL
        if needed and self._is_same_kind(general, specific):
            if needed <= stated:
                return Containment(None, inferred=False)
            if any(needed <= stated | with_implied(wording) for wording in wordings):
                return Containment(None, inferred=True)
        for concept, rest in unexplained.items():
            if rest <= self._inherited_terms(specific):
                return Containment(concept, inferred=True)
        return None

    def _is_same_kind(self, general: Mention, specific: Mention) -> bool:
        """Lupus nephritis is a nephritis and not a lupus, and Niemann-Pick disease is no Pick disease."""
        if general.noun is None and general.concepts and specific.concepts:
            return False
        nouns = {specific.noun} if specific.noun else set()
        if not nouns or not implied_by(*nouns).isdisjoint(general.terms):
            return True
        return not general.terms <= specific.terms and general.noun is not None

    def _inherited_terms(self, specific: Mention) -> frozenset[str]:
        above = {curie for own, _ in specific.senses for curie in self._vocabulary.ancestor_ids(own)}
        return frozenset().union(*(self.wordings(curie)[0] for curie in above if not curie.startswith("ICD")))

    def _wordings(self, curie: str) -> tuple[frozenset[str], ...]:
        """The preferred name's terms, then each synonym's."""
        concept = self._vocabulary.concepts[curie]
        names = (concept.name, *(name for name in concept.synonyms if not is_abbreviation(name)))
        return tuple(dict.fromkeys(term_set(name) - GENERIC for name in names))
