"""Links a stretch of text to the concepts that it names, whole or in part."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import msgspec

from hoofbeats.vocabulary.index import Index
from hoofbeats.vocabulary.lexicon import (
    ABBREVIATIONS,
    GENERIC,
    INCIDENTAL,
    VAGUE,
    is_adjective,
    is_noun,
    key,
    term_set,
    terms,
    units,
    word_terms,
)
from hoofbeats.vocabulary.naming import abbreviation_key
from hoofbeats.vocabulary.records import ICD, LOCAL, Concept
from hoofbeats.vocabulary.spelling import fold, stem, words
from hoofbeats.vocabulary.typos import Speller

_NOTHING: frozenset[str] = frozenset()
_MOST_MODIFIERS = 7
_LONGEST_SHORT_FORM = 6
_SHORTEST_SAFE_ABBREVIATION = 4
_SHORTEST_SAFE_TYPO = 7
_SHORT_WORD = re.compile(rf"\b[a-z]{{2,{_LONGEST_SHORT_FORM}}}\b")
_AFTER_NOUN = re.compile(r", | (?:of|in|on|at|to|involving) ")
_IMPLIED = [*((term,) for term in sorted(GENERIC)), ()]
(_INFECTION,) = term_set("infection")


class Sense(NamedTuple):
    concept: str
    rest: frozenset[str]
    """The terms of the text that the concept's name does not account for."""


class Mention(msgspec.Struct, frozen=True, gc=False):
    text: str
    terms: frozenset[str]
    """Without "disease" and "syndrome"."""
    noun: str | None
    """The term that says what kind of illness this is: "nephritis" in "lupus nephritis"."""
    concepts: tuple[str, ...]
    """The concepts that go by this very name."""
    is_curated: bool
    """Whether Mondo or Orphanet has this very name, so that a link missing from them means something."""
    senses: tuple[Sense, ...]
    """Those concepts or, failing any, the ones named by the largest parts that keep the noun."""
    short_forms: tuple[str, ...]
    """The words that may be abbreviations whose meaning depends on the context."""
    doubt: str
    """Why the reading may be wrong, if it may."""

    def quote(self, chosen: Set[str]) -> str:
        """The writer's own words for some of the terms."""
        written = [word for word in units(self.text) if not chosen.isdisjoint(word_terms(word))]
        return f"“{' '.join(written) or self.text}”"

    @property
    def ends_generically(self) -> bool:
        """Whether it has the form of an eponym: "Pick disease"."""
        return self.text.endswith(("disease", "diseases", "disorder", "disorders", "syndrome"))

    @property
    def is_short_form(self) -> bool:
        return len(self.text) <= _LONGEST_SHORT_FORM and " " not in self.text


