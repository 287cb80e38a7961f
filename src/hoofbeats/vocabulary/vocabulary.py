"""Diseases by name and by id, and their places in the hierarchy."""

from functools import cache, lru_cache

from hoofbeats.vocabulary.diagnoses import DiagnosisReader
from hoofbeats.vocabulary.index import Index
from hoofbeats.vocabulary.lexicon import key
from hoofbeats.vocabulary.mentions import Linker, Mention
from hoofbeats.vocabulary.records import ICD, Concept
from hoofbeats.vocabulary.specialties import CATEGORIES, DISCIPLINES, Groups

_PREFIXES = {"ORPHANET": "ORPHA", "MIM": "OMIM", "ICD10": "ICD10CM", "ICD-10-CM": "ICD10CM"}


def canonical_id(curie: str) -> str:
    prefix, _, code = curie.strip().upper().replace("_", ":").partition(":")
    return f"{_PREFIXES.get(prefix, prefix)}:{code}"


class Vocabulary:
    def __init__(self, index: Index) -> None:
        self.version = index.version
        self.concepts = {concept.id: concept for concept in index.concepts}
        self._index = index
        self.read = lru_cache(maxsize=1 << 15)(DiagnosisReader(Linker(index, self.concepts), self.concepts).read)
        self._tops = cache(self._find_tops)
        self.ancestor_ids = lru_cache(maxsize=1 << 13)(self._ancestor_ids)

    def link(self, name: str) -> Concept | None:
        """The concept of a free-text diagnosis, or of its head disease where the whole is not listed."""
        diagnosis = self.read(name)
        if diagnosis.negated:
            return None
        names = (diagnosis.whole, diagnosis.main, diagnosis.head, *diagnosis.asides)
        listed = [curie for mention in names if not mention.doubt for curie in mention.concepts]
        filed = self.filed_under(diagnosis.head)
        partial = [] if diagnosis.head.doubt else [sense.concept for sense in diagnosis.head.senses]
        return next((self.concepts[curie] for curie in (*listed, *filed, *partial)), None)

    def by_id(self, curie: str) -> Concept | None:
        """Equivalent ids give one concept. A seven-character ICD-10-CM code gives the code that it extends."""
        curie = canonical_id(curie)
        if curie.startswith("ICD10CM:") and "-" not in curie:
            code = curie.removeprefix("ICD10CM:").replace(".", "")
            stem = code[:6].rstrip("X") if len(code) == 7 else code
            curie = f"ICD10CM:{stem[:3]}.{stem[3:]}".rstrip(".")
        return self.concepts.get(self._index.aliases.get(curie, curie))

    def ancestors(self, concept: Concept) -> list[Concept]:
        """Narrowest first."""
        found = [self.concepts[curie] for curie in self.ancestor_ids(concept.id)]
        return sorted(found, key=lambda above: (above.breadth, above.id))

    def discipline(self, concept: Concept) -> str | None:
        return next(iter(self._groups_of(concept, DISCIPLINES)), None)

    def categories(self, concept: Concept) -> tuple[str, ...]:
        return self._groups_of(concept, CATEGORIES)

    def label(self, curie: str) -> str:
        return f"{self.concepts[curie].name} ({curie})"

    def filed_under(self, mention: Mention) -> tuple[str, ...]:
        """The concepts whose ICD-10-CM code lists this name as included."""
        return self._index.inclusions.get(key(mention.terms), ())

    def usage(self, term: str) -> int | None:
        """How many diseases have the term in their preferred name; None if no name at all has it."""
        return self._index.usage.get(term)

    def _groups_of(self, concept: Concept, groups: Groups) -> tuple[str, ...]:
        lineage = self.ancestor_ids(concept.id) | {concept.id}
        return tuple(name for name, tops in groups if not lineage.isdisjoint(self._tops(tops)))

    def _find_tops(self, tops: tuple[str, ...]) -> list[str]:
        found = (self.by_id(top) if top.startswith(ICD) else self.link(top) for top in tops)
        return [concept.id for concept in found if concept]

    def _ancestor_ids(self, curie: str) -> frozenset[str]:
        parents = self.concepts[curie].parents
        return frozenset(parents).union(*map(self.ancestor_ids, parents))
