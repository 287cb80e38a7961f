"""Draws three hard distractors for each gold, by the similarity of their names' embeddings."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from hoofbeats.benchmarks.options import comparable, in_plain_style
from hoofbeats.building.balancing import Balancer
from hoofbeats.building.catalogues import ICD_10_CM, OWN_DIAGNOSES, Catalogue, Catalogues
from hoofbeats.building.similarity import Encoder, nearest
from hoofbeats.digests import seeded_number
from hoofbeats.grading.diagnosis import DiagnosisGrader, Relation
from hoofbeats.vocabulary import load_vocabulary
from hoofbeats.vocabulary.lexicon import UNIVERSAL, term_set

_NEIGHBOURS, _CANDIDATES = 120, 12
_NAMES_TRIED = 3
_TOO_ALIKE = 0.93
_FEWEST_OWN = 12


class Options(NamedTuple):
    gold: str
    """In the wording of the distractors' source."""
    distractors: tuple[str, ...]
    source: str


def by_the_papers_ranks(golds: Sequence[str], encoder: Encoder) -> list[Options]:
    """CUPCase's recipe: the second, third and fourth nearest of all ICD-10-CM descriptions, unchecked."""
    names, vectors = Catalogues(load_vocabulary(), encoder).every_code()
    ranked = nearest(encoder.encode(golds), vectors, 4)
    return [
        Options(gold, tuple(names[row] for row in rows[1:]), ICD_10_CM)
        for gold, rows in zip(golds, ranked, strict=True)
    ]


class FairDrawer:
    """All four options take their wording from one list, and no distractor is the gold, its parent or its subtype."""

    def __init__(self, encoder: Encoder, seed: int) -> None:
        self._encoder, self._seed = encoder, seed
        self._vocabulary, self._grader = load_vocabulary(), DiagnosisGrader()
        self._catalogues = Catalogues(self._vocabulary, encoder)
        self._terms = cache(lambda name: term_set(name) - UNIVERSAL)
        self._uses: Counter[str] = Counter()

    def draw(self, golds: Sequence[str]) -> list[Options]:
        """A gold that no list names gets the set's other such golds; if they are too few, it gets no distractors."""
        distinct = list(dict.fromkeys(golds))
        lists = (self._catalogues.icd, self._catalogues.mondo)
        vectors = self._encoder.encode([in_plain_style(gold) for gold in distinct])
        near = zip(*(nearest(vectors, one.vectors, _NAMES_TRIED) for one in lists), strict=True)
        places = {gold: self._listed(gold, lists, rows) for gold, rows in zip(distinct, near, strict=True)}
        unlisted = {in_plain_style(gold): "" for gold, place in places.items() if not place}
        own = Catalogue(OWN_DIAGNOSES, unlisted, self._encoder, is_public=False)
        own_rows = {name: row for row, name in enumerate(unlisted)} if len(unlisted) >= _FEWEST_OWN else {}
        places |= {
            gold: (own, own_rows[in_plain_style(gold)]) for gold, place in places.items() if not place and own_rows
        }
        drawn = {at: Options(gold, (), "") for at, gold in enumerate(golds)}
        order = sorted(drawn, key=lambda at: seeded_number(self._seed, at))
        for catalogue in (*lists, own):
            members = [(at, place[1]) for at in order if (place := places[golds[at]]) and place[0] is catalogue]
            if members:
                balancer = Balancer()
                neighbours = nearest(catalogue.with_kin[[row for _, row in members]], catalogue.with_kin, _NEIGHBOURS)
                self._uses.update(catalogue.names[row] for _, row in members)
                for (at, row), rows in zip(members, neighbours, strict=True):
                    drawn[at] = self._options(golds[at], catalogue, row, rows.tolist(), balancer) or drawn[at]
        return list(drawn.values())

    def _listed(
        self, gold: str, lists: Sequence[Catalogue], near: Sequence[Iterable[int]]
    ) -> tuple[Catalogue, int] | None:
        """A listed name for the same disease, or failing that for the listed disease that the gold is a case of."""
        concept = self._vocabulary.link(gold)
        linked = [(one, row) for one in lists for row in one.rows.get(concept.id if concept else "", ())]
        named = [*linked, *((one, int(row)) for one, rows in zip(lists, near, strict=True) for row in rows)]
        for wanted in (Relation.SAME, Relation.BROADER):
            for catalogue, row in named:
                verdict = self._grader.grade(gold, catalogue.names[row])
                if verdict.relation is wanted and (verdict.certain or (catalogue, row) in linked):
                    return catalogue, row
        return None

    def _options(
        self, gold: str, catalogue: Catalogue, row: int, near: Sequence[int], balancer: Balancer
    ) -> Options | None:
        waiting = self._unrelated(gold, catalogue, row, near)
        rows, rights = [row], {comparable(name): name for name in (catalogue.names[row], gold)}.values()
        while True:
            rows += itertools.islice(waiting, _CANDIDATES + 1 - len(rows))
            if len(rows) < 4:
                return None
            names = [catalogue.names[one] for one in rows]
            styled = [name[:1].upper() + name[1:] for name in names]
            fame = [
                (self._fame(catalogue.concepts[name]), self._uses[name] + (at > 0)) for at, name in enumerate(names)
            ]
            chosen, lean = balancer.best(
                styled, catalogue.vectors[rows], catalogue.with_kin[rows] @ catalogue.with_kin[row], fame
            )
            # The grader is slow, so only the chosen meet it.
            unfit = [
                at
                for at in chosen
                if any(self._grader.grade(right, names[at]).relation is not Relation.DIFFERENT for right in rights)
            ]
            if not unfit:
                balancer.take(lean)
                self._uses.update(names[at] for at in chosen)
                return Options(styled[0], tuple(styled[at] for at in chosen), catalogue.title)
            rows = [one for at, one in enumerate(rows) if at not in unfit]

    def _unrelated(self, gold: str, catalogue: Catalogue, row: int, near: Sequence[int]) -> Iterator[int]:
        """Those that are not the gold, its parent or its subtype, by hierarchy or by wording; each disease once."""
        name, linked, above = catalogue.names[row], self._vocabulary.link(gold), self._vocabulary.ancestor_ids
        right = {curie for curie in (catalogue.concepts[name], linked and linked.id) if curie}
        barred = right.union(*map(above, right))
        seen: set[object] = {comparable(name)}
        for other, similarity in zip(near, catalogue.vectors[list(near)] @ catalogue.vectors[row], strict=True):
            wording, curie = catalogue.names[other], catalogue.concepts[catalogue.names[other]]
            terms = self._terms(wording)
            if similarity > _TOO_ALIKE or not seen.isdisjoint((comparable(wording), terms, curie or None)):
                continue
            if curie and (curie in barred or not right.isdisjoint(above(curie))):
                continue
            if not any(terms <= own or own <= terms for own in map(self._terms, (gold, name))):
                seen.update(filter(None, (comparable(wording), terms, curie)))
                yield other

    def _fame(self, curie: str) -> int:
        """Real diagnoses are mostly diseases that many vocabularies list, under many names."""
        concept = self._vocabulary.concepts.get(curie)
        return len(concept.synonyms) + len(concept.equivalents) if concept else 0