class Linker:
    def __init__(self, index: Index, concepts: dict[str, Concept]) -> None:
        self._index = index
        self._concepts = concepts
        self._speller = Speller(index.usage)
        self._needs_context = lru_cache(maxsize=1 << 13)(self._is_ambiguous_or_unknown)

    def listed(self, found: Sequence[str]) -> tuple[str, ...]:
        """The concepts of this name; failing that, of this name with "disease" and "syndrome" interchanged."""
        names = self._index.names
        if exact := names.get(key(found)):
            return exact
        bare = [term for term in found if term not in GENERIC]
        for implied in _IMPLIED if bare else ():
            if loose := names.get(key((*bare, *implied))):
                return loose
        # An organism stands for the infection with it.
        return () if VAGUE.issuperset(bare) else names.get(key((*bare, _INFECTION)), ())

    def mention(self, text: str, head: Mention | None = None) -> Mention:
        """`head` is the disease that the text begins with, where the rest is its cause or company."""
        found, doubt = self._known_terms(text)
        content = frozenset(found) - GENERIC
        concepts = self.listed(found)
        if len(concepts) > 1:
            concepts = self._closest_in_wording(concepts, text)
        if not concepts and head is None:
            concepts, doubt = self._abbreviated(text, doubt)
        noun = head.noun if head else _noun(text, found)
        if concepts:
            senses = tuple(Sense(concept, _NOTHING) for concept in concepts)
        elif head:
            senses = tuple(Sense(concept, rest | (content - head.terms)) for concept, rest in head.senses)
            doubt = doubt or head.doubt
        else:
            senses = self._largest_parts(found, content, noun)
            if not senses and noun is None:
                senses, doubt = self._abbreviated_parts(text, content, doubt)
        is_curated = any(not curie.startswith((ICD, LOCAL)) for curie in concepts)
        return Mention(text, content, noun, concepts, is_curated, senses, self._short_forms(text), doubt)

    def _short_forms(self, text: str) -> tuple[str, ...]:
        found = _SHORT_WORD.findall(text)
        return (text,) if found == [text] else tuple(filter(self._needs_context, found))

    def _is_ambiguous_or_unknown(self, word: str) -> bool:
        return "|" in ABBREVIATIONS.get(word, "") or self._is_unknown(word)

    def _is_unknown(self, word: str) -> bool:
        found = word_terms(word)
        return bool(found) and found[0] not in self._index.usage

    def _closest_in_wording(self, concepts: tuple[str, ...], text: str) -> tuple[str, ...]:
        """Terms alone cannot tell hairy cell leukemia from hairy cell leukemia variant."""
        written = _stems(text)
        return tuple(c for c in concepts if _stems(fold(self._concepts[c].name)) == written) or concepts

    def _known_terms(self, text: str) -> tuple[list[str], str]:
        found, doubt = list(terms(text)), ""
        for position, term in enumerate(found):
            if term in self._index.usage or term in VAGUE or term in self._index.abbreviations:
                continue
            found[position] = mended = self._speller.mend(term)
            if mended != term and len(term) < _SHORTEST_SAFE_TYPO:
                doubt = "the spelling is a guess"
        return found, doubt

    def _abbreviated(self, text: str, doubt: str) -> tuple[tuple[str, ...], str]:
        short = abbreviation_key(text.removesuffix(" syndrome").removesuffix(" disease"))
        concepts = self._index.abbreviations.get(short, ())
        if "|" not in ABBREVIATIONS.get(short, "|"):
            return concepts[:1] if len(concepts) == 1 else (), doubt
        if len(concepts) > 1 or (concepts and len(short) < _SHORTEST_SAFE_ABBREVIATION):
            doubt = f"“{short.upper()}” has other meanings"
        return concepts, doubt

    def _abbreviated_parts(self, text: str, content: frozenset[str], doubt: str) -> tuple[tuple[Sense, ...], str]:
        for word in reversed(words(text)):
            if len(word) > 2 and self._is_unknown(word):
                concepts, word_doubt = self._abbreviated(word, doubt)
                rest = content.difference(word_terms(word))
                if concepts:
                    return tuple(Sense(concept, rest) for concept in concepts), word_doubt
        return (), doubt

    def _largest_parts(self, found: list[str], content: frozenset[str], noun: str | None) -> tuple[Sense, ...]:
        modifiers = [term for term in dict.fromkeys(found) if term != noun and term not in GENERIC]
        if len(modifiers) > _MOST_MODIFIERS:
            modifiers = [term for term in modifiers if term not in INCIDENTAL][-_MOST_MODIFIERS:]
        kept = [term for term in found if term == noun or term in GENERIC]
        for size in range(len(modifiers), -1 if noun else 0, -1):
            if senses := tuple(self._parts(modifiers, size, kept, content)):
                return senses
        return ()

    def _parts(self, modifiers: list[str], size: int, kept: list[str], content: frozenset[str]) -> Iterator[Sense]:
        for chosen in combinations(modifiers, size):
            part = (*chosen, *kept)
            for concept in self._index.names.get(key(part), ()):
                # Alone, "lupus" means systemic lupus; in "discoid lupus" it does not.
                if not frozenset(part) < term_set(self._concepts[concept].name) - GENERIC:
                    yield Sense(concept, content.difference(part))


def _noun(text: str, found: Sequence[str]) -> str | None:
    """The last noun before any "of" or comma. In "ruptured ectopic pregnancy", rupture is only an adjective."""
    nouns = [term for term in found if is_noun(term)]
    if not nouns or (nouns == [found[-1]]):
        return nouns[0] if nouns else None
    adjectives = {term for word in text.split()[:-1] if is_adjective(word) for term in word_terms(word)}
    end = _AFTER_NOUN.search(text)
    leading = found[: len(terms(text[: end.start()]))] if end else ()
    candidates = (*reversed(leading), *reversed(found))
    return next((term for term in candidates if is_noun(term) and term not in adjectives), None)


def _stems(folded: str) -> set[str]:
    return set(map(stem, words(folded)))
