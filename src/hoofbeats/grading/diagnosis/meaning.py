"""All that follows from a name: its place in the hierarchy, its other wordings and the terms it implies."""

from functools import lru_cache
from typing import NamedTuple

from hoofbeats.grading.diagnosis.word_relations import contrast, implied_by, with_implied
from hoofbeats.vocabulary import Vocabulary
from hoofbeats.vocabulary.lexicon import GENERIC, INCIDENTAL, VAGUE, is_designator, term_set
from hoofbeats.vocabulary.mentions import Mention
from hoofbeats.vocabulary.naming import is_abbreviation
from hoofbeats.vocabulary.records import ICD

_BY_SYNONYM = "that rests on the wording of a synonym"


class Containment(NamedTuple):
    """How one name was found to cover another."""

    concept: str | None
    """The general name's concept, where the hierarchy showed it and not the wording alone."""
    doubt: str = ""


class Meanings:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._wordings_of = lru_cache(maxsize=1 << 12)(self._read_wordings)
        self._all_terms_of = lru_cache(maxsize=1 << 15)(self._read_all_terms)

    def wordings(self, mention: Mention) -> list[frozenset[str]]:
        """The terms of each name of each concept that the mention refers to."""
        return [wording for concept, _ in mention.senses for wording in self._wordings_of(concept)]

    def has_in_any_name(self, mention: Mention, terms: frozenset[str]) -> bool:
        """Whether the mention or a synonym of it has, or implies, one of the terms."""
        if not terms.isdisjoint(with_implied(mention.terms)):
            return True
        return any(not terms.isdisjoint(self._all_terms_of(concept)) for concept, _ in mention.senses)

    def may_be_related(self, one: Mention, other: Mention) -> bool:
        """A quick test that every containment passes, and most wrong answers fail."""
        for general, specific in ((one, other), (other, one)):
            for concept, _ in general.senses:
                if self.descends(specific, concept):
                    return True
        if one.concepts and other.concepts:
            return not with_implied(one.terms).isdisjoint(with_implied(other.terms))
        return self.has_in_any_name(one, with_implied(other.terms)) or self.has_in_any_name(
            other, with_implied(one.terms)
        )

    def descends(self, specific: Mention, concept: str) -> bool:
        for own, _ in specific.senses:  # noqa: SIM110 (called too often for a generator)
            if concept == own or concept in self._vocabulary.ancestor_ids(own):
                return True
        return False

    def inherited_terms(self, mention: Mention) -> frozenset[str]:
        """The terms in the preferred names of the mention's ancestors."""
        above = {curie for own, _ in mention.senses for curie in self._vocabulary.ancestor_ids(own)}
        return frozenset().union(*(self._wordings_of(curie)[0] for curie in above if not curie.startswith(ICD)))

    def codes(self, mention: Mention) -> list[str]:
        """The ICD-10-CM categories and subcategories of this very name."""
        concepts = map(self._vocabulary.concepts.__getitem__, mention.concepts)
        ids = (curie for concept in concepts for curie in (concept.id, *concept.equivalents))
        return [curie for curie in ids if curie.startswith(ICD) and curie[len(ICD)].isalpha() and "-" not in curie]

    def covers(self, general: Mention, specific: Mention, ignored: frozenset[str]) -> Containment | None:
        """Whether all that `general` says, but for the ignored terms, is also true of `specific`."""
        if general.is_curated:
            ignored -= INCIDENTAL
        stated = with_implied(specific.terms)
        if specific.terms < general.terms and not general.terms - ignored <= stated:
            return None
        unexplained = {c: rest - ignored - stated for c, rest in general.senses if self.descends(specific, c)}
        for concept, rest in unexplained.items():
            if not rest:
                return Containment(concept)
        needed = general.terms - ignored
        if needed and needed <= stated and _is_same_kind(general, specific):
            return Containment(None)
        if self._covers_in_other_words(general, specific, needed, stated):
            return Containment(None, _BY_SYNONYM)
        for concept, rest in unexplained.items():
            if not rest.difference(*self.wordings(specific)):
                return Containment(concept, _BY_SYNONYM)
            if rest <= self.inherited_terms(specific):
                return Containment(concept, "a qualifier is matched only by the hierarchy")
        return None

    def _covers_in_other_words(
        self, general: Mention, specific: Mention, needed: frozenset[str], stated: frozenset[str]
    ) -> bool:
        """Of two listed names the hierarchy has the last word, since many synonyms are loosely worded."""
        if (general.concepts and specific.concepts) or not needed or needed <= specific.terms:
            return False
        if contrast(needed, stated):
            return False
        if specific.concepts and (general.noun or specific.noun is None):
            return any(needed <= with_implied(wording) for wording in self.wordings(specific))
        if general.concepts and specific.noun:
            nouns = implied_by(specific.noun)
            return any(wording <= stated and not nouns.isdisjoint(wording) for wording in self.wordings(general))
        return False

    def _read_all_terms(self, curie: str) -> tuple[str, ...]:
        wordings = self._read_wordings(curie)
        return tuple({implied for wording in wordings for term in wording for implied in implied_by(term)})

    def _read_wordings(self, curie: str) -> tuple[frozenset[str], ...]:
        """The preferred name's come first."""
        concept = self._vocabulary.concepts[curie]
        names = (concept.name, *(name for name in concept.synonyms if not is_abbreviation(name)))
        return tuple(dict.fromkeys(term_set(name) - GENERIC for name in names))


def _is_same_kind(general: Mention, specific: Mention) -> bool:
    """Lupus nephritis is a nephritis and not a lupus, and Niemann-Pick disease is no Pick disease."""
    if specific.noun:
        is_heading = general.terms <= VAGUE and not general.noun
        return is_heading or not implied_by(specific.noun).isdisjoint(general.terms)
    if general.concepts and specific.concepts and general.ends_generically:
        return all(term in VAGUE or is_designator(term) for term in specific.terms - general.terms)
    last_word = with_implied(term_set(specific.text.rpartition(" ")[2]))
    return bool(general.senses or general.noun) or general.ends_generically or bool(last_word & general.terms)
