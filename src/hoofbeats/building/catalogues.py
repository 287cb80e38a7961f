"""The lists of names that options are taken from."""

import re
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from hoofbeats.building.similarity import Encoder, Vectors
from hoofbeats.vocabulary import Vocabulary, icd10cm_codes, load_vocabulary
from hoofbeats.vocabulary.records import ICD, MONDO

ICD_10_CM, MONDO_NAMES, OWN_DIAGNOSES = "ICD-10-CM", "Mondo", "the set's own diagnoses"

# No case's diagnosis reads like this, and a leftover class such as "Other cardiomyopathies" may well hold the gold.
_CODING_TALK = re.compile(
    r"\b(?:unspecified|specified|other|elsewhere|encounter|sequelae?|left|right|bilateral|without|and/or|or"
    r"|trimester|fetus \d|history|susceptibility|obsolete|non-human|rare|certain|nos)\b|[(\[]",
    re.IGNORECASE,
)
_ICD_DISEASE = re.compile(rf"{ICD}[A-QS-U]\d\w(?:\.\w{{1,3}})?")
"""Not a chapter or a block, a symptom (R), an external cause (V to Y), a visit (Z) or a seventh character."""
_ICD_CODE = re.compile(rf"{ICD}[A-Z]\d\w(?:\.\w+)?")
_MOST_WORDS = 8
_WIDEST = 100
_KIN_WEIGHT = 1.0


class Catalogue:
    def __init__(self, title: str, concepts: Mapping[str, str], encoder: Encoder, *, is_public: bool = True) -> None:
        """`concepts` gives each name's concept id. Only a public list's embeddings are kept on disk."""
        self._is_public = is_public
        self.title = title
        self.names = list(concepts)
        self.concepts = dict(concepts)
        self._encoder = encoder

    @cached_property
    def vectors(self) -> Vectors:
        return (
            self._encoder.encode_catalogue(self.names, self.title)
            if self._is_public
            else self._encoder.encode(self.names)
        )

    @cached_property
    def with_kin(self) -> Vectors:
        """Each name's vector drawn towards its parents', so that neighbours are alike in kind, not just spelling."""
        concepts = load_vocabulary().concepts
        parents = [concepts[curie].parents if curie else () for curie in self.concepts.values()]
        rows = {curie: row for row, curie in enumerate(dict.fromkeys(curie for own in parents for curie in own))}
        if not rows:
            return self.vectors
        above = self._encoder.encode_catalogue([concepts[curie].name for curie in rows], f"{self.title}'s families")
        mixed = self.vectors.copy()
        for row, own in enumerate(parents):
            mixed[row] += _KIN_WEIGHT * above[[rows[curie] for curie in own]].sum(axis=0) / max(1, len(own))
        mixed /= np.linalg.norm(mixed, axis=1, keepdims=True).clip(min=1e-6)
        return mixed

    @cached_property
    def rows(self) -> dict[str, list[int]]:
        """Where each concept's names are."""
        rows: dict[str, list[int]] = {}
        for row, concept in enumerate(self.concepts.values()):
            rows.setdefault(concept, []).append(row)
        return rows


class Catalogues:
    def __init__(self, vocabulary: Vocabulary, encoder: Encoder) -> None:
        self.encoder = encoder
        self._vocabulary = vocabulary
        self._codes = [entry for entry in icd10cm_codes() if _ICD_CODE.fullmatch(entry.id)]

    @cached_property
    def icd(self) -> Catalogue:
        """Every description that could be a case's diagnosis."""
        usable = (entry for entry in self._codes if _ICD_DISEASE.fullmatch(entry.id) and _is_plain(entry.name))
        concepts = {entry.name: concept.id for entry in usable if (concept := self._vocabulary.by_id(entry.id))}
        return Catalogue(ICD_10_CM, concepts, self.encoder)

    @cached_property
    def mondo(self) -> Catalogue:
        """Preferred names. Those that ICD-10-CM has too are left to it, so that the two lists never mix."""
        concepts = {
            concept.name: concept.id
            for concept in self._vocabulary.concepts.values()
            if concept.id.startswith(MONDO) and concept.breadth <= _WIDEST and _is_plain(concept.name)
            if concept.name.casefold() not in self.descriptions
        }
        return Catalogue(MONDO_NAMES, concepts, self.encoder)

    @cached_property
    def descriptions(self) -> frozenset[str]:
        return frozenset(entry.name.casefold() for entry in self._codes)

    def every_code(self) -> tuple[list[str], Vectors]:
        """A description for each code, repeats and all."""
        names = [entry.name for entry in self._codes]
        rest = sorted(set(names) - self.icd.concepts.keys())
        vectors = np.vstack([self.icd.vectors, self.encoder.encode_catalogue(rest, f"the rest of {ICD_10_CM}")])
        rows = {name: row for row, name in enumerate([*self.icd.names, *rest])}
        return names, vectors[[rows[name] for name in names]]


def _is_plain(name: str) -> bool:
    return name.count(" ") < _MOST_WORDS and not _CODING_TALK.search(name)
